// Package modeltest reads files of models that carry their expected refusals inline, and binds models for other tests.
//
// A file is split into chunks by lines of ---. A chunk's first line is a comment that describes its data, in a way that is up to
// the test. A line on which a refusal is expected ends in ### and a quoted regular expression, which its words must match. A § in
// that line marks the column that it must point to.
//
//	# y x
//	y ~ Normal(a + §b * x, 1)  ### `"b" is neither defined`
//	a ~ Normal(0, 1)
package modeltest

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/resolve"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// Chunk is one model of a file.
type Chunk struct {
	Header string // the first line, without its #
	Text   string // without the marks

	words        *regexp.Regexp // nil if no refusal is expected
	line, column int
}

// Run makes a subtest of each chunk of the files that match a pattern. It is named after the chunk's place.
func Run(t *testing.T, pattern string, test func(*testing.T, Chunk)) {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no file matches %s: %v", pattern, err)
	}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		first := 1
		for text := range strings.SplitSeq(strings.ReplaceAll(string(content), "\r\n", "\n"), "\n---\n") {
			lines := strings.Split(text, "\n")
			t.Run(fmt.Sprintf("%s:%d", filepath.Base(path), first), func(t *testing.T) { test(t, readChunk(t, lines)) })
			first += len(lines) + 1
		}
	}
}

func readChunk(t *testing.T, lines []string) Chunk {
	t.Helper()
	header, hasHeader := strings.CutPrefix(lines[0], "#")
	if !hasHeader {
		t.Fatal("a chunk must start with a comment that describes its data")
	}
	c := Chunk{Header: strings.TrimSpace(header)}
	for i, line := range lines {
		code, quoted, isRefused := strings.Cut(line, "###")
		if !isRefused {
			continue
		}
		if c.words != nil {
			t.Fatal("a chunk can expect only one refusal")
		}
		pattern, err := strconv.Unquote(strings.TrimSpace(quoted))
		if err != nil {
			t.Fatalf("%s: %v", quoted, err)
		}
		c.words = regexp.MustCompile(pattern)
		c.line = i + 1
		before, after, isMarked := strings.Cut(code, "§")
		if isMarked {
			c.column = utf8.RuneCountInString(before) + 1
		}
		lines[i] = before + after
	}
	c.Text = strings.Join(lines, "\n")
	return c
}

// Check holds err against what the chunk expects.
//
// The words are matched against the place and the detail, as in "/y/2 row 3: y is …". A refusal that has no place in
// the model is expected on the chunk's first line.
func (c Chunk) Check(t *testing.T, err error) {
	t.Helper()
	if c.words == nil {
		if err != nil {
			t.Errorf("%s\nis refused: %v", c.Text, err)
		}
		return
	}
	refusal, isRefusal := errors.AsType[*fault.Error](err)
	if !isRefusal {
		t.Errorf("%s\ngives %v, want a refusal that matches %s", c.Text, err, c.words)
		return
	}
	f := refusal.Faults[0]
	words := f.Pointer + ": " + f.Detail
	if f.Row > 0 {
		words = fmt.Sprintf("%s row %d: %s", f.Pointer, f.Row, f.Detail)
	}
	if !c.words.MatchString(words) || max(f.Line, 1) != c.line || c.column > 0 && f.Column != c.column {
		t.Errorf("%s\n got %d:%d %s\nwant %d:%d %s", c.Text, f.Line, f.Column, words, c.line, c.column, c.words)
	}
}

// Table reads a JSON object of columns.
func Table(t *testing.T, columns string) *table.Table {
	t.Helper()
	data, err := table.ReadJSON(t.Context(), jsontext.NewDecoder(strings.NewReader(columns)))
	if err != nil {
		t.Fatalf("%s: %v", columns, err)
	}
	return data
}

// Bind resolves a model, and binds it to a JSON object of columns. Neither may be refused.
func Bind(t *testing.T, text, columns string) *design.Design {
	t.Helper()
	data := Table(t, columns)
	model, err := resolve.Model(text, resolve.SchemaOf(data))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	d, err := design.Bind(t.Context(), model, data)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return d
}
