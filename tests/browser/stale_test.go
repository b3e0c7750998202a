package browser

import (
	"net/http"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"bayesd/internal/handlers"
)

// An answer on show always matches the fields.

var (
	newSales    = visible("fieldset", "The new page") + `?.querySelector("input")`
	newVisitors = visible("fieldset", "The new page") + `?.querySelectorAll("label input")[1]`
)

func openContest(t *testing.T) *page {
	t.Helper()
	p := open(t, "/#ab")
	p.see(current(".headline"), "“new” is better")
	return p
}

func (p *page) requireNoAnswer() {
	p.t.Helper()
	p.require("!" + visible(current(":is(.headline, .plot, .summary, .curl)"), ""))
}

func TestOverASlowLinkTheOldAnswerIsGreyedAtOnce(t *testing.T) {
	p := openContest(t)
	release := p.link.hold("/v1/")
	p.retype(newSales, "60")
	p.requireNoAnswer()
	p.see(".working", "Waiting for the server")
	p.look("slow")
	release()
	p.see(current(".headline"), "“old” is better")
	p.require("!" + visible(".working", ""))
}

func TestAnEditReplacesARequestThatHangs(t *testing.T) {
	p := openContest(t)
	p.link.hold("/v1/")
	p.retype(newSales, "6")
	p.awaitHeld(true)
	p.link.mend()
	p.press("0")
	p.see(current(".headline"), "2.6% against 5.0%")
	p.awaitHeld(false)
}

func TestAnEditOfAModelReplacesACheckThatHangs(t *testing.T) {
	p := openFitted(t)
	p.link.hold("/v1/models/check")
	p.retype(editor, "y ~ x")
	p.awaitHeld(true)
	p.require("!" + visible(current(":is(.notes, .verdict)"), ""))
	p.fit()
	p.link.mend()
	p.retype(editor, "y ~ xx")
	p.see(".messages .error", `"xx"`)
	p.awaitHeld(false)
}

func TestACutIsRetriedUnasked(t *testing.T) {
	p := openContest(t)
	p.link.cut("/v1/")
	p.retype(newSales, "60")
	p.see(".error", "No answer came")
	p.requireNoAnswer()
	p.look("cut")
	p.link.mend()
	p.see(current(".headline"), "“old” is better")
	p.require("!" + visible(".error", ""))
}

func TestWhatHasFailedCanBeTriedAgain(t *testing.T) {
	p := openBlank(t, laptop)
	for _, prefix := range []string{"/static/examples/", "/v1/"} {
		p.link.fail(prefix, http.StatusBadGateway)
		p.visit("/?" + prefix)
		p.see(".messages .error", "answered 502")
		p.link.mend()
		p.click(".messages button", "Try again")
		p.see(current(".verdict"), converged)
		p.see(".data", "100 rows")
	}
	p.link.cut("/v1/")
	p.click("button", "Download the draws")
	p.see(".results .error", "No answer came")
	p.link.mend()
	p.click(".results button", "Try again")
	p.take("draws.csv")
}

func TestEmptyDataAreNotAnsweredWithThePrior(t *testing.T) {
	p := open(t, "/#waiting")
	p.seePlot("gamma")
	p.retype(fieldOf("Waits"), kb.Backspace)
	p.see(".field .error", "Enter at least one number")
	p.requireNoAnswer()
}

func TestATokenNeededMidwayLeavesTheNumberWhole(t *testing.T) {
	p := openContest(t)
	p.link.needToken()
	p.retype(newSales, "1")
	p.see(".token", "needs a bearer token")
	p.press("00")
	p.require(newSales + `.value === "100" && ` + fieldOf("Token") + `.value === ""`)
	p.requireNoAnswer()
	p.look("token-midway")
	p.click(".token input", "")
	p.press(token + kb.Enter)
	p.see(current(".headline"), "4.2% against 5.0%")
	p.require("document.activeElement === " + newSales)
}

func TestATimeoutGivesAdvice(t *testing.T) {
	p := openFitted(t)
	p.link.restart(func(config *handlers.Config) { config.Timeout = 200 * time.Millisecond })
	p.askForALongFit()
	p.see(".messages .error", "fewer draws")
	p.look("timeout")
}

func TestAModelsViewSaysWhatHangsAndAsksAgain(t *testing.T) {
	p := openBlank(t, laptop)
	askAgain := func() {
		t.Helper()
		p.awaitHeld(true)
		p.await(visible(".messages .working", "Waiting for the server") + "?.checkVisibility({visibilityProperty: true})")
		p.look("hung")
		p.link.mend()
		p.click("button", "Ask again")
	}
	p.link.hold("/static/examples/linear/model.txt")
	p.visit("/")
	askAgain()
	p.see(current(".verdict"), converged)
	for _, hung := range []struct{ path, header, formula string }{{"/v1/data/preview", "u,v", "v ~ u"}, {"/v1/models/draft", "a,b", "b ~ a"}} {
		p.awaitHeld(false)
		p.link.hold(hung.path)
		p.upload("mine.csv", line(hung.header, ",", "."))
		askAgain()
		p.seeModel(hung.formula)
	}
}
