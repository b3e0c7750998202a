// Package browser drives the workbench in headless Chromium, against a real server.
package browser

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"log/slog"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/go-json-experiment/json"

	"bayesd/internal/handlers"
)

var screenshots = flag.String("screenshots", "", "a folder in which to save pictures of the views")

// patience bounds a wait for what is bound to happen. It is no test of speed.
const patience = time.Minute

// page is a browser of its own, and the server that it shows. An exception or a breach of the content security
// policy fails the test.
type page struct {
	t      *testing.T
	ctx    context.Context
	server *httptest.Server
	folder string // for uploads and downloads, and where commands run
}

func chromium(t *testing.T) string {
	t.Helper()
	if testing.Short() {
		t.Skip("a browser takes seconds")
	}
	path := os.Getenv("CHROMIUM")
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		found, _ := exec.LookPath(name)
		path = cmp.Or(path, found)
	}
	if path == "" {
		t.Skip("the browser tests need Chromium: put it on the PATH, or name it in $CHROMIUM")
	}
	return path
}

func open(t *testing.T, address string) *page {
	t.Helper()
	return openWith(t, handlers.DefaultConfig(), 1300, address)
}

func openWith(t *testing.T, config handlers.Config, width int64, address string) *page {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(chromium(t)), chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true), chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")) // the pages need no network
	api, err := handlers.New(t.Context(), config, slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	p := &page{t: t, server: httptest.NewServer(api), folder: t.TempDir()}
	t.Cleanup(p.server.Close)
	allocator, stop := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
	p.ctx, _ = chromedp.NewContext(allocator)
	messages, listened := chromedp.Console(p.ctx), make(chan struct{})
	t.Cleanup(func() {
		if t.Failed() {
			t.Log("the page reads:\n", evaluate[string](p, "document.body.innerText"))
		}
		stop()
		<-listened
	})
	go func() {
		defer close(listened)
		for message, err := range messages {
			// Chromium logs each refusal by the API as an error of the network.
			if err == nil && (message.IsException() || message.Type == chromedp.ConsoleError && message.Source != "network") {
				t.Errorf("the console has: %s", message.Text)
			}
		}
	}()
	if _, err := chromedp.CallBrowser(p.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: p.folder}); err != nil {
		t.Fatal(err)
	}
	p.do(chromedp.EmulateViewport(width, 900), chromedp.Navigate(p.server.URL+address))
	return p
}

func (p *page) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	if err := chromedp.Do(ctx, steps...); err != nil {
		p.t.Fatal(err)
	}
}

func evaluate[T any](p *page, script string) T {
	p.t.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](script))
	if err != nil {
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
	p.eventually(condition, func() bool { return evaluate[bool](p, "Boolean("+condition+")") })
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
	p.do(chromedp.Click(chromedp.JSPath(visible(selector, text))))
}

// retype replaces a field's text, key by key.
func (p *page) retype(field, text string) {
	p.t.Helper()
	p.await(field)
	evaluate[bool](p, field+".focus(), "+field+".select(), true")
	p.do(chromedp.KeyEvent(text))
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
	p.do(chromedp.SetUploadFiles(chromedp.CSS("main > :not([hidden]) input[type=file]"), []string{p.save(name, contents)}))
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
	picture, err := chromedp.Run(p.ctx, chromedp.FullScreenshot(100))
	if err = cmp.Or(err, os.MkdirAll(*screenshots, 0o700)); err == nil {
		err = os.WriteFile(filepath.Join(*screenshots, name+"-"+strconv.Itoa(width)+".png"), picture, 0o600)
	}
	if err != nil {
		p.t.Fatal(err)
	}
}
