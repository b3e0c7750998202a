package browser

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const (
	token     = "a-secret-of-the-test"
	converged = "The fit converged"
)

var (
	editor    = visible(`[aria-label="Model"]`, "")
	questions = visible(`[aria-label="Questions"]`, "")
	newRows   = visible(`[aria-label="New rows to predict"]`, "")
	tableBox  = visible(".data textarea", "")
)

// seeModel waits for the editor to hold just that, and not as the draft before.
func (p *page) seeModel(text string) {
	p.t.Helper()
	p.await(editor + "?.value === " + literal(text) + " && !" + editor + `.closest(".stale")`)
}

// fit presses the button, and waits for the verdict on the fields as they are.
func (p *page) fit() {
	p.t.Helper()
	p.click("button.primary", "Fit")
	p.see(current(".verdict"), converged)
}

// current selects only what is not greyed.
func current(selector string) string { return selector + ":not(.stale, .stale *)" }

func openFitted(t *testing.T) *page {
	t.Helper()
	p := open(t, "/")
	p.see(".verdict", converged)
	return p
}

func TestATypoIsMarkedAsItIsTyped(t *testing.T) {
	p := openFitted(t)
	p.retype(editor, "y ~ Normal(𝜇, 2)\n𝜇 ~ Normol(0, 10)") // 𝜇 is one character, but two units of a string
	if marked := p.see(".editor mark", "Normol"); marked != "Normol" {
		t.Errorf("marked %q", marked)
	}
	p.see(".outdated", "Fit again")
	p.look("typo")

	p.click(".messages button", `did you mean "Normal"`)
	p.do(chromedp.KeyEvent("Normal")) // over the word, which the click has selected
	p.see(".notes", "Outcomes")
	p.await("!" + visible(".editor mark", ""))
}

// line is 40 rows about y = 3 + 2x, whose errors sum to 0 and are orthogonal to x. Least squares find a slope of 2.
func line(header, separator, decimalMark string) string {
	text := header + "\r\n"
	for x := range 40 {
		y := fmt.Sprint(3 + 2*float64(x) + []float64{0.25, -0.25, -0.25, 0.25}[x%4])
		text += fmt.Sprint(100+x, separator, strings.Replace(y, ".", decimalMark, 1), "\r\n")
	}
	return text
}

func (p *page) fitTheLine(predictor string) {
	p.t.Helper()
	p.see(".data", "40 rows, 2 columns")
	p.see(".preview tbody", "3.25")
	p.see(current(".expansion"), "b_")
	p.fit()
	p.seePlot("Fitted curve " + predictor)
	if slope := evaluate[float64](p, "+"+visible(".parameters tbody tr:nth-child(2)", "b_")+".cells[1].textContent"); slope < 1.999 || slope > 2.001 {
		p.t.Errorf("the slope is %v", slope)
	}
	p.requireReproduced()
}

func TestAnUploadedTableBecomesAPlottedRegression(t *testing.T) {
	p := openFitted(t)
	p.upload("my data; v2.csv", "\ufeff"+line("Rainfall (mm);crop yield", ";", ","))
	p.see("h2", "Your own data")
	p.fitTheLine("Rainfall (mm)")
	p.look("upload")

	p.click("button", "Download the draws")
	if draws := p.take("draws.csv"); !strings.HasPrefix(draws, ".chain,.iteration,.draw,b_Intercept,b_Rainfall_mm,sigma\n") || strings.Count(draws, "\n") != 4001 {
		t.Errorf("%.300s", draws)
	}
	p.click("button", "Download the portable fit")
	p.eventually("the fit", func() bool { return strings.Contains(p.shell("ls"), "fit.json\n") })
	got := p.shell("curl " + p.server.URL + `/v1/models/predict -H 'Accept: text/plain' -F fit=@fit.json --form-string 'data={"Rainfall (mm)": [110.25]}'`)
	if !strings.Contains(got, " 23.50") && !strings.Contains(got, " 23.49") {
		t.Errorf("the downloaded fit predicts\n%s", got)
	}

	p.upload("ragged.csv", "x,y\n1,2\n3\n")
	p.see(".preview .error", "line 3")
	p.await("!" + visible(".verdict", ""))
	p.click("summary", "Paste or edit")
	p.click(".data textarea", "")
	p.do(chromedp.KeyEvent(kb.End, chromedp.KeyModifiers(chromedp.ModifierCtrl)), chromedp.KeyEvent(kb.Backspace+",5"))
	p.see(".data", "2 rows, 2 columns") // mended in place
}

// Both steps happen in one turn of the page's event loop, before any call has come back.
func TestFitWaitsForWhatWasJustChosen(t *testing.T) {
	p := open(t, "/#own")
	fit := visible("button.primary", "Fit") + ".click(), true"
	evaluate[bool](p, `(clipboardData => (clipboardData.setData("text/plain", `+literal(line("u,v", ",", "."))+`),
		document.body.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true}))))(new DataTransfer()), `+fit)
	p.see(".summary", "b_u")
	evaluate[bool](p, "Object.assign("+fieldOf("Predict")+`, {selectedIndex: 0}).dispatchEvent(new Event("change", {bubbles: true})), `+fit)
	p.see(".summary", "b_v")
	p.await("!" + visible(".outdated, .error", ""))
}

func TestASeriesIsTheFirstPlotOfRowsInOrder(t *testing.T) {
	p := open(t, "/#own")
	p.upload("line.csv", line("u,v", ",", "."))
	p.see(".expansion", "b_")
	p.retype(editor, "v[u] ~ Normal(a + v[u-1], 1); a ~ Normal(0, 5)")
	p.click("button.primary", "Fit")
	p.seePlot("Series")
	p.click("label", "Intervals")
	p.seePlot("Intervals")
}

