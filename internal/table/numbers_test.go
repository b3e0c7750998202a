package table

import (
	"fmt"
	"strings"
	"testing"

	"bayesd/internal/fault"
)

// sheetOf is a CSV with a column y of those cells, and a column x that repeats a witness.
func sheetOf(separator, witness string, cells ...string) string {
	text := "x" + separator + "y\n"
	for _, cell := range cells {
		text += fmt.Sprintf("\"%s\"%s\"%s\"\n", witness, separator, cell)
	}
	return text
}

func TestAmounts(t *testing.T) {
	for text, want := range map[string]string{
		sheetOf(",", "a", "$1,074.26", "($380.00)", "$(5.00)", "-$2", "$-3", "$ -", "7"): "[1074.26 -380 -5 -2 -3 0 7]",
		sheetOf(";", "a", "5.094,57 €", "380,34 €", "-1.200 €"):                          "[5094.57 380.34 -1200]",
		sheetOf(";", "a", "5\u00a0094,57", "1 234", "3,5-"):                              "[5094.57 1234 -3.5]",
		sheetOf(";", "a", "CHF 1'200.50", "CHF 3"):                                       "[1200.5 3]",
		sheetOf(",", "a", "₹12,34,567", "₹1,234"):                                        "[1.234567e+06 1234]",
		sheetOf(";", "a", "R$ 1.234,50"):                                                 "[1234.5]",
		sheetOf(",", "a", "50.9457%", "7 %", "(1.5%)", "0"):                              "[0.509457 0.07 -0.015 0]",
		sheetOf(",", "a", "Yes", "no", "T", "f", "N/A", "1"):                             "[1 0 1 0 NaN 1]",
		sheetOf(",", "a", "2", "N/A", "#N/A", "NULL", `\N`, "null"):                      "[2 NaN NaN NaN NaN NaN]",
		sheetOf(";", "a", "12,-", "14,20", "5,- €", "1.200,--", "-3,–"):                  "[12 14.2 5 1200 -3]",
		sheetOf(";", "a", "12.-", "Fr. 1'200.–", "3.50-"):                                "[12 1200 -3.5]",
		sheetOf(",", "a", "(1)", "(2)", "3"):                                             "[-1 -2 3]",
		sheetOf(",", "a", "10.2015", "11.1987", "12.2001"):                               "[10.2015 11.1987 12.2001]",
		`{"y": {"0": 54000000000, "1": 1080000000000}}`:                                  "[5.4e+10 1.08e+12]",

		// A mark before three digits, as the column or the file settles it.
		sheetOf(",", "a", "1,234", "987"):        "[1234 987]",
		sheetOf(",", "a", "1,234", "12.5"):       "[1234 12.5]",
		sheetOf(",", "0.5", "1,234", "2,345"):    "[1234 2345]",
		sheetOf(",", "a", "$1,234", "$2,345"):    "[1234 2345]",
		sheetOf(",", "a", "$3.4590", "$3.599"):   "[3.459 3.599]",
		sheetOf(",", "a", "1.125", "2", "1.375"): "[1.125 2 1.375]",
		sheetOf(",", "a", "1.234", "56789"):      "[1.234 56789]",
		sheetOf(";", "a", "1.234", "987"):        "[1234 987]",
		sheetOf(";", "0,5", "1.234", "2.345"):    "[1234 2345]",
		sheetOf(";", "a", "1.234", "1.234.567"):  "[1234 1.234567e+06]",
		sheetOf(";", "a", "1 234,567", "1,234"):  "[1234.567 1.234]",
		sheetOf("\t", "0,5", "1.234", "987"):     "[1234 987]",
		"y\n987\n\"1,234\"\n":                    "[987 1234]",
	} {
		wantNumbers(t, text, "y", want)
	}
}

