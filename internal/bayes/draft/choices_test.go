package draft_test

import (
	"fmt"
	"strings"
	"testing"

	"bayesd/internal/bayes"
	"bayesd/internal/bayes/draft"
	"bayesd/internal/table"
)

// read takes a CSV with spaces between its lines.
func read(t *testing.T, lines string) *table.Table {
	t.Helper()
	data, err := table.Read(t.Context(), []byte(strings.ReplaceAll(lines, " ", "\n")), "/data")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func write(t *testing.T, data *table.Table, r draft.Regression) *draft.Draft {
	t.Helper()
	written, err := draft.Write(t.Context(), data, r)
	if err != nil {
		t.Fatalf("%+v: %v", r, err)
	}
	return written
}

func TestTheFirstGuess(t *testing.T) {
	for lines, want := range map[string]string{
		"hours,ok 2,no 7,yes 3,no 5,yes":                        `ok == "yes" ~ hours, family = bernoulli`,
		"result,hours fail,2 pass,7 fail,3 pass,5":              `result == "pass" ~ hours, family = bernoulli`,
		"weight,sex 61,f 80,m 55,f 72,m":                        "weight ~ sex",
		"y,z,x 1,5,2 3,4,4 2,9,5 7,1,9":                         "y ~ x",
		"name,age,pay,id a,30,5,7 b,41,8,9 c,52,7,4":            "pay ~ age",
		"sales,day 5,2025-01-01 8,2025-01-02 7,2025-01-03":      "sales ~ day",
		"sales,year 5,2021 8,2022 7,2023":                       "sales ~ year",
		"t,size 1,5 2,8 3,7 4,9 5,14":                           "size ~ t",
		"shop_id,size,unit 3,5,kg 3,8,kg 9,7,kg 9,2,kg":         "size ~ (1 | shop_id)",
		"a,size,cost 1.5,5,1 2,8,TBD 4,7,3 3,2,4":               "size ~ a",
		"mode bus car bike bus car bike":                        "mode ~ 1, family = categorical",
		"note,a,size,late p,2,5, q,1,8, r,4,7,1 s,6,1,2 t,3,3,": "size ~ a",
	} {
		if got := write(t, read(t, lines), draft.Regression{}).Formula; got != want {
			t.Errorf("%s gives %s", lines, got)
		}
	}
	if _, err := draft.Write(t.Context(), read(t, "name ann bob"), draft.Regression{}); err == nil || !strings.Contains(err.Error(), "guessed") {
		t.Errorf("a list of names gives %v", err)
	}
}

func TestChoicesAreWrittenInTheFormula(t *testing.T) {
	data := read(t, "share,stars,mode,flag,shop 0.2,1,bus,0,7 0.5,3,car,1,7 0.4,2,bike,1,9 0.7,3,bus,0,9")
	for want, r := range map[string]draft.Regression{
		"share ~ (1 | mode) + (1 | shop)":       {Outcome: "share", Predictors: []string{"mode"}, Groups: []string{"shop", "mode"}},
		`mode == "bus" ~ 1, family = bernoulli`: {Outcome: "mode", Event: "bus"},
		"flag == 0 ~ 1, family = bernoulli":     {Outcome: "flag", Event: "0"},
		"shop == 9 ~ 1, family = bernoulli":     {Outcome: "shop", Family: draft.Binary},
		"share ~ 1, family = student":           {Outcome: "share", Family: draft.Robust},
		"share ~ 1, family = lognormal":         {Outcome: "share", Family: draft.Positive},
		"share ~ 1, family = beta":              {Outcome: "share", Family: draft.Proportion},
		"stars ~ 1, family = cumulative":        {Outcome: "stars", Family: draft.Ordered},
	} {
		if got := write(t, data, r).Formula; got != want {
			t.Errorf("%+v gives %s", r, got)
		}
	}
}

func TestAnEmptyOutcomeIsNotTakenForTheOtherValue(t *testing.T) {
	result := fit(t, read(t, "x,ok 1,no 2,yes 3, 4,yes 5,no"), draft.Regression{Outcome: "ok", Event: "no"})
	if counted := result.Observations[0]; counted.Missing != 1 {
		t.Errorf("%+v", counted)
	}
}

func TestAForecastGoesOnByTheStepOfItsDates(t *testing.T) {
	for dates, want := range map[string]string{
		"2025-01-06 2025-01-13 2025-01-27 2025-01-20":                       "2025-02-03 2025-02-10",
		"2024-11 2024-12 2025-01":                                           "2025-02-01 2025-03-01",
		"2024-11-30 2024-12-31 2025-01-31":                                  "2025-02-28 2025-03-31",
		"2024-11-30 2024-12-30 2025-01-30":                                  "2025-02-28 2025-03-30",
		"2024-12-30 2025-01-30 2025-02-28":                                  "2025-03-30 2025-04-30",
		"2024Q2 2024Q3 2024Q4":                                              "2025-01-01 2025-04-01",
		"2025-01-01 2025-01-02 2025-01-03 2025-01-14 2025-01-15 2025-01-16": "2025-01-17 2025-01-20",
	} {
		days := strings.Fields(dates)
		data := table.New(table.FromLabels("day", days), table.FromNumbers("y", repeat(len(days), func(i int) float64 { return float64(i * i) })))
		got := write(t, data, draft.Regression{Horizon: new(2)}).Forecast
		if strings.Join(strings.Fields(got), " ") != "day "+want {
			t.Errorf("after %s comes %q", dates, got)
		}
	}
}

func TestTheTimesOfEventsAreNotForecastUnasked(t *testing.T) {
	written := write(t, read(t, "at,y 2025-01-01T09:12,5 2025-01-01T09:40,8 2025-01-02T17:03,2 2025-01-02T20:00,4"), draft.Regression{})
	if written.Formula != "y ~ at" || written.Forecast != "" {
		t.Errorf("%s goes on to %q", written.Formula, written.Forecast)
	}
}

func TestAForecastIsReadAsItsDataWere(t *testing.T) {
	data := read(t, "day;price;rise;shop;sales 13.01.2025;1.100,5;110%;a;5 14.01.2025;1.300,5;150%;b;9 15.01.2025;1.200,5;170%;b;8 16.01.2025;900;190%;a;2")
	written := write(t, data, draft.Regression{Outcome: "sales", Predictors: []string{"day", "price", "rise", "shop"}})
	rows, err := table.Read(t.Context(), []byte(written.Forecast), "/predict/data")
	if err != nil {
		t.Fatal(err)
	}
	settings := bayes.DefaultSettings()
	settings.Draws = 20
	result, err := bayes.Fit(t.Context(), bayes.Request{Model: written.Formula, Data: data, Settings: settings,
		Asking: bayes.Asking{NewData: rows, Questions: "held = sum(price + rise)"}})
	if err != nil || result.Derived.Summary[0].Median != 1102 {
		t.Errorf("%v, from\n%s", err, written.Forecast)
	}
}

func TestAForecastStartsWithTheRowsThatAwaitTheirOutcome(t *testing.T) {
	data := read(t, "day,price,sales 2025-01-06,, 2025-01-01,4,5 2025-01-02,6, 2025-01-03,5,8 2025-01-04,3,9 2025-01-05,20, 2025-01-05,30,")
	const fifth, sixth = "day,price 2025-01-05,20 2025-01-05,30", " 2025-01-06,5"
	for horizon, want := range map[*int]string{nil: fifth + sixth, new(0): "", new(1): fifth, new(3): fifth + sixth + " 2025-01-07,5"} {
		written := write(t, data, draft.Regression{Outcome: "sales", Predictors: []string{"day", "price"}, Horizon: horizon})
		if got := strings.Join(strings.Fields(written.Forecast), " "); got != want {
			t.Errorf("%d steps give %q", *written.Horizon, got)
		}
	}
}

func TestTooManyRowsToForecastAreLeftWithAWarning(t *testing.T) {
	data := read(t, "day,y 2025-01-01,1 2025-01-02,5 2025-01-03,4"+strings.Repeat(" 2025-01-04,", 1001))
	written := write(t, data, draft.Regression{Outcome: "y", Predictors: []string{"day"}})
	if written.Forecast != "" || !strings.Contains(fmt.Sprint(written.Warnings), "1001 rows await") {
		t.Errorf("%.50q, with %v", written.Forecast, written.Warnings)
	}
}

func TestAForecastKeepsAnOddName(t *testing.T) {
	for _, name := range []string{"day;week", "{day}", "day|week", `a"b`} {
		data := table.New(table.FromLabels(name, []string{"2025-01-01", "2025-01-02", "2025-01-03"}), table.FromNumbers("y", []float64{1, 5, 4}))
		if names := read(t, write(t, data, draft.Regression{}).Forecast).Names(); len(names) != 1 || names[0] != name {
			t.Errorf("%s comes back as %q", name, names)
		}
	}
}

func TestAChoiceThatCannotBeMetIsRefused(t *testing.T) {
	data := read(t, "day,x,y 2025-01-01,1,5 2025-01-02,3,8 2025-01-01,2,4")
	for want, r := range map[string]draft.Regression{
		"needs a column of dates": {Outcome: "y", Predictors: []string{"x"}, Horizon: new(3)},
		"it holds dates":          {Outcome: "day", Family: draft.Binary},
	} {
		if _, err := draft.Write(t.Context(), data, r); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gives %v", r, err)
		}
	}
}
