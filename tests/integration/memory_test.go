package integration

import (
	"fmt"
	"io"
	"net/http"
	"runtime"
	"strings"
	"testing"

	"bayesd/internal/handlers"
)

func listOf(count int, item func(i int) string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = item(i)
	}
	return strings.Join(items, ",")
}

// Each request is small, and asks for far more than the budget. Whether it is answered or refused, all that it allocates, garbage
// included, must stay within a few budgets.
func TestSmallRequestsCannotTakeMuchMemory(t *testing.T) {
	const budget = 32 << 20
	config := handlers.DefaultConfig()
	config.Memory = budget
	s := startWith(t, config, io.Discard)
	long, rows := strings.Repeat("x", 1990), listOf(20_000, func(i int) string { return fmt.Sprint(i) })
	derived := strings.ReplaceAll(listOf(1000, func(i int) string { return fmt.Sprintf("d%d = 2 * a", i) }), ",", ";")
	labels := listOf(90, func(i int) string { return fmt.Sprintf(`"%s%d"`, long, i) })
	piped, form := formOf(t, "data", gzipped(t, "a|b|c\n"+strings.Repeat("1|2|3\n", 3_000_000)), "model", "a ~ Normal(m * b * c, 1); m ~ Flat()")
	for name, c := range map[string]struct{ path, body, contentType string }{
		"a name in every row":    {"/v1/models/simulate", `{"model":"` + long + ` ~ Normal(a * t, 1); a ~ Normal(0, 1)","draws":2,"data":{"t":[` + rows[:30_000] + `1]}}`, ""},
		"labels in every name":   {"/v1/models/simulate", `{"model":"y ~ Normal(a[g], 1); a ~ Normal(0, 1);` + derived + `","draws":2,"data":{"g":[` + labels + `]}}`, ""},
		"a label in every pair":  {modelCheckPath, `{"model":"y ~ Normal(a[g, g, g, h], 1); a ~ Normal(0, 1)","data":{"g":"` + long + `","h":[` + rows + `],"y":[` + rows + `]}}`, ""},
		"a key for every row":    {"/v1/data/preview", `{"data":[` + listOf(7000, func(i int) string { return fmt.Sprintf(`{"k%d":1}`, i) }) + `]}`, ""},
		"bars between the cells": {modelCheckPath, piped, form},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		got := s.raw(http.MethodPost, c.path, c.body, "Content-Type", c.contentType)
		runtime.ReadMemStats(&after)
		if spent := after.TotalAlloc - before.TotalAlloc; spent > 3*budget || got.Code != http.StatusOK && got.Code != http.StatusRequestEntityTooLarge {
			t.Errorf("%s: %d MB, and %d %.200s", name, spent>>20, got.Code, got.Body)
		}
	}
}

func TestNamesAndLabelsHaveALimit(t *testing.T) {
	long := strings.Repeat("é", 2001)
	checkRefusals(t, []refusal{
		{modelCheckPath, `{"model":"y ~ Normal(` + long + `, 1); ` + long + ` ~ Flat()","data":{"y":[1]}}`, 413, "/model", "at most 2000"},
		{modelCheckPath, `{"model":"y ~ Normal(a[g], 1); a ~ Flat()","data":{"y":[1,2],"g":["a","` + long + `"]}}`, 413, "/data/g/1", "at most 2000"},
	})
}

func TestABatchGivesBackEachItemsMemory(t *testing.T) {
	config := handlers.DefaultConfig()
	config.Memory = 32 << 20
	const item = `{"path":"/v1/anomaly/poisson","body":{"history":{"counts":[4,6,5,7,3]},"current":{"counts":5}}}`
	got := startWith(t, config, io.Discard).answer("/v1/batch", `{"requests":[`+listOf(60, func(int) string { return item })+`]}`)
	if got.at("/replies/59/status") != 200.0 {
		t.Errorf("%v", got.at("/replies/59"))
	}
}