func TestAmountsThatAreRefused(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{sheetOf(",", "a", "1.234", "987", "1.050"), `"1.234" is ambiguous`},
		{sheetOf(",", "a", "$5.095", "$380"), `write "$5095" for the one or "$5.0950" for the other`},
		{sheetOf(",", "27,4", "5.095", "8.604"), "is ambiguous"},
		{sheetOf("\t", "a", "5.095", "380"), "is ambiguous"},
		{sheetOf("\t", "01.2024", "5.095", "8.604"), "is ambiguous"},
		{sheetOf(";", "01.2024", "5.095", "8.604"), "is ambiguous"},
		{sheetOf(",", "01.2024", "1.234", "1.050"), "is ambiguous"},
		{sheetOf(",", "31.01.2024", "1.234", "1.050"), "is ambiguous"},
		{sheetOf(",", "a", "1.234 €", "1.050 €"), "is ambiguous"},
		{sheetOf(",", "4.5", "$12.990", "$1.050"), `"$12.9900" for the other`},
		{sheetOf(",", "a", "(1)", "(2)"), "a label or a loss"},
		{`{"y": {"0": 34560000000, "1": 86400000}}`, "may be durations"},
		{sheetOf(";", "1.2", "1,234", "2,345"), "is ambiguous"},
		{`{"y": ["1.234", "987"]}`, "is ambiguous"},
		{sheetOf(",", "a", "1,234.5", "1.234,5"), "mix commas and points"},
		{sheetOf(",", "a", "$5", "€6"), `row 2 (line 3): "€6" and "$5" in row 1 (line 2) mix units`},
		{sheetOf(",", "a", "0.07", "5%"), "mix percentages and plain numbers"},
		{sheetOf(",", "a", "0.3", "T"), `"T" is not a number`},
		{sheetOf(",", "a", "1,23,4"), "is not a number"},
		{sheetOf(",", "a", "-(5)"), "is not a number"},
		{sheetOf(",", "a", "$5%"), "is not a number"},
	} {
		t.Run(c.text, func(t *testing.T) {
			_, err := numbers(t, c.text, "y")
			wantRefusal(t, err, fault.Invalid, c.want)
		})
	}
}

// 2025-01-01 is 55 years of 365 days, and 14 leap days, after 1970-01-01: day 20,089.
func TestDates(t *testing.T) {
	for want, spellings := range map[float64][]string{
		20089 + 30: {
			"2025-01-31", "2025/1/31", "31/01/2025", "1/31/2025", "1/31/25", "31.01.2025", "31.01.25", "31-Jan-2025", "31-JAN-25",
			"31 January 2025", "Jan 31, 2025", "Friday, January 31, 2025", "31JAN2025", "2025年1月31日", "2025-01-31 00:00:00",
		},
		20089 + 90: {"2025-04", "Apr 2025", "04/2025", "04.2025", "2025Q2", "Q2 2025", "2025M04"},
		20089.75: {
			"2025-01-01T18:00:00Z", "2025-01-01 18:00", "2025-01-01T19:30:00.000+01:30", "2025-01-01 13:00:00-05", "1/1/2025 6:00 PM",
			"1/1/2025, 6:00:00\u202fpm", "Wed, 01 Jan 2025 18:00:00 GMT", "2025-01-01 18:00:00 UTC", "2025-01-02 03:00:00 +0900",
		},
		-1:   {"1969-12-31", "12/31/69"},
		0.25: {"06:00:00", "6:00 AM"},
	} {
		for _, spelling := range spellings {
			wantNumbers(t, sheetOf(",", "a", spelling, "NaT"), "y", fmt.Sprintf("[%v NaN]", want))
		}
	}
	wantNumbers(t, sheetOf(",", "a", "02/01/2025", "13/01/2025"), "y", "[20090 20101]")
	wantNumbers(t, sheetOf(",", "a", "02/01/2025", "01/13/2025"), "y", "[20120 20101]")
	wantNumbers(t, sheetOf(",", "a", "13/01/25", "14/01/25"), "y", "[20101 20102]")
	wantNumbers(t, sheetOf(",", "a", "Dec-24", "Jan-25", "Feb-25"), "y", "[20058 20089 20120]")
	wantNumbers(t, sheetOf(",", "a", "11.2024", "12.2024"), "y", "[20028 20058]")
}

func TestDatesThatAreRefused(t *testing.T) {
	for cells, want := range map[string]string{
		"01/02/2025|03/02/2025":            "day or the month first",
		"13/02/2025|02/13/2025":            "has the day first",
		"2025-01-31|2025-02-30|2025-03-01": `"2025-02-30" is not a date`,
		"2025-01-31|2025-02-01|45690":      `"45690" is not a date`,
		"1/31/55":                          "1955 or in 2055",
		"2025-01-31 09:30 CST":             "a zone as +01:00",
		"06:30":                            "minutes and seconds",
		"Jan-25":                           "or a day with no year",
		"Jan-30|Jan-31|Feb-01":             "or a day with no year",
		"25/01/13|25/01/14|25/01/15":       "year first or last",
		"24-12-30|25-01-14|25-02-01":       "year first or last",
	} {
		t.Run(cells, func(t *testing.T) {
			_, err := numbers(t, sheetOf(",", "a", strings.Split(cells, "|")...), "y")
			wantRefusal(t, err, fault.Invalid, want)
		})
	}
}