func TestAFitOfNoDataSaysSo(t *testing.T) {
	p := open(t, "/#own")
	p.retype(editor, "y ~ Normal(m, 1); m ~ Normal(0, 1) +")
	p.click("button.primary", "Fit")
	p.see(".messages .error", "line 1")
	p.retype(editor, "y ~ Normal(m, 1); m ~ Normal(0, 1)")
	p.await("!" + visible(".error", ""))
	p.click("button.primary", "Fit")
	p.see(".verdict", "only the priors")
}

func TestATableMayBeDroppedOrPasted(t *testing.T) {
	p := open(t, "/#asthma")
	p.seePlot("gamma")
	p.drop("dropped.csv", line("dose,response", ",", "."))
	p.see("h2", "Your own data")
	p.fitTheLine("dose")

	// Cells from a spreadsheet have tabs between them, which the command must carry.
	p.paste(line("age\theight", "\t", "."))
	p.seeModel("height ~ age")
	p.fitTheLine("age")
}

func TestAnEditedModelIsNotReplacedUnasked(t *testing.T) {
	p := openFitted(t)
	p.retype(editor, "y ~ Normal(m, 1); m ~ Normal(0, 7)")
	p.upload("other.csv", line("u,v", ",", "."))
	p.see(".messages .error", `"y"`)
	p.click("nav a", "Asthma")
	p.click("nav a", "Linear")
	p.await(editor + `?.value.includes("Normal(0, 7)")`)
	p.click("button", "Replace my model")
	p.seeModel("v ~ u")
	p.click("button", "Undo")
	p.await(editor + `.value.includes("Normal(0, 7)")`)
	p.click("button", "Start again")
	p.see(".data", "The example: 100 rows")
}

func (p *page) askForALongFit() {
	p.t.Helper()
	p.retype(editor, "y ~ StudentT(4, a + b * x + Phi(b * x) + Phi(a * x), s); a ~ Normal(0, 9); b ~ Normal(0, 9); s ~ Exponential(1)")
	p.click("summary", "Settings")
	p.retype(fieldOf("chains"), "64")
	p.retype(fieldOf("draws"), "20000")
	p.click("button.primary", "Fit")
}

func TestCancellingAFitStopsTheServer(t *testing.T) {
	p := openFitted(t)
	p.askForALongFit()
	p.await(visible("progress", "") + "?.value > 0")
	p.look("progress")
	p.click("button", "Cancel")
	p.see(".messages", "Cancelled")
	p.eventually("the server to stop", func() bool {
		return strings.Contains(p.shell("curl "+p.server.URL+"/metrics"), `bayesd_http_requests_total{route="/v1/models/fit",status="499"} 1`)
	})
	p.await("!" + visible("progress, .error", ""))
}

func TestHostileNamesStayText(t *testing.T) {
	const (
		markup  = "<img src=x onerror=alert(1)>"
		command = "'; touch ran; $(touch ran) `touch ran` \\ !! \x1b[201~\u202e%s"
	)
	p := openFitted(t)
	p.upload(`$(touch ran)'",;type=a.csv`, line(markup+"|"+command, "|", "."))
	p.see(".preview th", markup)
	p.fitTheLine(markup)
	p.look("hostile")
	if shown := p.see(".curl pre", "curl"); strings.ContainsAny(shown, "\x1b\u202e") {
		t.Errorf("a terminal would obey %q", shown)
	}
	if strings.Contains("\n"+p.shell("ls"), "\nran\n") || evaluate[bool](p, `document.querySelector("[onerror], img[src=x]") !== null`) {
		t.Error("a name was run, or read as markup")
	}
}

func TestATokenIsAskedForAndNeverShown(t *testing.T) {
	p := openBlank(t, laptop)
	p.link.needToken()
	p.visit("/")
	p.see(".token", "needs a bearer token")
	p.look("token")
	p.do(chromedp.KeyEvent("wrong" + kb.Enter))
	p.see(".token", "did not accept")
	p.do(chromedp.KeyEvent(token + kb.Enter))
	p.see(".verdict", converged)
	p.see(".data", "100 rows")
	p.requireReproduced()
	if evaluate[bool](p, "JSON.stringify([document.documentElement.outerHTML, sessionStorage, localStorage, document.cookie]).includes("+literal(token)+")") {
		t.Error("the page shows or keeps the token")
	}
}

func TestTheKeyboardIsEnough(t *testing.T) {
	p := open(t, "/#asthma")
	tabTo := func(element string) {
		t.Helper()
		p.await(element)
		for presses := 0; !evaluate[bool](p, "document.activeElement === "+element); presses++ {
			if p.do(chromedp.KeyEvent(kb.Tab)); presses > 40 {
				t.Fatalf("Tab never reaches %s", element)
			}
		}
	}
	tabTo(visible("nav a", "Eight schools"))
	p.do(chromedp.KeyEvent(kb.Enter))
	p.see(".verdict", converged)
	tabTo(editor)
	p.do(chromedp.KeyEvent(kb.End, chromedp.KeyModifiers(chromedp.ModifierCtrl)), chromedp.KeyEvent("twice = 2 * mu"),
		chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(chromedp.ModifierCtrl)))
	p.see(".summary", "twice")
	tabTo(fieldOf("Intervals"))
	p.do(chromedp.KeyEvent(kb.ArrowRight))
	p.seePlot("Traces")
	tabTo(visible("button", "Download the draws"))
	p.do(chromedp.KeyEvent(kb.Enter))
	if draws := p.take("draws.csv"); !strings.Contains(draws, "twice") {
		t.Errorf("%.300s", draws)
	}
}
