package browser

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"
)

// shops has sales that fall by 2 for each unit of price, about a level for each store.
func shops(stores, rowsEach int) string {
	rng, text := rand.New(rand.NewPCG(1, 2)), "store,price,sales\n"
	for store := range stores {
		level := 80 + 8*rng.NormFloat64()
		for range rowsEach {
			price := 5 + rng.IntN(12)
			text += fmt.Sprintf("Store %d,%d,%.1f\n", store+1, price, level-2*float64(price)+3*rng.NormFloat64())
		}
	}
	return text
}

func workbook(t *testing.T, csv string) string {
	t.Helper()
	book := excelize.NewFile()
	for row, text := range strings.Split(strings.TrimSpace(csv), "\n") {
		for column, cell := range strings.Split(text, ",") {
			if err := book.SetCellDefault("Sheet1", fmt.Sprintf("%c%d", 'A'+column, row+1), cell); err != nil {
				t.Fatal(err)
			}
		}
	}
	contents, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return contents.String()
}

func TestEveryFormatMayBeDropped(t *testing.T) {
	p := open(t, "/")
	var columnar, zipped bytes.Buffer
	type row struct{ Dose, Gain float64 }
	p.must(parquet.Write(&columnar, []row{{1, 2}, {2, 5}, {4, 9}}))
	zipper := gzip.NewWriter(&zipped)
	_, err := zipper.Write([]byte(line("u,v", ",", ".")))
	p.must(err)
	p.must(zipper.Close())
	for _, file := range []struct{ name, contents, formula string }{
		{"shops.xlsx", workbook(t, shops(3, 8)), "sales ~ price + store"},
		{"trial.parquet", columnar.String(), "Gain ~ Dose"},
		{"line.csv.gz", zipped.String(), "v ~ u"},
		{"rows.jsonl", `{"a": 1, "b": 2}` + "\n" + `{"a": 3, "b": 7}`, "b ~ a"},
	} {
		p.drop(file.name, file.contents)
		p.see(".data", file.name+": ")
		p.seeModel(file.formula)
	}

	p.drop("old.csv", "\xe2ge,gr\xf6\xdfe\n1,2\n3,7\n")
	p.click("button", "Windows-1252")
	p.seeModel("größe ~ âge")
}

func TestTheChooserWritesAFormulaAndItsExpansion(t *testing.T) {
	p := openOwn(t, shops(4, 8))
	p.seeModel("sales ~ price + store")
	p.click(`[aria-label="store as groups"]`, "")
	p.choose("which is", "a positive amount")
	p.seeModel("sales ~ price + (1 | store), family = lognormal")
	p.see(current(".expansion"), "r_store_Intercept[store] ~ Normal(0, sd_store_Intercept)")

	p.choose("Predict", "store")
	p.seeModel("store ~ price + sales, family = categorical")
	p.choose("which is", "yes or no")
	p.choose("The event is", "Store 2")
	p.seeModel(`store == "Store 2" ~ price + sales, family = bernoulli`)

	p.click("button", "Edit it in this form")
	p.await(editor + `.value.includes("~ Bernoulli(mu)")`)
	p.fit()
}

func TestAResultIsPredictedFromHoursStudied(t *testing.T) {
	table := "hours,result\n"
	for i := range 40 {
		table += fmt.Sprintf("%.1f,%s\n", float64(i)/4, map[bool]string{true: "yes", false: "no"}[i+9*(i%3) > 28])
	}
	p := openOwn(t, table)
	p.seeModel(`result == "yes" ~ hours, family = bernoulli`)
	p.choose("The event is", "no")
	p.fit()
	p.seePlot("hours")
	p.look("binary")
	p.click("button", "Save the plot")
	if plot := p.take("plot.svg"); !strings.Contains(plot, ">result = no<") {
		t.Errorf("the axis does not name the column in %.300s", plot)
	}
}

func TestADateGivesATrendAndAForecast(t *testing.T) {
	table, start := "month,orders\n", time.Date(2023, time.January, 1, 0, 0, 0, 0, time.UTC)
	for i := range 24 {
		table += fmt.Sprintln(start.AddDate(0, i, 0).Format("Jan 2006")+",", 100+10*i+[]int{6, -6, -6, 6}[i%4])
	}
	p := openOwn(t, table)
	p.seeModel("orders ~ month")
	p.retype(fieldOf("Forecast"), "3")
	p.retype(questions, "quarter = sum(orders)")
	p.fit()
	p.see(".predictions tr:last-child", "2025-03-01")
	if total := evaluate[float64](p, "+"+visible(".answers td", "")+".textContent"); total < 1040 || total > 1060 { // 340 + 350 + 360
		t.Errorf("the next quarter has %v", total)
	}
	p.requireReproduced()
	p.look("trend")
	if p.curl("Plot"); !strings.Contains(p.take("plot.svg"), "it is a forecast") {
		t.Error("the curve stops at the data")
	}

	p.retype(editor, "orders ~ month, family = student")
	p.fit()
	p.see(".answers h3", "over the new rows")
	p.see(".predictions tr:last-child", "2025-03-01")

	p.retype(editor, "orders ~ Normal(m, 70); m ~ Normal(200, 99)") // which has no use for the dates
	p.fit()
	p.require("!" + visible(".predictions", ""))
}

