package unpack

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/format"
	"github.com/xuri/excelize/v2"

	"bayesd/internal/budget"
	"bayesd/internal/fault"
)

const limit = 1 << 20

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func gzipped(content []byte) []byte {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	must(writer.Write(content))
	must(0, writer.Close())
	return packed.Bytes()
}

// sale is a row of the table that the tests save in every format.
type sale struct {
	Day   int32     `parquet:"day,date"`
	At    time.Time `parquet:"at,timestamp(millisecond)"`
	Price int64     `parquet:"price,decimal(3:12)"`
	Shop  string    `parquet:"shop,dict"`
	Share *float32  `parquet:"share,optional"`
	Paid  bool      `parquet:"paid"`
}

var sales = []sale{
	{20089, time.Date(2025, 1, 1, 6, 0, 0, 0, time.UTC), 1234, "Süd, 2", new(float32(0.1)), true},
	{20120, time.Date(2025, 2, 1, 18, 0, 0, 0, time.UTC), -987_000, "Nord", nil, false},
}

const salesRead = "day [20089 20120] at [20089.25 20120.75] price [1.234 -987] shop {[Nord Süd, 2] [1 0]} share [0.1 NaN] paid [1 0] "

func parquetOf[Row any](rows []Row, options ...parquet.WriterOption) []byte {
	var file bytes.Buffer
	must(0, parquet.Write(&file, rows, options...))
	return file.Bytes()
}

// workbookOf shows every number rounded, and every date without its year.
func workbookOf(sheets ...string) []byte {
	book := excelize.NewFile()
	must(0, book.SetCellValue("Sheet1", "A1", "Notes on the export"))
	for _, sheet := range sheets {
		must(book.NewSheet(sheet))
		must(0, book.SetCellValue(sheet, "A1", "Sales"))
		must(0, book.SetSheetRow(sheet, "B3", &[]string{"day", "at", "price", "shop", "share", "paid"}))
		for i, s := range sales {
			// excelize takes cells of any type.
			cells := []any{time.Unix(int64(s.Day)*86400, 0).UTC(), s.At, float64(s.Price) / 1000, s.Shop, nil, s.Paid}
			if s.Share != nil {
				cells[4] = 0.1
			}
			must(0, book.SetSheetRow(sheet, fmt.Sprint("B", 4+i), &cells))
		}
		for column, code := range map[string]string{"B": "d-mmm", "C": "m/d h:mm", "D": `"$"#,##0;[Red]("$"#,##0)`, "F": "0%"} {
			must(0, book.SetCellStyle(sheet, column+"4", column+"5", must(book.NewStyle(&excelize.Style{CustomNumFmt: &code}))))
		}
	}
	return must(book.WriteToBuffer()).Bytes()
}

func read(t *testing.T, f File) (string, error) {
	t.Helper()
	f.Pointer, f.Limit = "/data", limit
	table, err := f.Table(t.Context())
	if err != nil {
		return "", err
	}
	var shown strings.Builder
	for _, name := range table.Names() {
		column := must(table.Column(name))
		if numbers, err := column.Numbers(); err == nil {
			fmt.Fprint(&shown, name, " ", numbers, " ")
		} else {
			fmt.Fprint(&shown, name, " ", must(column.Labels()), " ")
		}
	}
	return shown.String(), nil
}

func TestEveryFormatGivesOneTable(t *testing.T) {
	const text = "day,at,price,shop,share,paid\n2025-01-01,2025-01-01 06:00,1.2340,\"Süd, 2\",0.1,TRUE\n2025-02-01,2025-02-01 18:00,-987,Nord,,FALSE\n"
	files := map[string]File{
		"CSV": {Content: []byte(text)}, "gzip": {Content: gzipped([]byte(text))},
		"Latin-1":          {Content: []byte(strings.ReplaceAll(text, "ü", "\xfc")), Charset: "ISO-8859-1"},
		"Python's Latin-1": {Content: []byte(strings.ReplaceAll(text, "ü", "\xfc")), Charset: "latin-1"},
		"Python's mark":    {Content: []byte(text), Charset: "UTF-8-SIG"},
		"a mark counts":    {Content: []byte("\uFEFF" + text), Charset: "ISO-8859-1"},
		"workbook":         {Content: workbookOf("2025")},
	}
	for _, codec := range []compress.Codec{&parquet.Uncompressed, &parquet.Snappy, &parquet.Gzip, &parquet.Zstd, &parquet.Brotli, &parquet.Lz4Raw} {
		for version := 1; version <= 2; version++ {
			files[fmt.Sprint("Parquet ", codec, version)] = File{Content: parquetOf(sales, parquet.Compression(codec), parquet.DataPageVersion(version))}
		}
	}
	for name, f := range files {
		if got, err := read(t, f); err != nil || got != salesRead {
			t.Errorf("%s: %s, %v", name, got, err)
		}
	}
}

