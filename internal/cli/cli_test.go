package cli

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"log/slog"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"bayesd/internal/bayes/progress"
	"bayesd/internal/handlers"
)

const (
	memory = 1 << 30
	rows   = "x,y\n1,2.1\n2,3.9\n3,6.2\n4,7.8\n5,10.1\n6,12.2\n7,13.8\n8,16.1\n"
	// The posterior of rate is Gamma(3 + 4, 5 + 2).
	counts = "n ~ Poisson(rate); rate ~ Gamma(3, 5)"
)

type result struct {
	status   Status
	out, err string
}

// inFolder starts a test among a few files.
func inFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "rows.csv", rows)
	write(t, "new.csv", "x\n10\n20\n")
	write(t, "counts.csv", "n\n3\n1\n")
}

func write(t *testing.T, name, content string) {
	t.Helper()
	check(t, os.WriteFile(name, []byte(content), 0o600))
}

func read(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(name)
	check(t, err)
	return string(content)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func runWith(ctx context.Context, streams Streams, args ...string) result {
	var out, err strings.Builder
	streams.Out, streams.Err = &out, &err
	status := Run(ctx, args, streams, memory)
	return result{status, out.String(), err.String()}
}

func run(t *testing.T, args ...string) result { return runWith(t.Context(), Streams{}, args...) }

// succeed gives the output of a command that must have nothing else to say.
func succeed(t *testing.T, args ...string) string {
	t.Helper()
	got := run(t, args...)
	if got.status != Converged || got.err != "" {
		t.Fatalf("%q: status %d: %s", args, got.status, got.err)
	}
	return got.out
}

func TestAFitIsTheServersReply(t *testing.T) {
	inFolder(t)
	server, err := handlers.New(t.Context(), handlers.DefaultConfig(), slog.New(slog.DiscardHandler))
	check(t, err)
	const body = `{"model": "y ~ x", "seed": 7, "chains": 3, "draws": 900, "method": "nuts", "include": ["loo", "checks"],
		"derive": "total = sum(mu)", "summary": {"level": 0.8}, "predict": {"data": {"x": [10, 20]}},
		"data": {"x": [1, 2, 3, 4, 5, 6, 7, 8], "y": [2.1, 3.9, 6.2, 7.8, 10.1, 12.2, 13.8, 16.1]}}`
	for _, f := range []format{jsonFormat, textFormat, svgFormat} {
		request := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/v1/models/fit", strings.NewReader(body))
		request.Header.Set("Accept", f.mediaType)
		want := httptest.NewRecorder()
		server.ServeHTTP(want, request)
		got := succeed(t, "fit", "--seed", "1", "--seed=7", "y ~ x", "--chains", "3", "rows.csv", "--draws", "900", "--method", "nuts",
			"--include", "loo,checks", "--derive", "total = sum(mu)", "--summary", `{"level": 0.8}`, "--predict", "new.csv", "--output", f.name)
		if got != want.Body.String() {
			t.Errorf("%s: got %.300s\nwant %.300s", f.name, got, want.Body)
		}
	}
}

func TestInputsComeFromFilesTextOrStandardInput(t *testing.T) {
	inFolder(t)
	write(t, "model.txt~", counts)
	write(t, "-counts.json", `{"n": [3, 1]}`)
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	_, err := io.WriteString(zipper, "n\n3\n1\n")
	check(t, errors.Join(err, zipper.Close()))
	for _, c := range []struct {
		stdin string
		args  []string
	}{
		{"", []string{"fit", counts, "counts.csv"}},
		{"", []string{"fit", counts + " # " + strings.Repeat("too long for a file's name ", 200), "counts.csv"}},
		{"", []string{"fit", "model.txt~", "--", "-counts.json"}},
		{counts, []string{"fit", "-", "counts.csv"}},
		{zipped.String(), []string{"fit", counts, "-"}},
	} {
		got := runWith(t.Context(), Streams{In: strings.NewReader(c.stdin)}, c.args...)
		var reply struct {
			Summary map[string]struct {
				SD float64 `json:"sd"`
			} `json:"summary"`
		}
		if err := json.Unmarshal([]byte(got.out), &reply); err != nil || !(math.Abs(reply.Summary["rate"].SD-math.Sqrt(7)/7) <= 1e-9) {
			t.Errorf("%.50q: %+v", c.args, got)
		}
	}
}

func TestPredictTakesASavedFitOrAWholeReply(t *testing.T) {
	inFolder(t)
	plain := succeed(t, "fit", "y ~ x", "rows.csv")
	if saving := succeed(t, "fit", "y ~ x", "rows.csv", "--save", "fit.json"); saving != plain {
		t.Errorf("--save changed the reply to %.300s", saving)
	}
	write(t, "reply.json", succeed(t, "fit", "y ~ x", "rows.csv", "--include", "fit", "--save", "again.json"))
	want := succeed(t, "predict", "fit.json", "new.csv", "--output", "csv")
	if lines := strings.Split(want, "\n"); len(lines) != 4 || !strings.HasPrefix(lines[0], ".row,") {
		t.Errorf("the predictions are %s", want)
	}
	for _, file := range []string{"reply.json", "again.json"} {
		if got := succeed(t, "predict", file, "new.csv", "--output", "csv"); got != want {
			t.Errorf("%s: got %s, want %s", file, got, want)
		}
	}
	write(t, "questions.txt", "rises = b_x > 0")
	if got := succeed(t, "predict", "fit.json", "--derive", "questions.txt"); !strings.Contains(got, `"rises":{"mean":1,`) {
		t.Error(got)
	}
}

func TestStatuses(t *testing.T) {
	inFolder(t)
	write(t, "no-fit.json", `{"summary": {}}`)
	succeed(t, "fit", "y ~ x", "rows.csv", "--save", "fit.json")
	for _, c := range []struct {
		want  Status
		words string
		args  []string
	}{
		{Misused, "MODEL is missing", []string{"fit"}},
		{Misused, "put quotes", []string{"fit", "y", "~", "x"}},
		{Misused, "not defined", []string{"predict", "fit.json", "new.csv", "--chains", "2"}},
		{Misused, "use >", []string{"fit", "y ~ x", "rows.csv", "--output", "out.json"}},
		{Misused, "only one", []string{"fit", "-", "-"}},
		{Misused, "twice", []string{"fit", "y ~ x", "--derive", "a = 1", "--derive", "b = 1"}},
		{Misused, "give DATA", []string{"predict", "fit.json"}},
		{Misused, "only its draws", []string{"fit", "y ~ x", "rows.csv", "--predict", "new.csv", "--output", "csv"}},
		{Refused, "cannot read model from absent.txt", []string{"fit", "absent.txt", "rows.csv"}},
		{Refused, "cannot read model from ~/absent.txt", []string{"fit", "~/absent.txt", "rows.csv"}},
		{Refused, "1 | y ~ z\n", []string{"fit", "y ~ z", "rows.csv"}},
		{Refused, "1 | a = b_z\n", []string{"fit", "y ~ x", "rows.csv", "--derive", "a = b_z"}},
		{Refused, "1 | a = b_z\n", []string{"predict", "fit.json", "--derive", "a = b_z"}},
		{Refused, "at /chains", []string{"fit", "y ~ x", "rows.csv", "--chains", "0"}},
		{Refused, "no whole fit", []string{"predict", "no-fit.json", "new.csv"}},
		{Failed, "cannot save", []string{"fit", "y ~ z", "rows.csv", "--save", "absent/fit.json"}}, // before the model is read
		{Failed, "not a regular file", []string{"fit", "y ~ x", "rows.csv", "--save", "."}},
	} {
		if got := run(t, c.args...); got.status != c.want || !strings.Contains(got.err, c.words) || got.out != "" {
			t.Errorf("%q: %+v", c.args, got)
		}
	}
}

func TestWorkBeyondTheMemoryIsRefused(t *testing.T) {
	inFolder(t)
	var told strings.Builder
	args := []string{"fit", "y ~ x", "rows.csv", "--draws", "50000", "--include", "draws"}
	if status := Run(t.Context(), args, Streams{Out: io.Discard, Err: &told}, 1<<20); status != Refused {
		t.Errorf("status %d: %s", status, &told)
	}
}

func TestAFitThatHasNotConvergedIsPrintedAndTold(t *testing.T) {
	inFolder(t)
	fit := run(t, "fit", "y ~ x", "rows.csv", "--method", "nuts", "--chains", "1", "--draws", "20", "--save", "fit.json", "--output", "csv")
	if fit.status != NotConverged || strings.Count(fit.out, "\n") != 21 || !strings.Contains(fit.err, "bayesd: warning ") {
		t.Errorf("%+v", fit)
	}
	for output, isTold := range map[string]bool{"csv": true, "json": false} {
		got := run(t, "predict", "fit.json", "new.csv", "--output", output)
		if got.status != NotConverged || got.out == "" || strings.Contains(got.err, "warning not_converged") != isTold {
			t.Errorf("%s: %+v", output, got)
		}
	}
}

func TestSavingSparesTheData(t *testing.T) {
	inFolder(t)
	rows := read(t, "rows.csv")
	if got := run(t, "fit", "y ~ x", "rows.csv", "--save", "./rows.csv"); got.status != Failed || read(t, "rows.csv") != rows {
		t.Errorf("%+v", got)
	}
}

func TestSavingKeepsTheOldFitUntilThereIsANewOne(t *testing.T) {
	inFolder(t)
	check(t, os.Mkdir("fits", 0o700))
	write(t, "fits/fit.json", "old")
	check(t, os.Symlink("fits/fit.json", "latest.json"))
	if run(t, "fit", "y ~ z", "rows.csv", "--save", "latest.json"); read(t, "fits/fit.json") != "old" {
		t.Error("a refused fit changed the file")
	}
	reader, err := os.Open("fits/fit.json")
	check(t, err)
	succeed(t, "fit", "y ~ x", "rows.csv", "--save", "latest.json")
	seen, err := io.ReadAll(reader)
	check(t, errors.Join(err, reader.Close()))
	if string(seen) != "old" {
		t.Error("the file changed under its reader")
	}
	info, err := os.Stat("fits/fit.json")
	check(t, err)
	files, err := filepath.Glob("fits/*")
	check(t, err)
	if !strings.HasPrefix(read(t, "fits/fit.json"), `{"format":`) || info.Mode().Perm() != 0o600 || len(files) != 1 {
		t.Errorf("mode %v, among %q", info.Mode(), files)
	}
}

// writerFunc is an io.Writer that cannot fail.
type writerFunc func(text string)

func (f writerFunc) Write(text []byte) (int, error) {
	f(string(text))
	return len(text), nil
}

func TestProgressShowsOnATerminalAndAnInterruptStopsTheFit(t *testing.T) {
	inFolder(t)
	write(t, "long.csv", rows+strings.Repeat("1.5,3\n", 2000))
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	var out, shown strings.Builder
	terminal := writerFunc(func(text string) {
		if shown.WriteString(text); strings.Contains(text, "chain ") {
			interrupt()
		}
	})
	const slow = "y ~ StudentT(3, a + z[i], 1); z[i] ~ Cauchy(0, 1); a ~ Normal(0, 1)"
	status := Run(ctx, []string{"fit", slow, "long.csv", "--save", "fit.json"}, Streams{Out: &out, Err: terminal, ErrIsTerminal: true}, memory)
	if status != Interrupted || out.Len() > 0 || !strings.HasSuffix(shown.String(), " \rbayesd: interrupted\n") {
		t.Errorf("status %d: %q", status, &shown)
	}
	if _, err := os.Stat("fit.json"); err == nil {
		t.Error("it saved a fit")
	}
}

func TestAnInterruptStopsAWaitForInput(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	stdin, typist := io.Pipe()
	go func() {
		_, _ = io.WriteString(typist, "x,y\n") // which returns once it has been read
		interrupt()
	}()
	got := runWith(ctx, Streams{In: stdin}, "fit", "y ~ x", "-")
	check(t, typist.Close())
	if got.status != Interrupted {
		t.Errorf("%+v", got)
	}
}

func TestProgressLines(t *testing.T) {
	for want, statuses := range map[string][]progress.Status{
		"deriving": {{Phase: "deriving"}},
		"warmup, try 2: chain 1 5%, chain 3 50%": {
			{Phase: "warmup", Try: 2, Chain: 1, Iteration: 60, Iterations: 1200},
			{Phase: "sampling", Try: 2, Chain: 3, Iteration: 600, Iterations: 1200},
		},
	} {
		if got := progressLine(statuses); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTextCannotDriveTheTerminal(t *testing.T) {
	inFolder(t)
	const controls = "\x1b\a\u009b\u202e\x7f"
	const model = "n ~ Poisson(rate[g]); rate[g] ~ Gamma(3, 5)"
	write(t, "labels.csv", "n,g\n3,a"+controls+"z\n1,b\n")
	commandLines := [][]string{
		{"fit", "--" + controls},
		{"fit", controls},
		{"fit", "y ~ `" + controls + "`", "rows.csv"},
		{"fit", model, "labels.csv", "--save", controls + "/fit.json"},
		{"fit", model, "labels.csv", "--method", controls},
	}
	for _, f := range formats {
		commandLines = append(commandLines, []string{"fit", model, "labels.csv", "--output", f.name})
	}
	for _, args := range commandLines {
		got := runWith(t.Context(), Streams{OutIsTerminal: true}, args...)
		if shown := got.out + got.err; strings.ContainsAny(shown, controls) || !strings.Contains(shown, `\u202e`) {
			t.Errorf("%q: %.600q", args, shown)
		}
	}
}

func TestATerminalGetsATable(t *testing.T) {
	inFolder(t)
	got := runWith(t.Context(), Streams{OutIsTerminal: true}, "fit", counts, "counts.csv")
	if want := succeed(t, "fit", counts, "counts.csv", "--output", "text"); got.out != want {
		t.Errorf("got %s, want %s", got.out, want)
	}
}

func TestHelpListsEachCommandsOwnFlags(t *testing.T) {
	for name, saves := range map[string]bool{"fit": true, "predict": false} {
		help := succeed(t, name, "--help")
		if !strings.Contains(help, "--derive QUESTIONS") || strings.Contains(help, "--save FILE") != saves {
			t.Error(help)
		}
	}
}
