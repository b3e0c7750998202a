package integration

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

// meanOf is a model whose m has the mean of an expression of data for its own.
func meanOf(expression string) string { return "v = " + expression + "; v ~ Normal(m, 1); m ~ Flat()" }

const diary = `{"day":["2025-01-05T23:30:00-05:00","2025-03-03T01:00:00+02:00"],"plain":[20250105,20250303],"said":["Yes","no"],
	"price":["$5","$7"],"start":"2025-01-01","vague":["01/02/2025","03/02/2025"],"midnight":["5 Jan 2025","3 Mar 2025"]}`

// In UTC the days are 04:30 on Monday, January 6, and 23:00 on Sunday, March 2.
func TestDatesAndAmountsInModels(t *testing.T) {
	s := start(t)
	for expression, want := range map[string]float64{
		`day - "2025-01-01"`: (5 + 4.5/24 + 60 + 23.0/24) / 2, `day - start`: (5 + 4.5/24 + 60 + 23.0/24) / 2,
		`day >= "2025-01-06"`: 1, `day < "2025-01-06T04:00:00Z"`: 0, `midnight == "2025-03-03"`: 0.5, `vague == "01/02/2025"`: 0.5,
		"year(day)": 2025, "month(day)": 2, "weekday(day)": (7 + 1) / 2.0, "hour(day)": (23 + 1) / 2.0, "weekday(midnight + 1)": 1.5,
		"said == 1": 0.5, `said == "Yes"`: 0.5, "price == 7": 0.5, "price > 4": 1,
	} {
		got := s.answer(modelFitPath, modelRequest(t, meanOf(expression), diary, `"draws":2`))
		if mean := decodeAt[float64](t, got, "/summary/m/mean"); !(math.Abs(mean-want) < 1e-9) {
			t.Errorf("%s: %v; want %v", expression, mean, want)
		}
	}
	for expression, says := range map[string]string{
		"day - 2025-01-01": "in quotes", "day >= 2025": "a plain number", `plain - "2025-01-01"`: "holds plain numbers",
		"month(plain)": "holds plain numbers", `day == "2025-01-06"`: "never exactly", `day > "01/02/2025"`: "a date is written",
		`vague - "2025-01-01"`: "day or the month first", `vague == "2025-02-01"`: "day or the month first",
	} {
		if got := s.post(modelFitPath, modelRequest(t, meanOf(expression), diary, `"draws":2`)); got.status != 422 || !got.mentions(says) {
			t.Errorf("%s: want %q, got %.300s", expression, says, got.body)
		}
	}
}

func TestNewRowsAreReadAsTheFittedOnesWere(t *testing.T) {
	s := start(t)
	const dated = `y ~ Normal(b * (day - "2025-01-01"), 0.01); b ~ Normal(0, 10)`
	const sloped = "y ~ Normal(b * x, 0.01); b ~ Normal(0, 100)"
	const coded = "y ~ Normal(a[version], 0.01); a ~ Normal(0, 20)"
	for _, c := range []struct {
		model, data, rows string
		want              float64
		says              string
	}{
		{dated, "day,y\n13/01/2025,12\n21/01/2025,20", "day\n01/02/2025", 31, ""},
		{dated, "day,y\n13/01/2025,12\n21/01/2025,20", "day\n20250201", 0, "the fit was to dates"},
		{"y ~ Normal(b * x, 0.01); b ~ Normal(0, 10)", "x,y\n1,1\n2,2", "x\n2025-02-01", 0, "the fit was to plain numbers"},
		{sloped, "x,y\n10%,1\n20%,2", "x\n10", 0, "the fit was to percentages"},
		{sloped, "x,y\n10%,1\n20%,2", "x\n0.3", 3, ""},
		{sloped, "x,y\n10,1\n20,2", "x\n10%", 0, "the fit was to plain numbers"},
		{sloped, "x,y\n$10,1\n$20,2", "x\n¥10", 0, "convert it"},
		{sloped, "x,y\n1.25,1.25\n2.5,2.5", "x\n1.125\n15", 1.125, ""},
		{sloped, "x,y\n987,1\n1974,2", "x\n1.050\n987", 0, "is ambiguous"},
		{coded, "version,y\n1.1,1\n1.10,10", "version\n1.10", 10, ""},
		{coded, "version,y\n1.2,1\n1.10,10", "version\n1.20", 0, "has not seen"},
		{`y ~ Normal(a * (version == "1.1"), 0.01); a ~ Normal(0, 20)`, "version,y\n1.1,5\n1.10,0", "version\n1.10", 0, ""},
	} {
		body, contentType := formOf(t, "model", c.model, "data", c.data, "include", "fit", "draws", "100")
		stored := encode(t, s.postAs(modelFitPath, body, contentType).at("/fit"))
		body, contentType = formOf(t, "fit", stored, "data", c.rows)
		got := s.postAs("/v1/models/predict", body, contentType)
		if c.says != "" && !got.mentions(c.says) || c.says == "" && !(math.Abs(decodeAt[float64](t, got, "/predictions/0/y/mean")-c.want) < 0.1) {
			t.Errorf("%q after %q: %.300s", c.rows, c.data, got.body)
		}
	}
}

