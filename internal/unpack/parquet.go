package unpack

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"io"
	"math"
	"math/big"
	"strconv"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"bayesd/internal/budget"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

const parquetFormat = "Parquet file"

// parquetAsJSON writes out a Parquet file as an object of columns.
func (f File) parquetAsJSON(ctx context.Context) ([]byte, error) {
	defer budget.Release(ctx, len(f.Content))
	return f.recovering(parquetFormat, func() ([]byte, error) {
		text, err := f.readParquet(ctx)
		return text, f.explain(ctx, parquetFormat, err)
	})
}

func (f File) readParquet(ctx context.Context) ([]byte, error) {
	const timePerCell = 200 * time.Nanosecond
	if err := f.vetFooter(ctx); err != nil {
		return nil, err
	}
	file, err := parquet.OpenFile(bytes.NewReader(f.Content), int64(len(f.Content)), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, err
	}
	columns, rows := file.Root().Columns(), int(file.NumRows())
	if err := table.CheckSize(f.Pointer, rows, len(columns)); err != nil {
		return nil, err
	}
	if err := admit(ctx, rows*len(columns), timePerCell); err != nil {
		return nil, err
	}
	out := &output{ctx: ctx, file: f}
	encoder := jsontext.NewEncoder(out, jsontext.AllowInvalidUTF8(true))
	if err := encoder.WriteToken(jsontext.BeginObject); err != nil {
		return nil, err
	}
	arrow := arrowSchemaOf(file)
	for i, column := range columns {
		zone, isKnown := location(arrow.zone(i))
		if !isKnown {
			return nil, fault.At(f.Pointer, "column %s is in the unknown time zone %s; convert it to one such as Europe/Berlin, or UTC",
				fault.Quote(column.Name()), fault.Quote(arrow.zone(i)))
		}
		if err := errors.Join(encoder.WriteToken(jsontext.String(column.Name())), encoder.WriteToken(jsontext.BeginArray)); err != nil {
			return nil, err
		}
		if err := f.writeColumn(ctx, encoder, file, column, zone); err != nil {
			return nil, err
		}
		if err := encoder.WriteToken(jsontext.EndArray); err != nil {
			return nil, err
		}
	}
	if err := encoder.WriteToken(jsontext.EndObject); err != nil {
		return nil, err
	}
	return out.text()
}

// writeColumn writes a column of lists or of records as one empty list, which is refused if a model uses it.
func (f File) writeColumn(ctx context.Context, encoder *jsontext.Encoder, file *parquet.File, column *parquet.Column, zone *time.Location) error {
	if !column.Leaf() || column.Repeated() {
		return encoder.WriteValue(jsontext.Value("[]"))
	}
	written := 0
	for g, group := range file.RowGroups() {
		pages, release := budget.Borrow(ctx)
		left := int(file.NumRows()) - written
		if err := f.vetChunk(pages, column, &file.Metadata().RowGroups[g].Columns[column.Index()].MetaData, left); err != nil {
			return err
		}
		rows, err := writeChunk(ctx, encoder, group.ColumnChunks()[column.Index()], left, zone)
		if err != nil {
			return err
		}
		release()
		written += rows
	}
	if written != int(file.NumRows()) {
		return errDamaged
	}
	return nil
}

func writeChunk(ctx context.Context, encoder *jsontext.Encoder, chunk parquet.ColumnChunk, most int, zone *time.Location) (rows int, err error) {
	const batch = 1024
	reader := parquet.NewColumnChunkValueReader(chunk)
	defer func() { _ = reader.Close() }() // it only returns buffers
	asJSON, values := converter(chunk.Type(), zone), make([]parquet.Value, min(batch, most+1))
	var text jsontext.Value
	for ctx.Err() == nil && rows <= most {
		n, err := reader.ReadValues(values)
		for _, value := range values[:n] {
			text = append(text[:0], "null"...)
			if !value.IsNull() {
				text = asJSON(text[:0], value)
			}
			if err := encoder.WriteValue(text); err != nil {
				return 0, err
			}
		}
		rows += n
		if errors.Is(err, io.EOF) {
			return rows, nil
		} else if err != nil {
			return 0, err
		}
	}
	return 0, errDamaged
}

var errDamaged = errors.New("the file is not what it claims")

// appender appends a value as JSON.
type appender func(text []byte, value parquet.Value) []byte

