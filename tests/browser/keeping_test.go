package browser

import (
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// Nothing is lost or ignored without a word.

func openOwn(t *testing.T, table string) *page {
	t.Helper()
	p := open(t, "/#own")
	p.upload("mine.csv", table)
	p.see(current(".expansion"), "b_")
	return p
}

func TestATablePastedInItsBoxIsDrafted(t *testing.T) {
	p := open(t, "/#own")
	p.click("button.primary", "Fit")
	p.see(".messages", "nothing to fit yet")
	p.click("summary", "Paste or edit")
	p.click(".data textarea", "")
	p.paste(line("age\theight", "\t", "."))
	p.fit()
	p.seeModel("height ~ age")
}

func TestATableTypedInItsBoxIsDrafted(t *testing.T) {
	p := open(t, "/#own")
	p.click("summary", "Paste or edit")
	p.retype(tableBox, "a,b\n1,2\n2,5\n4,9")
	p.seeModel("b ~ a")
}

func TestAStrayPasteCanBeUndone(t *testing.T) {
	p := openOwn(t, line("u,v", ",", "."))
	p.fit()
	p.paste("Dear Ann, here are the figures.\nSee you on Monday")
	p.see(".toast", "mine.csv has been replaced")
	p.await("!" + visible(".verdict", "") + " && " + visible(".error", ""))
	p.look("undo")
	p.click("button", "Undo")
	p.see(".data", "mine.csv: 40 rows")
	p.seeModel("v ~ u")
	p.see(current(".verdict"), converged)

	p.paste("42") // one cell, whose picture is no table either
	p.see(".toast", "not a table")
	p.paste("y ~ Normal(m, 1)\nm ~ Normal(0, 1)")
	p.see(".toast", "looks like a model")
	p.see(current(".verdict"), converged)
}

func TestAKeyCannotReplaceALargeFile(t *testing.T) {
	p := openOwn(t, line("u,v", ",", ".")+strings.Repeat("120,43.5\n", 30_000))
	p.click("summary", "Paste or edit")
	p.click(".data textarea", "")
	p.press(" ")
	p.require(tableBox + `.placeholder.includes("cannot be edited") && ` + tableBox + `.value === ""`)
	p.see(".data", "30,040 rows")
	p.paste(line("a,b", ",", "."))
	p.seeModel("b ~ a")
	p.see(".toast", "Undo")
}

func TestAPastedTableIsReadWhereverTheFocusIs(t *testing.T) {
	p := openOwn(t, line("u,v", ",", "."))
	p.paste("note\tdose\tgain\nabout ~5\t1\t2\nx ~ y\t3\t7\n~\t4\t8\n")
	p.seeModel("gain ~ dose")

	p.click(".choices input", "")
	p.require(`document.activeElement.type === "checkbox"`)
	p.paste(line("age\theight", "\t", "."))
	p.seeModel("height ~ age")

	p.click(`[aria-label="Model"]`, "")
	p.paste(line("rain,crop", ",", "."))
	p.seeModel("crop ~ rain")

	const model = "crop\t~ Normal(m, 1)\nm\t~ Normal(0, 9)"
	p.retype(editor, kb.Backspace)
	p.paste(model)
	p.seeModel(model)
}

func TestChoicesFollowARenamedHeader(t *testing.T) {
	p := openOwn(t, "a,b,c\n1,5,2\n2,3,7\n4,4,9\n7,1,8\n")
	p.choose("Predict", "b")
	p.click(".choices label", "c")
	p.seeModel("b ~ a + c")
	p.click("summary", "Paste or edit")
	p.require(tableBox + ".focus(), " + tableBox + ".setSelectionRange(2, 3), true")
	p.press(kb.Backspace)
	p.see(".data", "2 columns")
	p.press("size")
	p.seeModel("size ~ a + c")

	p.require(tableBox + ".setSelectionRange(0, 1), true")
	p.press(kb.Backspace)
	p.seeModel("size ~ c")
	p.press("age")
	p.seeModel("size ~ age + c")
}

func TestAGuessFollowsARenamedHeaderToo(t *testing.T) {
	p := openOwn(t, "y,x\n1,5\n2,3\n4,4\n")
	p.click("summary", "Paste or edit")
	p.require(tableBox + ".focus(), " + tableBox + ".setSelectionRange(0, 1), true")
	p.press("size")
	p.seeModel("size ~ x")
}

func TestAFileThatIsNoTableLeavesTheTableAlone(t *testing.T) {
	p := openOwn(t, line("u,v", ",", "."))
	p.drop("photo.png", "\x89PNG")
	p.see(".toast", "photo.png is not a table")
	p.drop("model.txt", "v ~ log(u)\n")
	p.seeModel("v ~ log(u)\n")
	p.see(".data", "mine.csv: 40 rows")
}

func TestFitDraftsAgainAfterAChoiceMadeOffline(t *testing.T) {
	p := openOwn(t, shops(3, 8))
	p.link.cut("/v1/")
	p.click(".choices label", "price")
	p.see(".messages .error", "No answer came")
	p.link.fail("/v1/", http.StatusServiceUnavailable) // which, unlike a cut, only the user retries
	p.see(".messages .error", "answered 503")
	p.link.mend()
	p.fit()
	p.seeModel("sales ~ store")
}

func TestWorkSurvivesAReloadAndBack(t *testing.T) {
	p := open(t, "/#ab")
	p.retype(newSales, "60")
	p.drop("shops.xlsx", workbook(t, shops(3, 8)))
	p.click(`[aria-label="store as groups"]`, "")
	p.retype(questions, "total = sum(mu)")
	p.click("summary", "Settings")
	p.retype(fieldOf("seed"), "7")
	p.fit()
	answer := p.see(".answers", "total")
	requireKept := func() {
		t.Helper()
		p.see(".data", "shops.xlsx: 24 rows")
		p.seeModel("sales ~ price + (1 | store)")
		p.see(current(".answers"), answer)
	}
	p.reload()
	requireKept()
	p.click("a", "API reference")
	p.see("a", "The workbench")
	p.do(chromedp.Evaluate[chromedp.Void]("history.back()"))
	p.eventually("the workbench", func() bool {
		path, _ := p.driver.run("location.pathname + document.readyState") // there is no page for a moment
		return path == "/complete"
	})
	requireKept()
	p.require("history.back(), true")
	p.see(current(".headline"), "“old” is better")
}

func TestAFileTooLargeToKeepIsAskedForAgain(t *testing.T) {
	p := openOwn(t, line("u,v", ",", ".")+strings.Repeat("120,43.5\n", 250_000))
	p.retype(editor, "v ~ log(u)")
	p.reload()
	p.see(".data .warning", "mine.csv was too large to keep")
	p.seeModel("v ~ log(u)")

	p.click("button", "Start again")
	p.require("sessionStorage.length === 0")
}

func TestStartingAnExampleAgainCanBeUndoneAfterItsFit(t *testing.T) {
	const model = "y ~ Normal(m, 5); m ~ Normal(0, 7)"
	p := openFitted(t)
	p.retype(editor, model)
	p.click("button", "Start again")
	p.see(current(".verdict"), converged)
	p.click("button", "Undo")
	p.seeModel(model)
}

func TestAFitLetsGoOnlyOfWhatWasReplacedBeforeIt(t *testing.T) {
	p := openOwn(t, line("u,v", ",", "."))
	p.retype(editor, "v ~ log(u)")
	p.see(current(".expansion"), "b_log")
	release := p.link.hold("/v1/models/fit")
	p.click("button.primary", "Fit")
	p.awaitHeld(true)
	p.click("button", "Replace my model")
	release()
	p.see(".stale .parameters", "b_log")
	p.see(".toast", "Your model has been replaced")
	p.fit()
	p.require("!" + visible(".toast", ""))
}

func TestAStatementOverSeveralLinesIsNoTable(t *testing.T) {
	p := openOwn(t, line("u,v", ",", "."))
	const pasted, dropped = "v ~ StudentT(4,\n  a + b * u,\n  s,\n)", "v ~ u +\n  log(u) +\n  sqrt(u)\n"
	p.retype(editor, kb.Backspace)
	p.paste(pasted)
	p.seeModel(pasted)
	p.drop("model.txt", dropped)
	p.seeModel(dropped)
	p.see(".data", "mine.csv: 40 rows")
}
