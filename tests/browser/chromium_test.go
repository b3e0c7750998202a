package browser

import (
	"context"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/input"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// screen is the size of a window.
type screen struct{ width, height int64 }

var laptop, phone = screen{1280, 800}, screen{390, 844}

type chromium struct{ ctx context.Context }

func open(t *testing.T, address string) *page {
	t.Helper()
	p := openBlank(t, laptop)
	p.visit(address)
	return p
}

// openBlank starts Chromium. An exception or a breach of the content security policy fails the test.
func openBlank(t *testing.T, size screen) *page {
	t.Helper()
	path := findBrowser(t, "CHROMIUM", "chromium", "chromium-browser", "google-chrome")
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true), chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")) // the pages need no network
	p := newPage(t)
	allocator, stop := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
	ctx, _ := chromedp.NewContext(allocator)
	p.driver = chromium{ctx}
	messages, listened := chromedp.Console(ctx), make(chan struct{})
	t.Cleanup(func() {
		p.logIfFailed()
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
	_, err := chromedp.CallBrowser(ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: p.folder})
	p.must(err)
	p.resize(size)
	return p
}

func (c chromium) do(steps ...chromedp.Action[chromedp.Void]) error {
	ctx, cancel := context.WithTimeout(c.ctx, patience)
	defer cancel()
	return chromedp.Do(ctx, steps...)
}

func (c chromium) run(script string) (string, error) {
	return chromedp.Run(c.ctx, chromedp.Evaluate[string](script))
}

func (c chromium) click(element string) error { return c.do(chromedp.Click(chromedp.JSPath(element))) }

func (c chromium) press(keys string) error { return c.do(chromedp.KeyEvent(keys)) }

func (c chromium) upload(element, path string) error {
	return c.do(chromedp.SetUploadFiles(chromedp.JSPath(element), []string{path}))
}

func (c chromium) screenshot() ([]byte, error) {
	return chromedp.Run(c.ctx, chromedp.FullScreenshot(100))
}

// What follows needs Chromium.

func (p *page) chromium() chromium { return p.driver.(chromium) }

func (p *page) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	p.must(p.chromium().do(steps...))
}

func (p *page) visit(address string) {
	p.t.Helper()
	p.do(chromedp.Navigate(p.server.URL + address))
}

func (p *page) resize(size screen) {
	p.t.Helper()
	p.do(chromedp.EmulateViewport(size.width, size.height))
}

func (p *page) reload() {
	p.t.Helper()
	p.do(chromedp.Reload())
}

// copy fills the system's clipboard as a spreadsheet does: with text, and with HTML and a picture beside it.
func (p *page) copy(text string) {
	p.t.Helper()
	ctx := p.chromium().ctx
	_, err := chromedp.CallBrowser(ctx, browser.SetPermission,
		browser.SetPermissionParams{Permission: &browser.PermissionDescriptor{Name: "clipboard-write", AllowWithoutSanitization: true}, Setting: "granted"})
	p.must(err)
	_, err = chromedp.Call(ctx, cdppage.BringToFront, struct{}{})
	p.must(err)
	p.require(`window.copied = "", document.createElement("canvas").toBlob(picture => navigator.clipboard.write([new ClipboardItem({
		"text/plain": new Blob([` + literal(text) + `], {type: "text/plain"}),
		"text/html": new Blob(["<table><tr><td>not these</td></tr><tr><td>cells</td></tr></table>"], {type: "text/html"}),
		"image/png": picture,
	})]).then(() => "done", String).then(result => { window.copied = result })), true`)
	p.await("window.copied")
	if result := evaluate[string](p, "window.copied"); result != "done" {
		p.t.Fatal(result)
	}
}

// paste copies a text, and presses Ctrl+V wherever the focus is.
func (p *page) paste(text string) {
	p.t.Helper()
	p.copy(text)
	_, err := chromedp.Call(p.chromium().ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Commands: []string{"paste"}})
	p.must(err)
}

// drop lets a file go over the page.
func (p *page) drop(name, contents string) {
	p.t.Helper()
	data := &input.DragData{Items: []*input.DragDataItem{}, Files: []string{p.save(name, contents)}, DragOperationsMask: 1}
	for _, step := range []input.DispatchDragEventType{"dragEnter", "dragOver", "drop"} {
		_, err := chromedp.Call(p.chromium().ctx, input.DispatchDragEvent, input.DispatchDragEventParams{Type: step, X: 300, Y: 400, Data: data})
		p.must(err)
	}
}