// converter gives a type's values the text that a CSV of them would have.
func converter(t parquet.Type, zone *time.Location) appender {
	if logical := t.LogicalType(); logical != nil {
		switch logical := logical.Value.(type) {
		case *format.DateType:
			return timeAppender(time.DateOnly, func(v parquet.Value) time.Time { return time.Unix(0, 0).AddDate(0, 0, int(v.Int32())) })
		case *format.TimestampType:
			return timestampAppender(sinceEpoch(logical.Unit), zone)
		case *format.TimeType:
			return timeAppender("15:04:05.999999999", sinceEpoch(logical.Unit))
		case *format.DecimalType:
			return decimalAppender(int(logical.Scale))
		case *format.UUIDType:
			return func(text []byte, v parquet.Value) []byte {
				return appendString(text, hex.AppendEncode(nil, v.ByteArray()))
			}
		case *format.IntType:
			if !logical.IsSigned && t.Kind() == parquet.Int32 {
				return func(text []byte, v parquet.Value) []byte { return strconv.AppendUint(text, uint64(v.Uint32()), 10) }
			} else if !logical.IsSigned {
				return func(text []byte, v parquet.Value) []byte { return strconv.AppendUint(text, v.Uint64(), 10) }
			}
		case *format.Float16Type:
			return func(text []byte, v parquet.Value) []byte { return appendFloat(text, halfFloat(v.ByteArray()), 32) }
		}
	}
	if t.Kind() == parquet.Int96 {
		return timestampAppender(oldTimestamp, zone)
	}
	return appendPhysical
}

func appendPhysical(text []byte, v parquet.Value) []byte {
	switch v.Kind() {
	case parquet.Boolean:
		return strconv.AppendBool(text, v.Boolean())
	case parquet.Int32, parquet.Int64:
		return strconv.AppendInt(text, integer(v), 10)
	case parquet.Float:
		return appendFloat(text, float64(v.Float()), 32)
	case parquet.Double:
		return appendFloat(text, v.Double(), 64)
	case parquet.Int96, parquet.ByteArray, parquet.FixedLenByteArray:
	}
	return appendString(text, v.ByteArray())
}

func integer(v parquet.Value) int64 {
	if v.Kind() == parquet.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
}

func appendString(text, s []byte) []byte {
	text, _ = jsontext.AppendQuote(text, s) // bytes that are not UTF-8 become U+FFFD
	return text
}

func appendFloat(text []byte, x float64, bits int) []byte {
	switch {
	case math.IsNaN(x):
		return append(text, "null"...)
	case math.IsInf(x, 0):
		return append(text, `"Inf"`...)
	}
	return jsontext.AppendFloat(text, x, bits)
}

// halfFloat reads IEEE 754's binary16.
func halfFloat(raw []byte) float64 {
	bits := binary.LittleEndian.Uint16(raw)
	sign, exponent, fraction := 1-2*float64(bits>>15), int(bits>>10&0x1f), float64(bits&0x3ff)
	switch exponent {
	case 0:
		return sign * math.Ldexp(fraction, -24)
	case 0x1f:
		return sign / 0 * (1 - min(fraction, 1)) // infinite, or NaN
	}
	return sign * math.Ldexp(1024+fraction, exponent-25)
}

const timestampLayout = "2006-01-02 15:04:05.999999999"

func sinceEpoch(unit format.TimeUnit) func(parquet.Value) time.Time {
	tick := int64(unit.Value.Duration())
	perSecond := int64(time.Second) / tick
	return func(v parquet.Value) time.Time { return time.Unix(integer(v)/perSecond, integer(v)%perSecond*tick) }
}

// oldTimestamp reads nanoseconds of the day, and the Julian day.
func oldTimestamp(v parquet.Value) time.Time {
	const julianEpoch = 2_440_588
	words := v.Int96()
	return time.Unix(0, int64(words[1])<<32|int64(words[0])).UTC().AddDate(0, 0, int(words[2])-julianEpoch)
}

// timestampAppender writes the time on the clocks of the zone, and its offset.
func timestampAppender(timeOf func(parquet.Value) time.Time, zone *time.Location) appender {
	if zone == time.UTC {
		return timeAppender(timestampLayout, timeOf)
	}
	return func(text []byte, v parquet.Value) []byte {
		return timeOf(v).In(zone).AppendFormat(text, `"`+timestampLayout+`-07:00"`)
	}
}

func timeAppender(layout string, timeOf func(parquet.Value) time.Time) appender {
	return func(text []byte, v parquet.Value) []byte { return appendTime(text, timeOf(v), layout) }
}

func appendTime(text []byte, t time.Time, layout string) []byte {
	text = t.UTC().AppendFormat(append(text, '"'), layout)
	return append(bytes.TrimSuffix(text, []byte(midnight)), '"')
}

// decimalAppender writes an integer, which may be bytes in two's complement, over a power of ten.
func decimalAppender(scale int) appender {
	const longest = 32 // bytes, as of the widest decimals of any database
	return func(text []byte, v parquet.Value) []byte {
		if v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64 {
			text = strconv.AppendInt(text, integer(v), 10)
		} else if raw := v.ByteArray(); len(raw) > longest {
			return append(text, "[]"...)
		} else {
			unscaled := new(big.Int).SetBytes(raw)
			if len(raw) > 0 && raw[0] >= 0x80 {
				unscaled.Sub(unscaled, new(big.Int).Lsh(big.NewInt(1), uint(8*len(raw))))
			}
			text = unscaled.Append(text, 10)
		}
		if scale == 0 {
			return text
		}
		return strconv.AppendInt(append(text, 'e'), int64(-scale), 10)
	}
}
