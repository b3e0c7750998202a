package table

import (
	"fmt"
	"slices"
	"testing"
)

func TestLabels(t *testing.T) {
	for text, want := range map[string]string{
		"g\nb\n a \nNA\nb\n":          "{[a b] [1 0 -1 1]}",
		"g\ne\u0301\n\u00e9\n":        "{[é] [0 0]}",
		"g\n10\n3.0\n3\n\"3\"\n":      "{[3 10] [1 0 0 0]}",
		"g\n10\n9\n9.0\nx\n":          "{[10 9 x] [0 1 1 2]}",
		"g\n007\n7\n":                 "{[007 7] [0 1]}",
		"g\n1.1\n1.10\n1.2\n":         "{[1.1 1.10 1.2] [0 1 2]}",
		"g\n0.50\n1.00\n1.25\n":       "{[0.5 1 1.25] [0 1 2]}",
		"g\n1.0e+00\n2.0e+00\n":       "{[1 2] [0 1]}",
		"g\n1E3\n1D3\n":               "{[1D3 1E3] [1 0]}",
		"g;y\n0,5;1\n2;1\n":           "{[0.5 2] [0 1]}",
		"g;y\n1.100;1\n2;1\n":         "{[1.100 2] [0 1]}",
		"g\nTRUE\nFALSE\n":            "{[0 1] [1 0]}",
		"g\nTRUE\nmaybe\n":            "{[TRUE maybe] [0 1]}",
		"g\na\nNULL\nN/A\n":           "{[N/A a] [1 -1 0]}",
		"g\n1\nN/A\n2\n":              "{[1 2] [0 -1 1]}",
		"g\n1-Feb-2025\n9-Jan-2025\n": "{[9-Jan-2025 1-Feb-2025] [1 0]}",
		"g\n02/01/2025\n01/02/2025\n": "{[01/02/2025 02/01/2025] [1 0]}",
		"g\n01.2025\n12.2024\n":       "{[12.2024 01.2025] [1 0]}",

		"g\n1234567890123456789\n1234567890123456788\n": "{[1234567890123456788 1234567890123456789] [1 0]}",
		`{"g": [9007199254740993, 9007199254740992]}`:   "{[9007199254740992 9007199254740993] [1 0]}",
		`{"g": [3, 3.0, "3", null, 1.10, 1.1]}`:         "{[1.1 3] [1 1 1 -1 0 0]}",
		`{"g": ["1.10", "1.1", "NA", "", "\u00e9"]}`:    "{[1.1 1.10 NA é] [1 0 2 -1 3]}",
	} {
		c, err := column(t, text, "g")
		if err != nil {
			t.Errorf("%q: %v", text, err)
		} else if got, err := c.Labels(); err != nil || fmt.Sprint(got) != want {
			t.Errorf("%q = %v, %v; want %s", text, got, err, want)
		}
	}
}

func TestIsText(t *testing.T) {
	for text, want := range map[string]bool{
		"g\na\nNA\n": true, "g\nTRUE\nmaybe\n": true, `{"g": ["1"]}`: true,
		"g\na\n1\n": false, "g\nTRUE\n": false, "g\nNA\n": false, "g\n1 234\n": false, `{"g": ["a", 1]}`: false,
	} {
		if c, err := column(t, text, "g"); err != nil || c.IsText() != want {
			t.Errorf("%q: %v; want IsText %v", text, err, want)
		}
	}
}

func TestTwins(t *testing.T) {
	labels := Labels{Levels: []string{"AA", "Aa", "b", "low", "low.", "ｌｏｗ"}}
	if got := labels.CaseTwins(); !slices.Equal(got, []string{"AA", "Aa"}) {
		t.Errorf("CaseTwins = %q", got)
	}
	if got := labels.Lookalikes(); !slices.Equal(got, []string{"AA", "Aa", "low", "low.", "ｌｏｗ"}) {
		t.Errorf("Lookalikes = %q", got)
	}
}
