package integration

import (
	"bytes"
	"mime/multipart"
	"net/http"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const (
	uploadedModel = "y ~ Poisson(θ * x)\nθ ~ Gamma(3, 5)"
	uploadedCSV   = "x,y\n8,10\n12.5,20\n"
)

// formOf encodes names and contents, given in turn.
func formOf(t *testing.T, parts ...string) (body, contentType string) {
	t.Helper()
	var encoded bytes.Buffer
	writer := multipart.NewWriter(&encoded)
	for i := 0; i < len(parts); i += 2 {
		if err := writer.WriteField(parts[i], parts[i+1]); err != nil {
			t.Fatal(err)
		}
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	return encoded.String(), writer.FormDataContentType()
}

func (s service) postAs(path, body, contentType string) reply {
	s.t.Helper()
	return s.post(path, body, "Content-Type", contentType)
}

func TestAFormIsAnsweredAsItsJSON(t *testing.T) {
	s := start(t)
	want := s.answer(modelFitPath, `{"model":`+encode(t, uploadedModel)+`,"data":{"x":[8,12.5],"y":[10,20]},
		"seed":7,"draws":100,"include":["draws"],"summary":{"level":0.5},"predict":{"data":{"x":[1,2]}}}`)
	utf16 := func(text string) string {
		encoded, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		if err != nil {
			t.Fatal(err)
		}
		return encoded
	}
	for name, files := range map[string]struct{ model, data, predict string }{
		"CSV":          {uploadedModel, uploadedCSV, "x\n1\n2\n"},
		"marked":       {"\uFEFF" + uploadedModel, "\uFEFF" + uploadedCSV, "\uFEFFx\r\n1\r\n2"},
		"UTF-16":       {utf16(uploadedModel), utf16("x\ty\r\n8\t10\r\n12.5\t20\r\n"), utf16("x\n1\n2")},
		"semicolons":   {uploadedModel, "x;y\n8;10\n12,5;20\n", "x;note\n1;a\n2;b\n"},
		"JSON columns": {uploadedModel, `{"x":[8,12.5],"y":[10,20]}`, `{"x":[1,2]}`},
		"JSON rows":    {uploadedModel, `[{"x":8,"y":10},{"x":12.5,"y":20}]`, `{"data":[{"x":1},{"x":2}]}`},
	} {
		body, contentType := formOf(t, "data", files.data, "model", files.model, "predict", files.predict,
			"seed", "7", "draws", "100", "include", "draws", "summary", `{"level":0.5}`)
		if got := s.postAs(modelFitPath, body, contentType); !bytes.Equal(got.body, want.body) {
			t.Errorf("%s: got %.300s\nwant %.300s", name, got.body, want.body)
		}
	}
}

func TestWrongForms(t *testing.T) {
	s := start(t)
	for _, c := range []struct {
		parts          []string
		status         int
		pointer, words string
	}{
		{[]string{"sed", "7"}, 422, "/sed", `did you mean "seed"`},
		{[]string{"seed", "seven"}, 422, "/seed", "whole number"},
		{[]string{"include", "draws, drows"}, 422, "/include/1", "drows"},
		{[]string{"data", uploadedCSV, "data", uploadedCSV}, 422, "/data", "twice"},
		{[]string{"data", "\n"}, 422, "/data", "empty"},
		{[]string{"data", "counts.csv"}, 422, "/data", "data=@counts.csv"},
		{[]string{"data", "x,y\ncaf\xe9,1"}, 400, "/data", "line 2"},
		{[]string{"data", "\uFEFFx,y\ncaf\xe9,1"}, 400, "/data", "byte 11"},
		{[]string{"data", uploadedCSV, "predict", "z\n1"}, 422, "/predict/data", `column "x"`},
	} {
		body, contentType := formOf(t, append(c.parts, "model", uploadedModel)...)
		if got := s.postAs(modelFitPath, body, contentType); got.status != c.status || got.at("/errors/0/pointer") != c.pointer || !got.mentions(c.words) {
			t.Errorf("%q: want %d at %s with %q, got %.400s", c.parts, c.status, c.pointer, c.words, got.body)
		}
	}
}

func TestBrokenForms(t *testing.T) {
	s := start(t)
	body, contentType := formOf(t, "model", uploadedModel, "data", uploadedCSV)
	for end := range len(body) - len("\r\n") {
		if got := s.postAs(modelCheckPath, body[:end], contentType); got.status != http.StatusBadRequest {
			t.Errorf("cut after %q: %.200s", body[:end], got.body)
		}
	}
	for _, wrong := range []string{"multipart/form-data", "multipart/form-data; boundary=other"} {
		if got := s.postAs(modelCheckPath, body, wrong); got.status != http.StatusBadRequest {
			t.Errorf("%s: %.200s", wrong, got.body)
		}
	}
	if got := s.postAs(poisson, body, contentType); got.status != http.StatusUnsupportedMediaType {
		t.Errorf("a route that takes no form: %.200s", got.body)
	}
}
