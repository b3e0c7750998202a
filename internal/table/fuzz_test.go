package table

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"bayesd/internal/fault"
)

func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		"x,y\n1,2\n", "sep=;\rTitle\r\rg;y\r\"a\"\"\";1,5\rb;2\rTotal;3,5", "y\n1\n\n007\n", "\"\"\tx\n1\t1.234\t\n", `[{"y":1},{}]`,
		"d;p\n01/02/25 3:04 PM;(1.234,5 €)\n13/02/25;5%\n", "\"x\" \"y\"\n\"1\" a 2\n", "# x y\n1 2\n", "{\"y\":1}\n{\"y\":\"2025Q1\"}",
		`{"y":{"0":86400000000,"1":null}}`, "g,y\na,1\nb,2\nA Total,3\nAll,1.5\nAverage,2\n",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		table, err := Read(t.Context(), text, "/data")
		if _, isRefusal := errors.AsType[*fault.Error](err); err != nil && !isRefusal {
			t.Fatalf("not a refusal: %v", err)
		}
		checkColumns(t, table)
	})
}

func FuzzReadJSON(f *testing.F) {
	f.Add([]byte(`{"y":[1,null,true,"a",[{}]],"k":1e3}`))
	f.Add([]byte(`[{"y":1.5,"g":"\u00e9"},{},{"g ":3}]`))
	f.Fuzz(func(t *testing.T, text []byte) {
		decoder := jsontext.NewDecoder(bytes.NewBuffer(text))
		table, err := ReadJSON(t.Context(), decoder)
		if err == nil && !jsontext.Value(text[:decoder.InputOffset()]).IsValid() {
			t.Fatal("read what is not one JSON value")
		}
		checkColumns(t, table)
	})
}

func checkColumns(t *testing.T, table *Table) {
	if _, err := table.Preview(t.Context()); err != nil {
		t.Errorf("preview: %v", err)
	}
	for _, name := range table.Names() {
		c, err := table.Column(name)
		if err != nil {
			continue
		}
		values, err := c.Numbers()
		isInfinite := func(x float64) bool { return math.IsInf(x, 0) }
		if err == nil && (len(values) != c.Len() || slices.ContainsFunc(values, isInfinite)) {
			t.Errorf("numbers of %q = %v", name, values)
		}
		labels, err := c.Labels()
		distinct := slices.Compact(slices.Sorted(slices.Values(labels.Levels)))
		isOutside := func(code int32) bool { return code < -1 || int(code) >= len(labels.Levels) }
		if err == nil && (len(labels.Codes) != c.Len() || len(distinct) != len(labels.Levels) || slices.ContainsFunc(labels.Codes, isOutside)) {
			t.Errorf("labels of %q = %v", name, labels)
		}
	}
}

func FuzzNumeralAgreesWithStrconv(f *testing.F) {
	for _, seed := range []string{"0.1", "-.5", "5.", "123456789.012345", "9007199254740993", "1e-400", "2.2250738585072014E-308"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		n, ok := parseNumeral(text)
		if want, err := strconv.ParseFloat(text, 64); ok && err == nil && n.value != want {
			t.Errorf("%q = %v; want %v", text, n.value, want)
		}
	})
}

// An amount that is read has the digits that were written, in their order.
func FuzzAmount(f *testing.F) {
	for _, seed := range []string{"($1,074.26)", "5.094,57 €", "12,34,567", "-12.5 %", "CHF 1'200.50", "$ -", "5,00-"} {
		f.Add(seed)
	}
	digits := func(text string) string {
		return strings.Trim(strings.Map(func(r rune) rune {
			if r < '0' || r > '9' {
				return -1
			}
			return r
		}, text), "0")
	}
	f.Fuzz(func(t *testing.T, text string) {
		a, ok := parseAmount(text)
		if !ok || len(text) > exactDigits || strings.ContainsAny(text, "eE") {
			return
		}
		if got := strconv.FormatFloat(a.value, 'f', -1, 64); digits(got) != digits(text) {
			t.Errorf("%q = %s", text, got)
		}
	})
}

// A date that is read is read again from its ISO form.
func FuzzDate(f *testing.F) {
	for _, seed := range []string{"2025-01-31T09:30:00.5+01:00", "1/2/25 3:04 pm", "Jan 2025", "Q1 2025", "31.01.2025", "06:30:00"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		d, ok := new(dateParser).parse(text)
		if !ok || d.dayFirst.IsZero() || d.year() == 1000 || d.year() == 2999 { // a zone may take the ends out of range
			return
		}
		again, ok := ParseISO(DateText(Days(d.dayFirst)))
		if !ok || !(math.Abs(again-Days(d.dayFirst))*secondsPerDay < 0.001) {
			t.Errorf("%q is %v, and then %v", text, d.dayFirst, Time(again))
		}
	})
}
