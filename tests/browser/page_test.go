// Package browser drives the workbench in headless Chromium, and its main path in Firefox too, against a real server.
package browser

import (
	"cmp"
	"flag"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
)

var screenshots = flag.String("screenshots", "", "a folder in which to save pictures of the views")

// patience bounds a wait for what is bound to happen. It is no test of speed.
const patience = time.Minute

// driver is a browser. It knows an element by a script that gives it.
type driver interface {
	// run gives a script's value, which must be a string.
	run(script string) (string, error)
	click(element string) error
	// press types in whatever has the focus.
	press(keys string) error
	upload(element, path string) error
	screenshot() ([]byte, error)
}

// page is a browser of its own, and the server that it shows.
type page struct {
	t      *testing.T
	driver driver
	link   *link
	server *httptest.Server
	folder string // for uploads and downloads, and where commands run
}

// findBrowser looks in an environment variable, and then on the PATH.
func findBrowser(t *testing.T, variable string, names ...string) string {
	t.Helper()
	if testing.Short() {
		t.Skip("a browser takes seconds")
	}
	path := os.Getenv(variable)
	for _, name := range names {
		found, _ := exec.LookPath(name)
		path = cmp.Or(path, found)
	}
	if path == "" {
		t.Skipf("this test needs %s: put it on the PATH, or name it in $%s", names[0], variable)
	}
	return path
}

// newPage has no driver yet.
func newPage(t *testing.T) *page {
	t.Helper()
	p := &page{t: t, link: newLink(t), folder: t.TempDir()}
	p.server = httptest.NewServer(p.link)
	t.Cleanup(p.server.Close)
	return p
}

func (p *page) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p *page) logIfFailed() {
	if p.t.Failed() {
		text, _ := p.driver.run("document.body.innerText") // the test has failed already
		p.t.Log("the page reads:\n", text)
	}
}

func evaluate[T any](p *page, script string) (value T) {
	p.t.Helper()
	text, err := p.driver.run("JSON.stringify((" + script + "))")
	if err = cmp.Or(err, json.Unmarshal([]byte(text), &value)); err != nil {
		p.t.Fatalf("%s: %v", script, err)
	}
	return value
}

func (p *page) eventually(what string, holds func() bool) {
	p.t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatalf("waited in vain for %s", what)
		}
	}
}

func (p *page) await(condition string) {
	p.t.Helper()
	p.eventually(condition, func() bool { return evaluate[bool](p, "Boolean(("+condition+"))") })
}

// require is for what must hold already.
func (p *page) require(condition string) {
	p.t.Helper()
	if !evaluate[bool](p, "Boolean(("+condition+"))") {
		p.t.Fatalf("it is not so that %s", condition)
	}
}

func literal(text string) string {
	quoted, _ := json.Marshal(text) // the tests' strings are valid UTF-8
	return string(quoted)
}

// visible is a script for the first element on show that matches the selector and holds the text.
func visible(selector, text string) string {
	return fmt.Sprintf("[...document.querySelectorAll(%s)].find(e => e.checkVisibility() && e.textContent.includes(%s))", literal(selector), literal(text))
}

// see waits for such an element, and returns its text.
func (p *page) see(selector, text string) string {
	p.t.Helper()
	p.await(visible(selector, text))
	return evaluate[string](p, visible(selector, text)+".textContent")
}

func (p *page) click(selector, text string) {
	p.t.Helper()
	p.see(selector, text)
	// An answer that is on its way could move the element from under the pointer.
	p.eventually("the page to settle", func() bool {
		return p.link.held.Load() > 0 || evaluate[bool](p, "!"+visible(`[aria-busy="true"]`, ""))
	})
	p.must(p.driver.click(visible(selector, text)))
}

// retype replaces a field's text, key by key.
func (p *page) retype(field, text string) {
	p.t.Helper()
	p.await(field)
	evaluate[bool](p, field+".focus(), "+field+".select(), true")
	p.press(text)
}

func (p *page) press(keys string) {
	p.t.Helper()
	p.must(p.driver.press(keys))
}

// choose picks the option with a text, once the list with a label has it.
func (p *page) choose(label, text string) {
	p.t.Helper()
	option := "[...(" + fieldOf(label) + "?.options ?? [])].find(option => option.text === " + literal(text) + ")"
	p.await(option)
	p.require(option + ".selected = true, " + fieldOf(label) + `.dispatchEvent(new Event("change"))`)
}

func fieldOf(label string) string { return visible("label", label) + "?.control" }

// seePlot waits for a picture that has loaded.
func (p *page) seePlot(description string) {
	p.t.Helper()
	p.await(fmt.Sprintf("(img => img?.complete && img.naturalWidth > 0 && img.alt.includes(%s))(%s)", literal(description), visible("img.plot", "")))
}

// save writes a file in the folder, and returns its path.
func (p *page) save(name, contents string) string {
	p.t.Helper()
	path := filepath.Join(p.folder, name)
	if err := os.WriteFile(path, []byte(contents), 0o600); err != nil {
		p.t.Fatal(err)
	}
	return path
}

func (p *page) upload(name, contents string) {
	p.t.Helper()
	const picker = `document.querySelector("main > :not([hidden]) input[type=file]")`
	p.await(picker)
	p.must(p.driver.upload(picker, p.save(name, contents)))
}

// take waits for a file to appear in the folder, and moves its text out.
func (p *page) take(name string) (text string) {
	p.t.Helper()
	path := filepath.Join(p.folder, name)
	p.eventually(name, func() bool {
		contents, _ := os.ReadFile(path)
		text = string(contents)
		return text != ""
	})
	if err := os.Remove(path); err != nil {
		p.t.Fatal(err)
	}
	return text
}

// shell runs a command in the folder.
func (p *page) shell(command string) string {
	p.t.Helper()
	if _, err := exec.LookPath("curl"); err != nil {
		p.t.Skip("the page's commands need curl")
	}
	sh := exec.CommandContext(p.t.Context(), "sh", "-ec", command)
	sh.Dir, sh.Env = p.folder, append(os.Environ(), "no_proxy=*", "TOKEN="+token)
	output, err := sh.Output()
	if err != nil {
		p.t.Fatalf("%.500s: %v", command, err)
	}
	return string(output)
}

// curl runs the command that the page shows under a tab.
func (p *page) curl(tab string) string {
	p.t.Helper()
	p.click(".curl label", tab)
	return p.shell(p.see(".curl pre", "curl"))
}

// look requires that nothing sticks out of the window, and saves a picture if there is a folder for it.
func (p *page) look(name string) {
	p.t.Helper()
	width := evaluate[int](p, "innerWidth")
	if taken := evaluate[int](p, "document.documentElement.scrollWidth"); taken > width {
		p.t.Errorf("%s takes %d pixels of %d", name, taken, width)
	}
	if *screenshots == "" {
		return
	}
	p.await("scrollTo(0, 0), document.getAnimations().length === 0")
	picture, err := p.driver.screenshot()
	if err = cmp.Or(err, os.MkdirAll(*screenshots, 0o700)); err == nil {
		err = os.WriteFile(filepath.Join(*screenshots, name+"-"+strconv.Itoa(width)+".png"), picture, 0o600)
	}
	if err != nil {
		p.t.Fatal(err)
	}
}
