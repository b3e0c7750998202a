package table

import (
	"reflect"
	"strings"
	"testing"
)

func TestAPreviewShowsWhatAModelWouldGet(t *testing.T) {
	const text = "Export of May\n\nweight;sex;odd;ok\n1,5;f;1;TRUE\nNA;m;n/a;FALSE\n3;;3;TRUE\n4;f;4;TRUE\n5;f;5;TRUE\n;m;6;TRUE\n"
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
		{"weight", "numbers", 2, []string{"1.5", "", "3", "4", "5"}, ""},
		{"sex", "labels", 1, []string{"f", "m", "", "f", "f"}, ""},
		{"odd", "other", 0, []string{"1", "n/a", "3", "4", "5"}, problem},
		{"ok", "numbers", 0, []string{"1", "0", "1", "1", "1"}, ""},
	}}
	if !reflect.DeepEqual(got, want) || !strings.Contains(problem, `row 2 (line 5): "n/a"`) {
		t.Errorf("%+v", got)
	}
}

func TestAmountsAreNotTakenForNames(t *testing.T) {
	for cells, says := range map[string]string{
		"$1\n$2.50\n$3": "currency sign", "1%\n2%\n3 %": "percent sign", "2024-01-30\n2024-02-01\n2024-02-02": "is a date",
		"30.01.2024\n01.02.2024\n02.02.2024": "is a date", "0-9\n10-19\n20-29": "", "5%\n10%\n5%": "",
	} {
		read, err := Read(t.Context(), []byte("x\n"+cells), "/data")
		if err != nil {
			t.Fatal(err)
		}
		got, err := read.Preview(t.Context())
		if err != nil || (got.Columns[0].Holds == "labels") != (says == "") || !strings.Contains(got.Columns[0].Problem, says) {
			t.Errorf("%q: %+v, %v", cells, got, err)
		}
	}
}
