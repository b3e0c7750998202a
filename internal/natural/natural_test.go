package natural

import (
	"strings"
	"testing"

	"bayesd/internal/bayes/summary"
)

func TestOnlyElementsThatWereSortedAsTextMove(t *testing.T) {
	for given, want := range map[string]string{
		"z;a[Store 1];a[Store 10];a[Store 2];b;c[x10];c[x9]": "z;a[Store 1];a[Store 2];a[Store 10];b;c[x9];c[x10]",
		"b10;b2":                       "b10;b2",
		"a[dose 0.25];a[dose 0.5]":     "a[dose 0.25];a[dose 0.5]",
		"a[-2];a[-1];a[3]":             "a[-2];a[-1];a[3]",
		"a[31/12/2024];a[1/1/2025]":    "a[31/12/2024];a[1/1/2025]",
		"a[s1,x];a[s10,x];a[s2,x];a[]": "a[s1,x];a[s10,x];a[s2,x];a[]",
	} {
		var entries summary.Table
		for name := range strings.SplitSeq(given, ";") {
			entries = append(entries, summary.Entry{Name: name})
		}
		var got []string
		for _, i := range Order(entries) {
			got = append(got, entries[i].Name)
		}
		if strings.Join(got, ";") != want {
			t.Errorf("%s is shown as %q", given, got)
		}
	}
}
