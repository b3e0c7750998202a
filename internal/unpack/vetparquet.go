package unpack

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/binary"
	"io"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"

	"bayesd/internal/budget"
	"bayesd/internal/fault"
)

// parquet-go allocates whatever a file claims: the length of a list, of a page, or of a run within a page. A few bytes could claim
// gigabytes. So each claim is checked, and paid for, before it reads that part.

var compact = new(thrift.CompactProtocol)

func (f File) vetFooter(ctx context.Context) error {
	const trailer, bytesPerStruct, mostDepth = 8, 800, 32
	end := len(f.Content) - trailer
	if end < 0 || !bytes.HasSuffix(f.Content, parquetMagic) {
		return errDamaged
	}
	start := end - int(binary.LittleEndian.Uint32(f.Content[end:]))
	if start < 0 {
		return errDamaged
	}
	footer := f.Content[start:end]
	structs, err := countStructs(compact.NewReaderFromBytes(footer), thrift.STRUCT, mostDepth)
	if err = cmp.Or(err, budget.Spend(ctx, len(footer)*16+structs*bytesPerStruct, "its Parquet file")); err != nil {
		return err
	}
	var metadata format.FileMetaData
	if err := thrift.Unmarshal(compact, footer, &metadata); err != nil {
		return err
	}
	var unvisited []int32 // the children of each open group
	for _, element := range metadata.Schema {
		for len(unvisited) > 0 && unvisited[len(unvisited)-1] <= 0 {
			unvisited = unvisited[:len(unvisited)-1]
		}
		if len(unvisited) > 0 {
			unvisited[len(unvisited)-1]--
		}
		unvisited = append(unvisited, element.NumChildren.V)
		if len(unvisited) > mostDepth || int(element.NumChildren.V) > len(metadata.Schema) {
			return errDamaged
		}
	}
	return nil
}

// countStructs passes over a Thrift value, which shows that its lists are as long as they claim.
func countStructs(r thrift.Reader, t thrift.Type, depth int) (count int, err error) {
	within := func(t thrift.Type) {
		var inner int
		inner, err = countStructs(r, t, depth-1)
		count += inner
	}
	switch {
	case depth == 0:
		err = errDamaged
	case t == thrift.TRUE, t == thrift.FALSE, t == thrift.I8:
		_, err = r.ReadInt8()
	case t == thrift.I16, t == thrift.I32, t == thrift.I64:
		_, err = r.ReadInt64()
	case t == thrift.DOUBLE:
		_, err = r.ReadFloat64()
	case t == thrift.BINARY:
		_, err = r.ReadBytes()
	case t == thrift.LIST:
		var list thrift.List
		for list, err = r.ReadList(); list.Size > 0 && err == nil; list.Size-- {
			within(list.Type)
		}
	case t == thrift.STRUCT:
		for count = 1; err == nil; {
			var field thrift.Field
			if field, err = r.ReadField(); err != nil || field.Type == thrift.STOP {
				break
			}
			if field.Type != thrift.TRUE && field.Type != thrift.FALSE { // which have no value but their type
				within(field.Type)
			}
		}
	default:
		err = errDamaged
	}
	return count, err
}

