package browser

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// firefox speaks Marionette, the protocol that Firefox has built in: WebDriver's commands as JSON, each after its length.
type firefox struct {
	connection net.Conn
	replies    *bufio.Reader
}

// parameters are those of any command.
type parameters struct {
	URL    string     `json:"url,omitzero"`
	Script string     `json:"script,omitzero"`
	Args   []struct{} `json:"args,omitzero"`
	ID     string     `json:"id,omitzero"`
	Text   string     `json:"text,omitzero"`
	Width  int64      `json:"width,omitzero"`
	Height int64      `json:"height,omitzero"`
}

func openInFirefox(t *testing.T, address string) (*page, *firefox) {
	t.Helper()
	path, profile := findBrowser(t, "FIREFOX", "firefox", "firefox-esr"), t.TempDir()
	p := newPage(t)
	preferences := `user_pref("marionette.port", 0);
		user_pref("network.dns.disabled", true);
		user_pref("network.proxy.type", 0);
		user_pref("browser.download.folderList", 2);
		user_pref("browser.download.alwaysOpenPanel", false);
		user_pref("browser.download.viewableInternally.enabledTypes", "");
		user_pref("browser.download.dir", ` + literal(p.folder) + `);`
	p.must(os.WriteFile(filepath.Join(profile, "user.js"), []byte(preferences), 0o600))
	process := exec.Command(path, "--headless", "--marionette", "--no-remote", "--profile", profile) //nolint:noctx // it is asked to quit
	process.Env = append(os.Environ(), "HOME="+profile)
	p.must(process.Start())
	f := &firefox{}
	t.Cleanup(func() {
		if p.driver != nil {
			p.logIfFailed()
		}
		// Quitting ends its other processes too, which would go on writing in the profile.
		if p.driver == nil || f.send("Marionette:Quit", parameters{}) != nil {
			_ = process.Process.Kill()
		}
		_ = process.Wait()
	})
	p.eventually("Firefox to listen", func() bool {
		port, err := os.ReadFile(filepath.Join(profile, "MarionetteActivePort"))
		if err == nil {
			f.connection, err = new(net.Dialer).DialContext(t.Context(), "tcp", "127.0.0.1:"+strings.TrimSpace(string(port)))
		}
		return err == nil
	})
	f.replies = bufio.NewReader(f.connection)
	_, err := f.receive() // its greeting
	p.must(err)
	p.must(f.send("WebDriver:NewSession", parameters{}))
	p.driver = f
	p.must(f.send("WebDriver:SetWindowRect", parameters{Width: laptop.width, Height: laptop.height}))
	p.must(f.send("WebDriver:Navigate", parameters{URL: p.server.URL + address}))
	return p, f
}

func (f *firefox) receive() ([]byte, error) {
	var length int
	if _, err := fmt.Fscanf(f.replies, "%d:", &length); err != nil {
		return nil, err
	}
	message := make([]byte, length)
	_, err := io.ReadFull(f.replies, message)
	return message, err
}

func command[Value any](f *firefox, name string, p parameters) (Value, error) {
	var result struct {
		Value Value `json:"value"`
	}
	body, err := json.Marshal(p)
	if err == nil {
		err = f.connection.SetDeadline(time.Now().Add(patience))
	}
	if err != nil {
		return result.Value, err
	}
	request := fmt.Sprintf("[0,1,%q,%s]", name, body)
	if _, err := fmt.Fprintf(f.connection, "%d:%s", len(request), request); err != nil {
		return result.Value, err
	}
	message, err := f.receive()
	if err != nil {
		return result.Value, err
	}
	var reply [4]jsontext.Value // its kind, its number, an error and a result
	if err := json.Unmarshal(message, &reply); err != nil || reply[2].Kind() != 'n' {
		return result.Value, fmt.Errorf("%s gave %.500s", name, message)
	}
	err = json.Unmarshal(reply[3], &result)
	return result.Value, err
}

func (f *firefox) send(name string, p parameters) error {
	_, err := command[jsontext.Value](f, name, p)
	return err
}

func (f *firefox) run(script string) (string, error) {
	return command[string](f, "WebDriver:ExecuteScript", parameters{Script: "return " + script, Args: []struct{}{}})
}

func (f *firefox) sendTo(element, name, text string) error {
	const key = "element-6066-11e4-a52e-4f735466cecf" // WebDriver's, for a reference to an element
	reference, err := command[map[string]string](f, "WebDriver:ExecuteScript", parameters{Script: "return " + element, Args: []struct{}{}})
	if err != nil {
		return err
	}
	return f.send(name, parameters{ID: reference[key], Text: text})
}

func (f *firefox) click(element string) error {
	return f.sendTo(`(e => (e.scrollIntoView({block: "center"}), e))(`+element+")", "WebDriver:ElementClick", "")
}

func (f *firefox) press(keys string) error {
	return f.sendTo("document.activeElement", "WebDriver:ElementSendKeys", keys)
}

func (f *firefox) upload(element, path string) error {
	return f.sendTo(element, "WebDriver:ElementSendKeys", path)
}

func (f *firefox) screenshot() ([]byte, error) {
	return command[[]byte](f, "WebDriver:TakeScreenshot", parameters{})
}

func TestTheMainPathInFirefox(t *testing.T) {
	p, f := openInFirefox(t, "/")
	p.see(".verdict", converged)
	p.upload("crops.csv", line("rain,yield", ",", "."))
	p.fitTheLine("rain")
	p.retype(questions, "step = 10 * b_rain")
	p.click("button.primary", "Fit")
	p.see(".answers tbody", "20.0")
	p.look("firefox")

	p.must(f.send("WebDriver:Refresh", parameters{}))
	p.see(".data", "crops.csv: 40 rows")
	p.see(".answers tbody", "20.0")
	p.retype(editor, "yield ~ rian")
	p.see(".messages .error", `did you mean "rain"`)

	p.click("nav a", "A/B test")
	p.retype(newSales, "60")
	p.see(current(".headline"), "“old” is better")
	p.look("firefox-ab")
}
