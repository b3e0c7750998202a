// Package unpack takes bytes as they were sent, and gives text in UTF-8, or a table.
//
// A file may be compressed with gzip, and may be a workbook, a Parquet file or text. The first two are written out as text, which
// package table then reads. So every format meets the same rules, the same limit of size, and the request's budget.
package unpack

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"time"

	"bayesd/internal/budget"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// File is a body, or a part of one. Whoever made it has paid for its content, and must not use that again.
type File struct {
	Content []byte
	Charset string // as the caller declared it, or empty
	Pointer string // its place in the request
	Limit   int    // on the bytes that it may unpack to
}

// The first bytes of each format.
var (
	gzipMagic        = []byte("\x1f\x8b")
	zipMagic         = []byte("PK\x03\x04")
	parquetMagic     = []byte("PAR1")
	oldWorkbookMagic = []byte("\xd0\xcf\x11\xe0")
)

// Table reads a file of any format.
func (f File) Table(ctx context.Context) (*table.Table, error) {
	if bytes.HasPrefix(f.Content, gzipMagic) {
		var err error
		if f, err = f.Gunzip(ctx); err != nil {
			return nil, err
		}
	}
	toText := f.Text
	switch {
	case bytes.HasPrefix(f.Content, zipMagic):
		return f.workbookTable(ctx)
	case bytes.HasPrefix(f.Content, parquetMagic) && bytes.IndexByte(f.Content, 0) >= 0: // PAR1 may head a column, too
		toText = f.parquetAsJSON
	case bytes.HasPrefix(f.Content, oldWorkbookMagic):
		return nil, f.malformed("this is an .xls workbook, or one with a password; save it as .xlsx with none, or as CSV")
	}
	text, err := toText(ctx)
	if err != nil {
		return nil, err
	}
	return table.Read(ctx, text, f.Pointer)
}

// Gunzip is the file that f holds.
func (f File) Gunzip(ctx context.Context) (File, error) {
	const trailer = 4 // the size of the last member, modulo 2³²
	reader, err := gzip.NewReader(bytes.NewReader(f.Content))
	if err != nil {
		return f, f.malformed("this is not gzip")
	}
	claimed := int(binary.LittleEndian.Uint32(f.Content[len(f.Content)-trailer:]))
	content, err := ReadAll(ctx, reader, claimed, f.Limit)
	switch {
	case errors.Is(err, ErrTooLong):
		return f, f.tooLarge()
	case err != nil:
		return f, cmp.Or(ctx.Err(), f.malformed("the gzip data are cut short or damaged"))
	}
	budget.Release(ctx, len(f.Content))
	f.Content = content
	return f, nil
}

// ErrTooLong means that there is more to read than the limit.
var ErrTooLong = errors.New("longer than the limit")

// ReadAll sets aside memory only in proportion to what it has read, whatever size is claimed. A true claim spares it any excess.
func ReadAll(ctx context.Context, r io.Reader, claimed, limit int) ([]byte, error) {
	const first, mostAtOnce = 32 << 10, 1 << 20
	var all []byte
	for ctx.Err() == nil {
		if len(all) == cap(all) {
			size := min(max(first, 2*len(all)), limit+1)
			if len(all) <= claimed {
				size = min(max(first, 4*len(all)), claimed+1, limit+1)
			}
			if err := budget.Spend(ctx, size, "its body"); err != nil {
				return nil, err
			}
			outgrown := cap(all)
			all = append(make([]byte, 0, size), all...)
			budget.Release(ctx, outgrown)
		}
		n, err := r.Read(all[len(all):min(cap(all), len(all)+mostAtOnce)])
		all = all[:len(all)+n]
		switch {
		case len(all) > limit:
			return nil, ErrTooLong
		case errors.Is(err, io.EOF):
			return all, nil
		case err != nil:
			return all, err
		}
	}
	return nil, ctx.Err()
}

// admit asks for the cores to parse so many bytes.
func admit(ctx context.Context, bytes int, timePerByte time.Duration) error {
	return budget.Admit(ctx, time.Duration(bytes)*timePerByte)
}

func (f File) malformed(format string, args ...any) error {
	return fault.At(f.Pointer, format, args...).WithKind(fault.Malformed)
}

func (f File) tooLarge() error {
	return fault.At(f.Pointer, "once unpacked, this is larger than the limit of %d bytes", f.Limit).WithKind(fault.TooLarge)
}

// recovering turns a module's panic over a damaged file into a refusal.
func (f File) recovering(format string, read func() ([]byte, error)) (text []byte, err error) {
	defer func() {
		if recover() != nil {
			text, err = nil, f.damaged(format)
		}
	}()
	return read()
}

func (f File) damaged(format string) error {
	return f.malformed("this %s is cut short or damaged; save it again, or as CSV", format)
}

// explain passes on a refusal, or the end of the context. Any other error is a module's, about a damaged file.
func (f File) explain(ctx context.Context, format string, err error) error {
	if _, isRefusal := errors.AsType[*fault.Error](err); isRefusal || err == nil {
		return err
	}
	return cmp.Or(ctx.Err(), f.damaged(format))
}
