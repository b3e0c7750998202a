package table

import (
	"errors"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"bayesd/internal/fault"
)

func TestJSONValues(t *testing.T) {
	for text, want := range map[string]string{
		`{"y": [1.234, null, -3e2, true, false]}`:                    "[1.234 NaN -300 1 0]",
		`{"junk": [{"a": [1]}, "x", 1e999], "o": {}, " y ": [1, 2]}`: "[1 2]",
		`{"y": ["1.25", "$2", "NULL", 3]}`:                           "[1.25 2 NaN 3]",
		`{"x": {"0": "a", "7": "b"}, "y": {"0": 1.5, "7": null}}`:    "[1.5 NaN]",
		`{"y": {"0": 1735689600000, "1": null}}`:                     "[20089 NaN]",
		`{"y": {"0": 1735689600001}}`:                                "[1.735689600001e+12]",
		"{\"y\": 1}\r\n\r\n{\"x\": 2}\n{\"y\": 3}\n":                 "[1 NaN 3]",
		`{"y": 5}`:  "[5]",
		`{"y": []}`: "[]",
		`[{"x": 1, "y": 2}, {"y": 3, "x": [4]}, {"\u0079": 5}]`: "[2 3 5]",
		`[{}, {"y": 1}, {"x": 1}, {"y": 2}, {}]`:                "[NaN 1 NaN 2 NaN]",
		`[{"y": 1}, {"y ": 2}, {}]`:                             "[1 2 NaN]",
	} {
		wantNumbers(t, text, "y", want)
	}
}

func TestOnlySingleValuesAreBare(t *testing.T) {
	for text, want := range map[string]bool{`{"y": 5}`: true, `{"y": [5]}`: false, `[{"y": 5}]`: false} {
		if c, err := column(t, text, "y"); err != nil || c.Bare != want || c.Len() != 1 {
			t.Errorf("%s: %+v, %v", text, c, err)
		}
	}
}

func TestJSONRefusals(t *testing.T) {
	for _, c := range []struct {
		text          string
		kind          fault.Kind
		pointer, want string
	}{
		{`{"y": [1, "two"]}`, fault.Invalid, "/data/y/1", `column "y", row 2: "two" is not a number`},
		{`[{"y": 1}, {"y": "-"}]`, fault.Invalid, "/data/1/y", "as null"},
		{`{"y": [[1]]}`, fault.Invalid, "/data/y/0", "not a list or an object"},
		{`{"x": {"0": 1, "1": 2}, "y": {"1": 1, "0": 2}}`, fault.Invalid, "/data/y", "rows cannot be matched"},
		{`{"y": 1e999}`, fault.Invalid, "/data/y", "too large"},
		{`{"y": [1], "y ": [2]}`, fault.Invalid, "/data/y", "more than one column"},
		{`[{"y": 1, "y ": 2}]`, fault.Invalid, "/data", "more than one column"},
		{`{"y": [1], "y": [2]}`, fault.Invalid, "/data", `"y" is given twice`},
		{`[{"y": 1}, 2]`, fault.Invalid, "/data/1", "row 2 is not an object"},
		{"{\n\"y\": [NaN]}", fault.Malformed, "/data", "line 2: JSON has no NaN"},
		{"// trial\n{\"y\": [1]}", fault.Malformed, "/data", "no comments"},
		{`{"y": [1`, fault.Malformed, "/data", "ends before"},
		{"[{\"y\": 1}]\n[{\"y\": 2}]", fault.Malformed, "/data", "line 2: more follows"},
		{"{\"y\": 1}\n{\"y\": 2}\n{\"y\": ", fault.Malformed, "/data", "line 3: it ends before"},
		{"{\"y\": 1}\n{\"y\": 2}\nnot JSON", fault.Malformed, "/data", "line 3"},
	} {
		t.Run(c.text, func(t *testing.T) {
			_, err := numbers(t, c.text, "y")
			if got := wantRefusal(t, err, c.kind, c.want); got.Pointer != c.pointer {
				t.Errorf("pointer = %q; want %q", got.Pointer, c.pointer)
			}
		})
	}
}

func TestReadJSONInsideARequest(t *testing.T) {
	decoder := jsontext.NewDecoder(strings.NewReader(`{"predict": {"data": [{"a/b": 1}, {}], "next": 1}}`))
	for range 4 {
		_, _ = decoder.ReadToken()
	}
	table, err := ReadJSON(t.Context(), decoder)
	if err != nil {
		t.Fatal(err)
	}
	c, _ := table.Column("a/b")
	for row, want := range map[int]string{-1: "/predict/data", 0: "/predict/data/0/a~1b", 1: "/predict/data/1"} {
		if got := c.Errorf(row, "bad").Faults[0]; got.Pointer != want || got.Row != row+1 {
			t.Errorf("row %d: %+v; want %s", row, got, want)
		}
	}
	if next, _ := decoder.ReadToken(); next.String() != "next" {
		t.Errorf("the decoder stands at %v", next)
	}
	_, err = ReadJSON(t.Context(), jsontext.NewDecoder(strings.NewReader(`{"y": [1,]}`)))
	if _, ok := errors.AsType[*jsontext.SyntacticError](err); !ok {
		t.Errorf("got %v; want the decoder's error", err)
	}
}
