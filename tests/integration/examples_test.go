package integration

import (
	"bytes"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"bayesd/internal/bayes/summary"
)

const root = "../.."

// exampleRequests maps each path that takes a POST to the spec's example of it.
func exampleRequests(t testing.TB) map[string]string {
	t.Helper()
	examples := map[string]string{}
	for path, item := range spec().Paths.Map() {
		if item.Post != nil {
			examples[path] = encode(t, item.Post.RequestBody.Value.Content.Get("application/json").Example)
		}
	}
	return examples
}

func TestEveryOperationHasAnExampleThatWorks(t *testing.T) {
	s := start(t)
	for path, example := range exampleRequests(t) {
		if first, second := s.answer(path, example), start(t).answer(path, example); !bytes.Equal(first.body, second.body) {
			t.Errorf("%s: two servers answer differently", path)
		}
	}
	for path, item := range spec().Paths.Map() {
		if item.Get == nil {
			continue
		}
		for mediaType, media := range item.Get.Responses.Status(http.StatusOK).Value.Content {
			if media.Example == nil {
				t.Errorf("%s has no example of %s", path, mediaType)
			}
		}
		if got := s.get(path); got.status != http.StatusOK {
			t.Errorf("%s: status %d", path, got.status)
		}
	}
}

func TestExamplesRecoverTheirTrueValues(t *testing.T) {
	s := start(t)
	for example, truth := range map[string]map[string]float64{
		"linear":     {"a": 2, "b": 1.5, "sigma": 2},
		"logistic":   {"a[basic]": -0.5, "a[plus]": 0.7, "b": 1.2},
		"multilevel": {"typical_rate": 4, "tau": 0.5},
		"mixture":    {"w[2]": 0.3, "mu[1]": 8, "mu[2]": 20, "sigma[1]": 2, "sigma[2]": 3},
		"forecast":   {"drift": 4, "sigma": 8},
		"smooth":     {"sigma": 0.5},
		"ode":        {"uptake": 1.2, "loss": 0.2, "sigma": 0.1},
	} {
		folder := "/examples/" + example
		body, contentType := formOf(t, "model", readFile(t, folder+"/model.txt"), "data", readFile(t, folder+"/data.csv"))
		got := s.postAs("/v1/models/fit", body, contentType)
		if got.at("/diagnostics/converged") != true || encode(t, got.at("/warnings")) != "[]" {
			t.Fatalf("%s: %.500s", example, got.body)
		}
		for name, value := range truth {
			if interval := decodeAt[summary.Interval](t, got, "/summary/"+name+"/interval"); !(interval.Lower <= value && value <= interval.Upper) {
				t.Errorf("%s: %s is %v, outside %v", example, name, value, interval)
			}
		}
	}
}

// A shell block that calls the service, and the excerpt of its reply that may follow.
var documentedCall = regexp.MustCompile("(?s)```sh\n(curl .*?)```\n(?:\n```(json|text)\n(.*?)```)?")

func TestDocumentedCalls(t *testing.T) {
	if _, err := exec.LookPath("curl"); err != nil {
		t.Skip("the documented calls need curl")
	}
	server := httptest.NewServer(start(t))
	defer server.Close()
	pages, err := filepath.Glob(root + "/docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	calls := 0
	for _, page := range append(pages, root+"/README.md", root+"/examples/README.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		// A page's calls run in order, and may leave files for one another.
		scratch := t.TempDir()
		if err := os.CopyFS(filepath.Join(scratch, "examples"), os.DirFS(root+"/examples")); err != nil {
			t.Fatal(err)
		}
		for _, call := range documentedCall.FindAllStringSubmatch(string(text), -1) {
			calls++
			script, isText := strings.ReplaceAll(call[1], "localhost:8080", server.URL), call[2] == "text"
			if isText && !strings.HasPrefix(call[3], "422 ") { // with no JSON to inspect, only the status shows a refusal
				script = strings.Replace(script, "curl", "curl --fail", 1)
			}
			shell := exec.CommandContext(t.Context(), "sh", "-ec", script)
			shell.Dir, shell.Env = scratch, append(os.Environ(), "no_proxy=*")
			output, err := shell.Output()
			if err != nil {
				t.Fatalf("%s: %s: %v", page, call[1], err)
			}
			if !isText {
				checkExcerpt(t, page, output, call[3])
			} else if !textPattern(call[3]).Match(output) {
				t.Errorf("%s shows %s, but the output is %.300s", page, call[3], output)
			}
		}
	}
	if calls == 0 {
		t.Error("found no calls")
	}
}

// textPattern matches output that has an excerpt's last paragraph, in which … stands for anything. What comes before
// that, such as progress, may depend on the clock.
func textPattern(excerpt string) *regexp.Regexp {
	paragraphs := strings.Split(excerpt, "\n\n")
	return regexp.MustCompile(strings.ReplaceAll(regexp.QuoteMeta(paragraphs[len(paragraphs)-1]), "…", ".*"))
}

// checkExcerpt holds a reply to an excerpt, whose numbers are rounded. Without one it must be no problem.
func checkExcerpt(t *testing.T, page string, output []byte, excerpt string) {
	t.Helper()
	var got reply
	if err := json.Unmarshal(output, &got.document); err != nil || excerpt == "" && got.at("/errors") != (missing{}) {
		t.Errorf("%s: %v: %.300s", page, err, output)
	}
	decoder := jsontext.NewDecoder(strings.NewReader(excerpt))
	for excerpt != "" {
		token, err := decoder.ReadToken()
		if err != nil {
			t.Fatalf("%s: %v in %s", page, err, excerpt)
		}
		shown, pointer := token.String(), string(decoder.StackPointer())
		container, position := decoder.StackIndex(decoder.StackDepth())
		switch kind := token.Kind(); {
		case decoder.StackDepth() == 0:
			return
		case strings.ContainsRune("{}[]", rune(kind)) || container == '{' && position%2 == 1:
		case kind == '0' && roundsTo(got.at(pointer), shown):
		case kind != '0' && (got.at(pointer) == shown || encode(t, got.at(pointer)) == shown):
		default:
			t.Errorf("%s shows %s at %s, but the reply has %v", page, shown, pointer, got.at(pointer))
		}
	}
}

func roundsTo(got value, shown string) bool {
	mantissa, exponent, _ := strings.Cut(shown, "e")
	_, decimals, _ := strings.Cut(mantissa, ".")
	power, _ := strconv.Atoi(exponent)
	want, _ := strconv.ParseFloat(shown, 64)
	x, isNumber := got.(float64)
	return isNumber && math.Abs(x-want) <= 0.5*math.Pow10(power-len(decimals))
}
