package table

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

const benchRows, benchColumns = 1_000_000, 10

// appendList appends count items with commas between them.
func appendList(text []byte, open, end string, count int, item func(text []byte, i int) []byte) []byte {
	text = append(text, open...)
	for i := range count {
		if i > 0 {
			text = append(text, ',')
		}
		text = item(text, i)
	}
	return append(text, end...)
}

func randomCells() func(text []byte, i int) []byte {
	random := rand.New(rand.NewPCG(1, 2))
	return func(text []byte, _ int) []byte { return strconv.AppendFloat(text, random.NormFloat64(), 'f', 4, 64) }
}

func largeCSV() []byte {
	cell := randomCells()
	text := appendList(nil, "", "\n", benchColumns, func(text []byte, i int) []byte { return fmt.Appendf(text, "x%d", i) })
	for range benchRows {
		text = appendList(text, "", "\n", benchColumns, cell)
	}
	return text
}

func largeJSONColumns() []byte {
	cell := randomCells()
	return appendList(nil, "{", "}", benchColumns, func(text []byte, i int) []byte {
		return appendList(fmt.Appendf(text, `"x%d":`, i), "[", "]", benchRows, cell)
	})
}

func largeJSONRows() []byte {
	cell := randomCells()
	return appendList(nil, "[", "]", benchRows, func(text []byte, _ int) []byte {
		return appendList(text, "{", "}", benchColumns, func(text []byte, i int) []byte {
			return cell(fmt.Appendf(text, `"x%d":`, i), i)
		})
	})
}

func BenchmarkRead(b *testing.B) {
	for _, format := range []struct {
		name string
		text func() []byte
	}{{"CSV", largeCSV}, {"JSONColumns", largeJSONColumns}, {"JSONRows", largeJSONRows}} {
		b.Run(format.name, func(b *testing.B) {
			text := format.text()
			b.Run("unused", func(b *testing.B) { benchmarkRead(b, text, 0) })
			b.Run("used", func(b *testing.B) { benchmarkRead(b, text, benchColumns) })
		})
	}
}

func benchmarkRead(b *testing.B, text []byte, used int) {
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		table, err := Read(b.Context(), text, "/data")
		if err != nil {
			b.Fatal(err)
		}
		for _, name := range table.Names()[:used] {
			c, _ := table.Column(name)
			if _, err := c.Numbers(); err != nil {
				b.Fatal(err)
			}
		}
	}
}

// BenchmarkEncodingCSV is the yardstick for the scanner: it splits cells and keeps none.
func BenchmarkEncodingCSV(b *testing.B) {
	text := largeCSV()
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		reader := csv.NewReader(bytes.NewReader(text))
		reader.ReuseRecord = true
		for err := error(nil); err == nil; {
			_, err = reader.Read()
		}
	}
}

func BenchmarkWidePreview(b *testing.B) {
	names := make([]string, MaxColumns)
	for i := range names {
		names[i] = fmt.Sprint("c", i)
	}
	text := []byte(strings.Join(names, ",") + strings.Repeat("\n"+strings.Repeat("Room 101,", MaxColumns-1)+"Room 101", 20))
	for b.Loop() {
		table, err := Read(b.Context(), text, "/data")
		if err == nil {
			_, err = table.Preview(b.Context())
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}
