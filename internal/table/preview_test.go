package table

import (
	"reflect"
	"strings"
	"testing"
)

func TestAPreviewShowsWhatAModelWouldGet(t *testing.T) {
	const text = "Export of May\n\nweight;sex;odd;ok\n1,5;f;1;TRUE\nNA;m;TBD;FALSE\n3;;3;TRUE\n4;f;4;TRUE\n5;f;5;TRUE\n;m;6;TRUE\n"
	read, err := Read(t.Context(), []byte(text), "/data")
	if err != nil {
		t.Fatal(err)
	}
	got, err := read.Preview(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	problem := got.Columns[2].Problem
	want := &Preview{6, []ColumnPreview{
		{"weight", "numbers", 2, []string{"1.5", "", "3", "4", "5"}, "", ""},
		{"sex", "labels", 1, []string{"f", "m", "", "f", "f"}, "", ""},
		{"odd", "other", 0, []string{"1", "TBD", "3", "4", "5"}, problem, ""},
		{"ok", "numbers", 0, []string{"1", "0", "1", "1", "1"}, "", ""},
	}}
	if !reflect.DeepEqual(got, want) || !strings.Contains(problem, `row 2 (line 5): "TBD"`) {
		t.Errorf("%+v", got)
	}
}

func TestWhatAColumnHolds(t *testing.T) {
	for cells, want := range map[string]struct {
		holds Contents
		says  string
	}{
		"$1\n$2.50\n$3": {HoldsNumbers, ""}, "1%\n2%\n3 %": {HoldsNumbers, ""}, "Yes\nno\nYES": {HoldsNumbers, ""},
		"2024-01\n2024-02": {HoldsDates, ""}, "30.01.2024\n01.02.2024": {HoldsDates, ""}, "01.2024\n02.2024": {HoldsDates, ""},
		"0-9\n10-19\n20-29": {HoldsLabels, ""}, "5%\n10%\n5%": {HoldsLabels, ""}, "yes\nno": {HoldsLabels, ""},
		"Free\nBasic\n$5": {HoldsLabels, ""}, "12.2024\n13.2024": {HoldsNumbers, ""},
		"$5.50\nTBD\n$7": {"other", `"TBD" is not a number`}, "2024-01-30\nTBD\n2024-02-02": {"other", `"TBD" is not a date`},
		"01/02/2024\n03/02/2024": {"other", "day or the month first"},
		"20250101\n20250102":     {HoldsNumbers, "dates without dashes"}, "202501\n202502": {HoldsNumbers, "months without dashes"},
	} {
		read, err := Read(t.Context(), []byte("x\n"+cells), "/data")
		if err != nil {
			t.Fatal(err)
		}
		got, err := read.Preview(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		said := got.Columns[0].Problem + got.Columns[0].Note
		if got.Columns[0].Holds != want.holds || !strings.Contains(said, want.says) || (said == "") != (want.says == "") {
			t.Errorf("%q: %+v", cells, got)
		}
	}
}
