package browser

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

func TestTheHeadlineOfAContestSaysByHowMuch(t *testing.T) {
	p := openContest(t)
	p.see(".headline", "“new” converts 6.3% against 5.0%: about 27% more (95% interval: 0.5% more to 60% more)")
	p.see(".headline", "0.57 sales per 10,000 visitors")

	p.retype(newSales, "128")
	p.see(current(".headline"), "too early to tell")

	p.retype(newSales, "120")
	p.retype(newVisitors, "2,400")
	if words := p.see(current(".headline"), "Neither is ahead"); strings.Contains(words, "best") || strings.Contains(words, "better") {
		t.Errorf("of equal arms it says %s", words)
	}
}

func TestFieldsAreRefusedInTheirOwnWords(t *testing.T) {
	p := open(t, "/")
	for _, slip := range []struct{ view, label, typed, says string }{
		{"A/B test", "Sales", "many", "“many” is not a number."},
		{"A/B test", "Sales", "-3", "This cannot be negative."},
		{"A/B test", "Sales", "2500", "Sales cannot be more than visitors."},
		{"A/B test", "Visitors", kb.Backspace, "Enter a number."},
		{"A/B test", "(alpha)", kb.Backspace, "Fill in both fields, or leave both empty."},
		{"Revenue test", "Average order", "1,250", "Write 1250 or 1.25, whichever you mean."},
		{"Revenue test", "Standard deviation", "900", "So few orders of this average cannot vary so much."},
		{"Waiting times", "Waits", "4,5 7", "Put spaces between the numbers, and write decimals with a point."},
		{"Asthma rate", "Exposure", "0", "A count of 3 needs an exposure above 0."},
	} {
		p.click("nav a", slip.view)
		p.retype(fieldOf(slip.label), slip.typed)
		p.await(fieldOf(slip.label) + `.closest(".field").querySelector(".error")?.textContent === ` + literal(slip.says))
		p.requireNoAnswer()
		p.click("button", "Reset the fields")
		p.see(current(".headline"), "about")
	}
	p.retype(fieldOf("Exposure"), "2,5")
	p.seePlot("rate 7.5")
}