func TestRowsThatSumUpOthers(t *testing.T) {
	for rows, label := range map[string]string{
		"East,12\nEast,30\nEast Total,42\nWest,7\nWest Total,7":             "East Total",
		"Total East,42\na,12\nb,30\nTotal West,9\nc,4\nd,5":                 "Total East",
		"East,42\na,12\nb,30\nWest,9\nc,9\nGrand Total,51":                  "Grand Total",
		"Total,51\na,12\nb,30\nc,9":                                         "Total",
		"a,12\nb,30\nAll,42":                                                "All",
		"a,1.5\nb,3.5\nAll,3.1":                                             "All",
		"a,12\nb,30\nc,10\nAverage,17.33":                                   "Average",
		"a,12\nb,30\nc,10\nMean,17\nSD,11":                                  "Mean",
		"a,\"$5,095\"\nb,$380\nTotal,\"$5,475\"":                            "Total",
		"men,5\nwomen,6\nTotal,11\nmen,7\nwomen,9\nTotal,16":                "Total",
		"Total,185\nN,50\nS,45\nE,30\nW,60":                                 "Total",
		"Total,185\nS,45\nE,30\nW,60\nN,50":                                 "Total",
		"Y,10\nN,20\nY,40\nN,30\nAverage,25":                                "Average",
		"E,10\nN,20\nW,40\nAll,70":                                          "All",
		"E,10\nN,20\nW,40\nAll,40":                                          "All",
		"a,1\na,9\nb,2\nMedian,2":                                           "Median",
		"E,5\nE,7\nE Count,2\nW,9\nW Count,1\nGrand Count,3":                "Grand Count",
		"E,5\nE,7\nE Max,7\nW,9\nW Max,9":                                   "E Max",
		"All regions,90\nE,30\nW,60":                                        "All regions",
		"Gesamtsumme,90\nE,30\nW,60":                                        "Gesamtsumme",
		"AML,50\nCML,61\nCLL,70\nAML,33\nALL,40":                            "",
		"AAPL,150\nMSFT,300\nF,12\nALL,140":                                 "",
		"a,10\nb,70\na,35\nOverall,20":                                      "",
		"Good,4\nPoor,1\nGood,5\nFair,2\nGood,4\nPoor,3\nFair,3\nAverage,3": "",
		"Good,4\nPoor,2\nAbove average,3":                                   "",
		"Email,40\nSearch,20\nSocial Media,30":                              "",
		"14 Pro,9\n14 Pro Max,11\n15 Pro,10\n15 Pro Max,12":                 "",
		"Shell,12\nTotal,30\nBP,10":                                         "",
		"Good,1\nPoor,3\nAverage,2\nGood,5":                                 "",
		"Good,1\nPoor,3\nAverage,2\nGood,5\nPoor,1\nAverage,4.5":            "",
		"Ann,3\nBob,5\nMax,5":                                               "",
		"some,3\nnone,1\nall,9":                                             "",
		"Colgate Total,4\nCrest,4\nAquafresh,5\nSensodyne,2\nx,3":           "",
	} {
		t.Run(rows, func(t *testing.T) {
			_, err := numbers(t, "g,y\n"+rows, "y")
			if label != "" {
				wantRefusal(t, err, fault.Invalid, fmt.Sprintf("the row %q is a total or an average", label))
			} else if err != nil {
				t.Error(err)
			}
		})
	}
}

func TestNewRowsAreReadInTheStyleOfTheOld(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"13/01/2025\n14/01/2025", "02/01/2025", "[20090]"},
		{"01.2025\n02.2025", "12.2024", "[20058]"},
		{"1.234.567\n2.345", "1.234", "[1234]"},
		{"1.1\n1.10", "1.10", "[1.10]"},
		{"0.5\n1.25", "0.50", "[0.5]"},
		{"TRUE\nmaybe", "TRUE", "[TRUE]"},
	} {
		read := func(column *Column) string {
			if strings.Contains(c.old, "2025") || strings.Contains(c.old, "567") {
				values, err := column.Numbers()
				return fmt.Sprint(values, err)
			}
			labels, err := column.Labels()
			return fmt.Sprint(labels.Levels, err)
		}
		old, _ := column(t, "y\n"+c.old, "y")
		fresh, _ := column(t, "y\n"+c.new, "y")
		read(old)
		if got := read(fresh.InStyle(old.Style())); got != c.want+" <nil>" {
			t.Errorf("%q after %q: %s; want %s", c.new, c.old, got, c.want)
		}
	}
}