// numbersOf reads a column, or says why it cannot.
func numbersOf(t *testing.T, content []byte, name string) string {
	t.Helper()
	data := must(File{Content: content, Limit: limit}.Table(t.Context()))
	numbers, err := must(data.Column(name)).Numbers()
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(numbers)
}

func TestTextInAWorkbookIsAsDoubtfulAsInACSV(t *testing.T) {
	book := excelize.NewFile()
	must(0, book.SetSheetCol("Sheet1", "A1", &[]string{"text", "1.234", "987", "1.050"}))
	must(0, book.SetSheetRow("Sheet1", "B1", &[]string{"number", "months"}))
	must(0, book.SetSheetCol("Sheet1", "B2", &[]float64{1.234, 987, 1.051}))
	must(0, book.SetSheetCol("Sheet1", "C2", &[]float64{10.2024, 11.2024, 12.2024}))
	content := must(book.WriteToBuffer()).Bytes()
	for name, want := range map[string]string{"text": "is ambiguous", "number": "[1.234 987 1.051]", "months": "[10.2024 11.2024 12.2024]"} {
		if got := numbersOf(t, content, name); !strings.Contains(got, want) {
			t.Errorf("%s: %s; want %s", name, got, want)
		}
	}
}

func formatted(code string, values ...float64) []byte {
	book := excelize.NewFile()
	must(0, book.SetCellStr("Sheet1", "A1", "y"))
	must(0, book.SetSheetCol("Sheet1", "A2", &values))
	must(0, book.SetColStyle("Sheet1", "A", must(book.NewStyle(&excelize.Style{CustomNumFmt: &code}))))
	return must(book.WriteToBuffer()).Bytes()
}

func TestAFormatDoesNotChangeANumber(t *testing.T) {
	for _, code := range []string{"#,##0.00 USD", "0.0 days", "0 h", "00", "00000", "# ?/?"} {
		if got := numbersOf(t, formatted(code, 1200.5, 1.5, -2.25, 7, 0.1, 123456.789), "y"); got != "[1200.5 1.5 -2.25 7 0.1 123456.789]" {
			t.Errorf("%s: %s", code, got)
		}
	}
	if got := numbersOf(t, formatted("yyyy-mm-dd hh:mm:ss.000", 45658.25), "y"); got != "[20089.25]" {
		t.Errorf("a time with its milliseconds: %s", got)
	}
	codes := must(File{Content: formatted("00000", 2134, 90210), Limit: limit}.Table(t.Context()))
	if got := must(must(codes.Column("y")).Labels()).Levels; !slices.Equal(got, []string{"02134", "90210"}) {
		t.Errorf("postal codes: %q", got)
	}
}

// The files hold the midnights of 2025-03-29, which is day 20,176, and of the next two days: t in Berlin, whose clocks go
// forward between the last two, u at -05:00, and n in no zone.
func TestParquetKeepsItsZones(t *testing.T) {
	hours := map[string][]float64{"t": {1, 1, 2}, "u": {-5, -5, -5}, "n": {0, 0, 0}}
	for _, writer := range []string{"pandas", "polars"} {
		data := must(File{Content: must(os.ReadFile("testdata/" + writer + ".parquet")), Limit: limit}.Table(t.Context()))
		for _, name := range data.Names() {
			column := must(data.Column(name))
			days, offsets := must(column.Numbers()), must(column.ZoneOffsets())
			for row, want := range hours[name] {
				if offsets[row] != want/24 || math.Abs(days[row]+offsets[row]-float64(20176+row)) > 1e-9 {
					t.Errorf("%s, %s: %v at %v", writer, name, days, offsets)
				}
			}
		}
	}
}