func TestADraftFitsATrendAndItsCurveHasDates(t *testing.T) {
	data := "day,price,sales\n"
	for week := range 40 {
		data += fmt.Sprintf("%02d-%s-2025,\"$1,%03d.50\",%d\n", 1+week%4*7, strings.Fields("Jan Feb Mar Apr May Jun Jul Aug Sep Oct")[week/4], week*37%900, 100+2*week+week%3)
	}
	s := start(t)
	body, contentType := formOf(t, "data", data, "outcome", "sales", "predictors", "day,price")
	model := decodeAt[string](t, s.postAs("/v1/models/draft", body, contentType), "/model")
	requireText(t, model, "b_day * day")
	body, contentType = formOf(t, "data", data, "model", model, "predictor", "day")
	requireText(t, wordsOf(t, s.post(modelFitPath, body, "Content-Type", contentType, "Accept", svg)), "2025-05", "price = 1")
	got := s.answer("/v1/models/draft", `{"data":{"y":[1,2,4],"day":[20250130,20250131,20250201]},"outcome":"y","predictors":["day"]}`)
	if got.at("/warnings/0/code") != "looks_like_dates" {
		t.Errorf("%s", got.body)
	}
}

func TestADraftTakesDosesSeasonsAndNumberedGroupsForLabels(t *testing.T) {
	s := start(t)
	for _, labels := range [][]string{{"10%", "20%", "control"}, {"2010-11", "2011-12", "2012-13"}, {"(1)", "(2)", "(3)"}} {
		data := "g,y\n"
		for row := range 12 {
			data += fmt.Sprintf("%s,%d\n", labels[row%3], row*row%7)
		}
		body, contentType := formOf(t, "data", data, "outcome", "y", "predictors", "g")
		requireText(t, decodeAt[string](t, s.postAs("/v1/models/draft", body, contentType), "/model"), `contrast(g, "`+labels[0]+`")`)
	}
}

func TestAStrayRatingIsRefused(t *testing.T) {
	const model = "y ~ OrderedLogit(0, cut); cut ~ Normal(0, 1.5)"
	s := start(t)
	for ratings, status := range map[string]int{
		"1,2,3,4,5,99": 422, strings.Repeat("1,2,3,4,5,", 8) + "9": 422, "1,2,3,7": 200, strings.Repeat("1,2,3,4,5,", 8) + "7": 200,
	} {
		if got := s.post(modelCheckPath, `{"model":"`+model+`","data":{"y":[`+ratings+`]}}`); got.status != status {
			t.Errorf("%s: %.300s", ratings, got.body)
		}
	}
}