func TestSummariesInSeveralColumns(t *testing.T) {
	for text, want := range map[string]string{
		"g,y\nE,3\nW,4\nNULL,7":                                  "row 3 (line 4): the row has no label",
		"g,y,mean\n,90,2.4\nE,30,2\nW,60,2.6":                    "row 1 (line 2): the row has no label",
		"g,y\nE,30\n,5\n,95\nW,60":                               "row 3 (line 4): the row has no label",
		"year,y\n2023,30\n,135\n2024,60\n2025,45":                "row 2 (line 3): the row has no label",
		"g,h,y\nE,a,10\nE,b,20\nE,,30\n,,35\nW,a,5\nW,,5":        "row 4 (line 5): the row has no label",
		"g,h,y\nE,a,1.5\nE,b,2\nE,,1.7\n,,2.6\nW,a,5\nW,,5":      "row 4 (line 5): the row has no label",
		"g,h,y\nE,a,1.5\nE,b,2\nW,a,5\nW,b,4\nAll,,2.6":          `the row "All"`,
		"g,h,y\nN,a,1\nN,b,2\nN,Total,3\nS,a,5\nS,Total,5":       `the row "Total"`,
		"g,x,rate,y\na,2020,1.5,10\nb,2021,2,30\nTotal,0,1.9,40": `the row "Total"`,
		"g,y\na,1\n,2\nc,3":                                      "",
		"x,y\n1,1\n2,2\n,3":                                      "",
		"id,g,y\n1,Good,4\n2,Poor,2\n3,Average,3":                "",
	} {
		t.Run(text, func(t *testing.T) {
			_, err := numbers(t, text, "y")
			if want != "" {
				wantRefusal(t, err, fault.Invalid, want)
			} else if err != nil {
				t.Error(err)
			}
		})
	}
}

func TestNewNumbersAreHeldToTheOld(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"y\n10.24%\n12%", "y\n10%", "[0.1]"},
		{"y\n10.24%\n12%", "y\n0.1", "[0.1]"},
		{"y\n10.24%\n12%", "y\n0.1\n0.2\n10.5", "the fit was to percentages"},
		{"y\n10\n12", "y\n10%", "the fit was to plain numbers"},
		{"y\n$10\n$12", "y\n11", "[11]"},
		{"y\n$10\n$12", "y\n¥11", `the fit was to amounts in "$"`},
		{"y\n1.25\n12", "y\n1.125\n15", "[1.125 15]"},
		{`{"y": [12, 7, 1.25]}`, "y\n1.125\n15", "[1.125 15]"},
		{"y\n$3.4590", "y\n$3.599", "[3.599]"},
		{"y\n987\n1050", "y\n1.050\n987", "is ambiguous"},
		{"y\n987,5\n12", "y\n1.234", "is ambiguous"},
		{"y\n987.5\n12", "x;y\n0,5;1.234", "[1234]"},
		{"y\n13/01/2025", "y\n01/07/2025\n07/13/2025", "the fitted dates differ"},
		{"y\n13/01/2025", "y\n01/13/2025\n01/14/2025", "[20101 20102]"},
		{"y\nJan-25\nFeb-25", "y\nApr-25", "[20179]"},
	} {
		old, _ := column(t, c.old, "y")
		if _, err := old.Numbers(); err != nil {
			t.Fatal(err)
		}
		fresh, _ := column(t, c.new, "y")
		values, err := fresh.InStyle(old.Style()).Numbers()
		if got := fmt.Sprint(values, err); !strings.Contains(got, c.want) {
			t.Errorf("%q after %q: %s; want %s", c.new, c.old, got, c.want)
		}
	}
}

func TestLabelsThatLookLikeAmountsOrDates(t *testing.T) {
	for cells, want := range map[string]Contents{
		"10%|20%|control": HoldsLabels,
		strings.Repeat("10%|20%|30%|", 100) + strings.Repeat("control|", 99) + "control": HoldsLabels,
		"(1)|(2)|(3)":                               HoldsLabels,
		"2010-11|2011-12|2012-13":                   HoldsLabels,
		strings.Repeat("2010-11|", 300) + "2011-12": HoldsLabels,
		"2010-11|2010-12|2011-01":                   HoldsDates,
		strings.Repeat("12.2024|", 300) + "01.2025": HoldsDates,
		"$5|TBD|$7":                                 HoldsNumbers,
		strings.Repeat("$5|$7|", 20) + "ask":        HoldsNumbers,
	} {
		c, err := column(t, sheetOf(",", "a", strings.Split(cells, "|")...), "y")
		if err != nil || c.Holds() != want {
			t.Errorf("%.40s: %v; want %s", cells, err, want)
		}
	}
}