// vetChunk checks the pages of one column in one group of rows, and pays for its dictionary and its largest page.
func (f File) vetChunk(ctx context.Context, column *parquet.Column, chunk *format.ColumnMetaData, rows int) error {
	const copies, bytesPerValue, mostDepth = 4, 16, 8
	start := chunk.DataPageOffset
	if chunk.DictionaryPageOffset != 0 {
		start = chunk.DictionaryPageOffset
	}
	rest := f.Content[start : start+chunk.TotalCompressedSize] // out of range only if the file is damaged
	unpacked, spent := 0, 0
	pay := func(bytes int) error {
		more := max(2*bytes-spent, 0) // a dictionary stays beside each page
		spent += more
		return budget.Spend(ctx, more, "its Parquet file")
	}
	for len(rest) > 0 && ctx.Err() == nil {
		var header format.PageHeader
		reader := compact.NewReaderFromBytes(rest)
		if _, err := countStructs(compact.NewReaderFromBytes(rest), thrift.STRUCT, mostDepth); err != nil {
			return err
		}
		if err := thrift.NewDecoder(reader).Decode(&header); err != nil {
			return err
		}
		rest = rest[reader.BytesRead():]
		p := pageOf(&header, rest[:header.CompressedPageSize])
		rest = rest[header.CompressedPageSize:]

		unpacked += int(header.UncompressedPageSize)
		if unpacked > f.Limit {
			return f.tooLarge()
		}
		if p.size < 0 || p.values < 0 || p.values > rows && header.Type != format.DictionaryPage {
			return errDamaged
		}
		if err := pay(copies*p.size + p.values*(bytesPerValue+max(column.Type().Length(), 0))); err != nil {
			return err
		}
		if p.isCompressed {
			var err error
			if p.content, err = f.decompress(chunk.Codec, p.content, p.size); err != nil {
				return err
			}
		}
		expansion, err := p.vet(column.Optional())
		if err = cmp.Or(err, pay(expansion)); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// oldDictionary is the encoding PLAIN_DICTIONARY, which is deprecated and still written.
const oldDictionary format.Encoding = 2

// page is the part of any kind of page that matters here.
type page struct {
	levels, content []byte // of version 2, whose levels are never compressed
	size, values    int    // of the content once it is decompressed
	encoding        format.Encoding
	isCompressed    bool
	holdsLevels     bool // within its content, if its column is optional
}

func pageOf(header *format.PageHeader, body []byte) page {
	p := page{content: body, size: int(header.UncompressedPageSize), isCompressed: true, values: -1}
	switch header.Type {
	case format.DictionaryPage:
		p.values = int(header.DictionaryPageHeader.V.NumValues)
		if e := header.DictionaryPageHeader.V.Encoding; e != oldDictionary {
			p.encoding = e
		}
	case format.DataPage:
		p.values, p.encoding, p.holdsLevels = int(header.DataPageHeader.V.NumValues), header.DataPageHeader.V.Encoding, true
	case format.DataPageV2:
		v2 := header.DataPageHeaderV2.V
		levels := int(v2.RepetitionLevelsByteLength + v2.DefinitionLevelsByteLength)
		p.levels, p.content, p.size = body[v2.RepetitionLevelsByteLength:levels], body[levels:], p.size-levels
		p.values, p.encoding, p.isCompressed = int(v2.NumValues), v2.Encoding, !v2.IsCompressed.Valid || v2.IsCompressed.V
	case format.IndexPage:
	}
	return p
}

// decompress fails if there is more than the size.
func (f File) decompress(codec format.CompressionCodec, packed []byte, size int) ([]byte, error) {
	if codec == format.Uncompressed || len(packed) == 0 {
		return packed, nil
	}
	content := make([]byte, size+1)
	fill := func(r io.Reader, err error) ([]byte, error) {
		if err != nil {
			return nil, err
		}
		if n, _ := io.ReadFull(r, content); n != size {
			return nil, errDamaged
		}
		return content[:size], nil
	}
	switch codec { // the others are refused
	case format.Snappy:
		if n, err := snappy.DecodedLen(packed); err != nil || n != size {
			return nil, errDamaged
		}
		return snappy.Decode(content, packed)
	case format.Gzip:
		return fill(gzip.NewReader(bytes.NewReader(packed)))
	case format.Brotli:
		return fill(brotli.NewReader(bytes.NewReader(packed)), nil)
	case format.Zstd:
		return zstdDecoder.DecodeAll(packed, content[:0])
	case format.Lz4Raw:
		n, err := lz4.UncompressBlock(packed, content)
		return content[:max(n, 0)], err
	}
	return nil, fault.At(f.Pointer, "this Parquet file is compressed with %s; use Snappy, gzip, Zstandard, Brotli or LZ4_RAW", codec)
}

var zstdDecoder, _ = zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true)) // the option is valid

// vet checks that no run claims more values than the page has. It returns the bytes that shared prefixes will add.
func (p page) vet(isOptional bool) (expansion int, err error) {
	const prefix = 4 // a length
	content := p.content
	if p.holdsLevels && isOptional {
		end := prefix + binary.LittleEndian.Uint32(content)
		p.levels, content = content[prefix:end], content[end:]
	}
	if err := p.vetRuns(p.levels, 1); err != nil || len(content) == 0 {
		return 0, err
	}
	switch p.encoding { // the others take no more room than they have
	case oldDictionary, format.RLEDictionary:
		return 0, p.vetRuns(content[1:], int(content[0]))
	case format.RLE:
		return 0, p.vetRuns(content[prefix:], 1)
	case format.DeltaBinaryPacked, format.DeltaLengthByteArray:
		_, err := p.skipDeltas(content)
		return 0, err
	case format.DeltaByteArray:
		suffixes, err := p.skipDeltas(content)
		if err != nil {
			return 0, err
		}
		prefixes, err := parquet.DeltaBinaryPacked.DecodeInt32(nil, content[:len(content)-len(suffixes)])
		for _, length := range prefixes {
			expansion += max(int(length), 0)
		}
		_, suffixErr := p.skipDeltas(suffixes)
		return expansion, cmp.Or(err, suffixErr)
	}
	return 0, nil
}

// mostPadding is how many values a writer may add to fill its last block.
const mostPadding = 1 << 12

// vetRuns reads the headers of the hybrid of run-length and bit-packed encodings.
func (p page) vetRuns(runs []byte, bitWidth int) error {
	for left := uint64(p.values + mostPadding); len(runs) > 0; {
		header, n := binary.Uvarint(runs)
		count, size := header>>1, uint64(bitWidth+7)/8
		if isPacked := header&1 == 1; isPacked {
			count, size = min(count, left)*8, count*uint64(bitWidth)
		}
		if n <= 0 || count > left {
			return errDamaged
		}
		if count == 0 {
			size = 0
		}
		left, runs = left-count, runs[min(uint64(n)+size, uint64(len(runs))):]
	}
	return nil
}

// skipDeltas returns what follows some integers in the encoding DELTA_BINARY_PACKED.
func (p page) skipDeltas(content []byte) ([]byte, error) {
	next := func() int {
		x, n := binary.Uvarint(content)
		content = content[n:] // negative only if the file is damaged
		return int(min(x, 1<<31))
	}
	blockSize, miniblocks, left := next(), next(), next()
	if left > p.values || miniblocks == 0 || blockSize < miniblocks || blockSize > 1<<16 {
		return nil, errDamaged
	}
	next() // the first value
	for left--; left > 0; {
		next() // the least difference
		widths := content[:miniblocks]
		content = content[miniblocks:]
		for i := 0; i < miniblocks && left > 0; i++ {
			content = content[min(blockSize/miniblocks*int(widths[i])/8, len(content)):]
			left -= blockSize / miniblocks
		}
	}
	return content, nil
}
