package integration

import (
	"bytes"
	"os"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"gonum.org/v1/gonum/floats/scalar"
)

// referenceCase is a request and what its reply must hold. The figures were computed in mpmath.
type referenceCase struct {
	Name     string           `json:"name"`
	Path     string           `json:"path"`
	Request  jsontext.Value   `json:"request"`
	Status   int              `json:"status"`
	Expect   map[string]value `json:"expect"`
	Mentions []string         `json:"mentions"`
	Relative float64          `json:"rtol"`
	Absolute float64          `json:"atol"`
}

func readCases(t *testing.T, file string) []referenceCase {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	var cases []referenceCase
	for line := range bytes.Lines(text) {
		var c referenceCase
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		cases = append(cases, c)
	}
	return cases
}

func (c referenceCase) check(t *testing.T, got reply) {
	t.Helper()
	if got.status != c.Status {
		t.Errorf("%s: status %d, want %d: %.300s", c.Name, got.status, c.Status, got.body)
		return
	}
	for _, word := range c.Mentions {
		if !got.mentions(word) {
			t.Errorf("%s: no mention of %q in %.600s", c.Name, word, got.body)
		}
	}
	for pointer, want := range c.Expect {
		x, isNumber := got.at(pointer).(float64)
		y, wantNumber := want.(float64)
		if isNumber && wantNumber && scalar.EqualWithinAbsOrRel(x, y, c.Absolute, c.Relative) || got.at(pointer) == want {
			continue
		}
		t.Errorf("%s: %s is %v, want %v", c.Name, pointer, got.at(pointer), want)
	}
}

func TestReferenceCases(t *testing.T) {
	s := start(t)
	for _, c := range readCases(t, "testdata/exact.jsonl") {
		c.check(t, s.post(c.Path, string(c.Request)))
	}
}