func TestRefusedFiles(t *testing.T) {
	type text struct {
		Text string `parquet:"text,dict"`
	}
	packed, book, columns := gzipped([]byte("y\n1\n")), workbookOf("2025"), parquetOf(sales)
	// A list of 2³¹ − 1 structures, in a footer of a few bytes.
	footer := []byte{0x15, 0x02, 0x19, 0xfc, 0xff, 0xff, 0xff, 0xff, 0x07, 0x00}
	boast := slices.Concat(parquetMagic, footer, binary.LittleEndian.AppendUint32(nil, uint32(len(footer))), parquetMagic)
	for name, c := range map[string]struct {
		File
		kind fault.Kind
		says string
	}{
		"a gzip bomb":         {File{Content: gzipped(bytes.Repeat([]byte("1\n"), limit))}, fault.TooLarge, "once unpacked"},
		"a dictionary bomb":   {File{Content: parquetOf(slices.Repeat([]text{{strings.Repeat("x", 2000)}}, 1000))}, fault.TooLarge, "once unpacked"},
		"a footer's boast":    {File{Content: boast}, fault.Malformed, "damaged"},
		"half a gzip":         {File{Content: packed[:len(packed)-6]}, fault.Malformed, "cut short"},
		"half a workbook":     {File{Content: book[:len(book)/2]}, fault.Malformed, "cut short"},
		"half a Parquet file": {File{Content: columns[:len(columns)/2]}, fault.Malformed, "cut short"},
		"a sheet for a year":  {File{Content: workbookOf("2024", "2025")}, fault.Invalid, `"2024" and "2025" have the same columns`},
		"an old workbook":     {File{Content: oldWorkbookMagic}, fault.Malformed, ".xls"},
		"no charset":          {File{Content: []byte("g\ncaf\xe9")}, fault.Malformed, "line 2, is not UTF-8"},
		"the wrong charset":   {File{Content: []byte("g\ncaf\xe9"), Charset: "Shift_JIS"}, fault.Malformed, "line 2 is not in the declared"},
		"no such charset":     {File{Content: []byte("g\n1"), Charset: "klingon"}, fault.Unsupported, "klingon"},
	} {
		_, err := read(t, c.File)
		if refusal, ok := errors.AsType[*fault.Error](err); !ok || refusal.Kind != c.kind || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestAPageMayNotClaimMoreThanItHas(t *testing.T) {
	billion := binary.AppendUvarint(nil, 1<<30)
	for encoding, content := range map[format.Encoding][]byte{
		format.RLEDictionary:     slices.Concat([]byte{1}, billion, []byte{0}),
		format.DeltaBinaryPacked: slices.Concat([]byte{0x80, 1, 4}, billion, []byte{0}),
	} {
		if _, err := (page{content: content, values: 100, encoding: encoding}).vet(false); err == nil {
			t.Errorf("%v passed", encoding)
		}
	}
	if _, err := (File{}).decompress(format.Gzip, gzipped(make([]byte, 1000)), 10); err == nil {
		t.Error("a page that is longer than it says passed")
	}
}

// Whatever the bytes, the answer is a table or a refusal, within a small budget.
func FuzzTable(f *testing.F) {
	for _, seed := range [][]byte{workbookOf("2025"), parquetOf(sales), parquetOf(sales, parquet.DataPageVersion(1)), gzipped([]byte("y\n1\n"))} {
		f.Add(seed)
	}
	f.Add(must(os.ReadFile("testdata/polars.parquet")))
	shared := budget.New(budget.Limits{Cores: 64, Memory: 64 << 20}, func(time.Duration) {})
	f.Fuzz(func(t *testing.T, content []byte) {
		ticket := shared.Open(t.Context(), time.Minute)
		defer ticket.Close()
		_, err := File{Content: content, Limit: limit}.Table(ticket)
		if _, isRefusal := errors.AsType[*fault.Error](err); err != nil && !isRefusal && ticket.Refusal() == nil {
			t.Errorf("not a refusal: %v", err)
		}
	})
}
