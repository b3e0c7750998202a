package browser

import (
	"fmt"
	"testing"
)

// isInSight is a script for whether the middle and the far corner of an element are in the window, with nothing over them.
func isInSight(element string) string {
	return `(e => (box => [[box.x + box.width / 2, box.y + box.height / 2], [box.right - 4, box.bottom - 4]]
		.every(([x, y]) => e.contains(document.elementFromPoint(x, y))))(e.getBoundingClientRect()))(` + element + ")"
}

func TestTypingLeavesTheEditorInPlaceAndItsErrorInSight(t *testing.T) {
	p := openOwn(t, shops(4, 8))
	top := editor + ".getBoundingClientRect().top"
	p.click(`[aria-label="Model"]`, "")
	before := evaluate[float64](p, top)
	p.press("(")
	p.see(".messages .error", "line 1")
	if after := evaluate[float64](p, top); after != before {
		t.Errorf("the editor moved from %v to %v", before, after)
	}
	p.require(isInSight(visible(".messages .error", "")))
	p.look("first-keystroke")
}

func TestOnAPhoneTheAnswerShowsAndFieldsBringANumberPad(t *testing.T) {
	p := openBlank(t, phone)
	p.visit("/#asthma")
	p.see(current("td"), "0.301")
	p.require(visible("table", "") + `.scrollIntoView({block: "center", inline: "start"}), true`)
	for _, cell := range []string{"0.301", "0.857", "1.667"} {
		p.require(isInSight(visible("td", cell)))
	}
	p.require(fieldOf("Deaths") + `.inputMode === "numeric" && ` + fieldOf("Exposure") + `.inputMode === "decimal"`)
}

func TestPlotsAreDrawnAgainWhenThePhoneIsTurned(t *testing.T) {
	p := openBlank(t, phone)
	width := visible(current("img.plot"), "") + "?.naturalWidth"
	for _, address := range []string{"/#asthma", "/#linear"} {
		p.visit(address)
		p.setClock(0) // so that the fit of the next view is quick
		p.await(width + " === 358")
		p.resize(screen{phone.height, phone.width})
		p.await(width + " === 720")
		p.resize(phone)
		p.await(width + " === 358")
	}
}

// setClock stops the clock by which the page times its calls.
func (p *page) setClock(milliseconds int) {
	p.t.Helper()
	p.require(fmt.Sprint("performance.now = () => ", milliseconds, ", true"))
}

func TestASlowFitIsRepeatedForAnotherWidthOnlyIfAsked(t *testing.T) {
	p := openBlank(t, phone)
	width := visible("img.plot", "") + "?.naturalWidth"
	release := p.link.hold("/v1/models/fit")
	p.visit("/")
	p.awaitHeld(true)
	p.setClock(3_600_000)
	release()
	p.await(width + " === 358")

	p.link.hold("/v1/models/fit")
	p.resize(screen{phone.height, phone.width})
	p.click("button", "Fit again to draw")
	p.awaitHeld(true)
	p.click(".results button", "Cancel")
	p.link.mend()
	p.click("button", "Fit again to draw")
	p.await(width + " === 720")
}

func TestOwnDataFitEitherScreen(t *testing.T) {
	for _, size := range []screen{laptop, phone} {
		p := openBlank(t, size)
		p.visit("/#own")
		p.see(".empty", "appear here")
		p.look("own-empty")
		p.upload("shops.csv", shops(8, 6))
		p.fit()
		p.seePlot("price")
		p.look("own")
		p.upload("other.csv", shops(3, 6))
		p.retype(editor, "sales ~ prise")
		p.see(".messages .error", "prise")
		p.link.needToken()
		p.look("own-replaced")
		p.require(isInSight(visible(".messages .error", "")) + " && " + isInSight(visible(".toast button", "Undo")))
		p.press("s")
		p.see(".token", "needs a bearer token")
		p.look("own-token")
		p.visit("/docs")
		p.see(".opblock-summary", "/v1/models/fit")
		p.look("reference-top")
	}
}