func TestPredictionsSayWhatTheirRowsShare(t *testing.T) {
	p := openOwn(t, shops(3, 8))
	p.click("summary", "New rows")
	p.retype(newRows, "store,price\nStore 2,9\n\"Store 2\",11")
	p.fit()
	p.see(".predictions h3", "of sales, where store = Store 2")
	p.see(".predictions tr:last-child th", "11")
}

func TestASlipInAQuestionIsMarkedThere(t *testing.T) {
	p := openFitted(t)
	p.retype(questions, "typical = mean(muu)")
	p.click("button.primary", "Fit")
	p.see(".questions mark", "muu")
	p.click(".messages button", "Questions: line 1")
	p.press("mu")
	p.fit()
	p.see(".answers", "typical")
}

func TestManyGroupsDoNotHideWhatTheyShare(t *testing.T) {
	p := openOwn(t, shops(60, 5))
	p.seeModel("sales ~ price + (1 | store)")
	p.fit()
	names := evaluate[[]string](p, `[...document.querySelectorAll(".parameters tbody th")].map(cell => cell.textContent)`)
	if got := strings.Join(names[:6], " "); got != "b_Intercept b_price sd_store_Intercept sigma r_store_Intercept[Store 1] r_store_Intercept[Store 2]" {
		t.Errorf("the table starts with %s", got)
	}
	p.look("groups")
	p.click("button", "Save the plot")
	if plot := p.take("plot.svg"); !strings.Contains(plot, "a typical store") || strings.Contains(plot, "holds") {
		t.Error("the curve is of one store")
	}
	p.click("label", "Intervals")
	p.click("button", "Save the plot")
	for _, shown := range []string{p.take("plot.svg"), p.curl("Table")} {
		if strings.Index(shown, "[Store 2]") > strings.Index(shown, "[Store 10]") {
			t.Errorf("Store 10 comes before Store 2 in %.300s", shown)
		}
	}
	if reply := p.curl("JSON"); strings.Index(reply, "[Store 2]") < strings.Index(reply, "[Store 10]") {
		t.Error("the order of the JSON has changed")
	}
}

// planned lacks a price on its second day, and has the prices but not the sales of its last two.
func planned() string {
	text := "day,store,price,sales\n"
	for i := range 28 {
		cells := []string{fmt.Sprintf("2025-03-%02d", 1+i/2), []string{"North", "South"}[i%2], fmt.Sprint(5 + i%5), fmt.Sprint(50 + i + i*i*i%11)}
		if i == 2 {
			cells[2] = ""
		}
		if i >= 24 {
			cells[3] = ""
		}
		text += strings.Join(cells, ",") + "\n"
	}
	return text
}

func TestRowsThatAwaitTheirOutcomeAreTheForecast(t *testing.T) {
	p := openOwn(t, planned())
	p.fit()
	p.require(visible(".predictions h3", "") + `.textContent === "Predictions of sales"`)
	names := evaluate[[]string](p, `[...document.querySelectorAll(".predictions tr > :first-child")].map(cell => cell.textContent)`)
	if got := strings.Join(names, "; "); got != "day, price, store; 2025-03-13, 9, North; 2025-03-13, 5, South; 2025-03-14, 6, North; 2025-03-14, 7, South" {
		t.Errorf("the rows are %s", got)
	}
	p.look("planned")
}

func TestTheStepsOfAForecastAreNeverIgnored(t *testing.T) {
	const mine = "day,price,store\n2025-06-01,9,North"
	p := openOwn(t, planned())
	p.retype(newRows, mine)
	p.retype(fieldOf("Forecast"), "3")
	p.await(newRows + `.value.includes("2025-03-15")`)
	p.click("button", "Undo")
	p.await(newRows + ".value === " + literal(mine))
}

func TestASlipInTheStepsGoesWithTheirDate(t *testing.T) {
	p := openOwn(t, planned())
	p.retype(fieldOf("Forecast"), "x")
	p.see(".messages .error", "Forecast")
	p.click(".choices label", "day")
	p.see(current(".expansion"), "b_price")
}

// The page sorts its table itself, since JSON keeps the order of the data, so this holds its rule to the server's.
func TestThePageAndItsPlotPutQuantitiesInOneOrder(t *testing.T) {
	table := "g,n,y\n"
	for i := range 42 {
		table += fmt.Sprintf("%s,%d,%d\n", []string{"a10", "a2", "B 1.5", "B 1.25", "B", "3x", "20x"}[i%7], []int{-2, -1, 10}[i%3], i*i%11)
	}
	p := openOwn(t, table)
	p.retype(editor, "y ~ Normal(a[g] + c[n] + m, 3); a[g] ~ Normal(0, 1); c[n] ~ Normal(0, 1); m ~ Normal(0, 9)")
	p.fit()
	names := evaluate[[]string](p, `[...document.querySelectorAll(".parameters tbody th")].map(cell => cell.textContent)`)
	if got := strings.Join(names, " "); got != "c[-2] c[-1] c[10] m a[3x] a[20x] a[B] a[B 1.25] a[B 1.5] a[a2] a[a10]" {
		t.Errorf("the page has %s", got)
	}
	p.click("label", "Intervals")
	p.seePlot("Intervals")
	p.click("button", "Save the plot")
	rest := p.take("plot.svg")
	for _, name := range names {
		var found bool
		if _, rest, found = strings.Cut(rest, ">"+name+" <"); !found {
			t.Fatalf("the plot has %s in another place", name)
		}
	}
}
