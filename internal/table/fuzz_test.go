package table

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"strconv"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"bayesd/internal/fault"
)

func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		"x,y\n1,2\n", "sep=;\rTitle\r\rg;y\r\"a\"\"\";1,5\rb;2\rTotal;3,5", "y\n1\n\n007\n", "\"\"\tx\n1\t1.234\t\n", `[{"y":1},{}]`,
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
	for _, name := range table.Names() {
		c, err := table.Column(name)
		if err != nil {
			continue
		}
		values, err := c.Numbers()
		isInfinite := func(x float64) bool { return math.IsInf(x, 0) }
		if err == nil && (len(values) != c.Len() || c.IsText() || slices.ContainsFunc(values, isInfinite)) {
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
