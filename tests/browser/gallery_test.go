package browser

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// requireReproduced holds the page's table and plot to what its commands give.
func (p *page) requireReproduced() {
	p.t.Helper()
	rows := evaluate[[][]string](p, "[..."+visible(":is(.parameters, .numbers) tbody", "")+".rows].map(row => [...row.cells].map(cell => cell.textContent))")
	text := p.curl("Table")
	for _, row := range rows {
		figures := strings.Fields(strings.Join(row[1:], " "))
		hasThemAll := func(line string) bool {
			return !slices.ContainsFunc(figures, func(figure string) bool { return !slices.Contains(strings.Fields(line), figure) })
		}
		if !slices.ContainsFunc(strings.Split(text, "\n"), hasThemAll) {
			p.t.Errorf("the page has %q, but its command gives\n%s", row, text)
		}
	}
	p.click("button", "Save the plot")
	shown := p.take("plot.svg")
	if p.curl("Plot"); p.take("plot.svg") != shown || !strings.Contains(shown, "<svg") {
		p.t.Errorf("the command draws another plot than %.300s", shown)
	}
}

func TestEveryExampleGivesAPictureThatCurlReproduces(t *testing.T) {
	for _, size := range []screen{laptop, phone} {
		p := openBlank(t, size)
		p.visit("/")
		p.seePlot("Fitted curve x") // with no click at all
		for _, example := range []struct {
			title, says string
			plots       [][2]string // each tab, and words of its picture's description
		}{
			{"Linear regression", "The fit converged", [][2]string{{"Fitted curve", "x"}, {"Intervals"}, {"Traces"}, {"Ranks"}, {"Predictive check"}}},
			{"Logistic regression", "odds_ratio", [][2]string{{"Fitted curve", "income"}}},
			{"Eight schools", "theta[H]", [][2]string{{"Intervals"}}},
			{"Mixture", "w[2]", [][2]string{{"Components"}}},
			{"Forecast", "2026-02-16", [][2]string{{"Series"}, {"Answers"}}},
			{"Asthma rate", "gamma with shape 6, rate 7", [][2]string{{"Posterior", "gamma"}, {"Future deaths", "negative binomial with size 6"}}},
			{"Waiting times", "gamma with shape 10, rate 81.5", [][2]string{{"Posterior", "gamma"}, {"The next wait", "lomax"}}},
			{"A/B test", "“new” is better", [][2]string{{"Posteriors", "converts"}}},
			{"Revenue test", "$2.01 against $1.50", [][2]string{{"Posteriors", "earns"}}},
			{"A proportion", "beta with alpha 9", [][2]string{{"Posterior", "beta"}, {"Future successes", "beta binomial"}}},
		} {
			p.click("nav a", example.title)
			p.see("main > section", example.says)
			for _, plot := range example.plots {
				if len(example.plots) > 1 {
					p.click(".tabs label", plot[0])
				}
				p.seePlot(cmp.Or(plot[1], plot[0]))
				p.requireReproduced()
				p.look(strings.NewReplacer(" ", "-", "/", "").Replace(strings.ToLower(example.title + " " + plot[0])))
			}
		}
	}
}

// Gamma(3, 5) and y deaths in an exposure of 2 give Gamma(3 + y, 7).
func TestThePosteriorFollowsItsFields(t *testing.T) {
	p := open(t, "/#asthma")
	p.retype(fieldOf("Deaths"), "11")
	p.seePlot("shape 14, rate 7")
	p.see(".summary tbody", "2.000")

	p.do(chromedp.KeyEvent(kb.Tab + kb.ArrowRight)) // its slider
	p.seePlot("shape 15, rate 7")

	p.retype(fieldOf("Deaths"), "1,5")
	p.see(".field .error", "whole number")
	p.await(fieldOf("Deaths") + `.ariaInvalid === "true" && ` + visible(".stale", "shape"))
	p.look("refused-field")

	p.retype(fieldOf("Deaths"), "4")
	p.retype(fieldOf("(shape)"), kb.Backspace)
	p.retype(fieldOf("(rate)"), kb.Backspace)
	p.seePlot("shape 4.5, rate 2") // Jeffreys' prior
	p.await("!" + visible(".stale, .error", ""))
}

func TestTheDarkSchemeHasADarkPage(t *testing.T) {
	p := openFitted(t)
	dark := emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}}}
	if _, err := chromedp.Call(p.chromium().ctx, emulation.SetEmulatedMedia, dark); err != nil {
		t.Fatal(err)
	}
	p.await(`getComputedStyle(document.body).backgroundColor.match(/\d+/g).every(level => level < 64)`)
	p.look("dark")
}

func TestTheReferenceCallsItsOwnServer(t *testing.T) {
	p := open(t, "/docs/")
	p.click(".opblock-summary-control", "/v1/posterior/poisson")
	p.click("button", "Execute")
	if got := p.see(".live-responses-table pre", "posterior"); !strings.Contains(got, `"shape": 6`) {
		t.Errorf("%.300s", got)
	}
	p.look("reference")
	p.click("a", "The workbench")
	p.see(".verdict", converged)
}

func TestTheReferenceFitsAFormWithItsOtherFieldsBlank(t *testing.T) {
	p := open(t, "/docs/")
	p.click(".opblock-summary-control", "/v1/models/fit")
	p.await(visible(".body-param-content-type select", "multipart"))
	p.do(chromedp.SendKeys(chromedp.CSS(".body-param-content-type select"), "m"))
	p.await(visible(`[data-property-name="derive"] input`, ""))
	p.require(`![...document.querySelectorAll("input, textarea")].some(field => field.value === "string")`)
	p.look("reference-form")
	p.retype(visible(`[data-property-name="model"] input`, ""), "y ~ Poisson(rate); rate ~ Gamma(3, 5)")
	p.do(chromedp.SetUploadFiles(chromedp.CSS(`[data-property-name="data"] input[type=file]`), []string{p.save("counts.csv", "y\n2\n")}))
	p.eventually("a fit", func() bool {
		p.click("button", "Execute") // the fields take a moment to reach the request
		return evaluate[bool](p, `document.querySelector(".live-responses-table")?.textContent.includes('"method": "exact"') ?? false`)
	})
}
