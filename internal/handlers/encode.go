package handlers

import (
	"bytes"
	"fmt"
	"math"
	"net/http"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"bayesd/internal/bayes/summary"
)

const (
	mediaJSON    = "application/json"
	mediaProblem = "application/problem+json"
)

// document is a value of one of the wire types.
type document = any

var encodeOptions = json.JoinOptions(
	jsontext.AllowDuplicateNames(true), // there are none, and looking for them is slow
	jsontext.AllowInvalidUTF8(true),    // a refusal may echo a path, which need not be text
	json.WithMarshalers(json.JoinMarshalers(json.MarshalToFunc(encodeFigure), json.MarshalToFunc(encodeTable))),
)

// encodeFigure writes null for a quantity that does not exist or is infinite.
func encodeFigure(encoder *jsontext.Encoder, x *float64) error {
	if math.IsNaN(*x) || math.IsInf(*x, 0) {
		return encoder.WriteToken(jsontext.Null)
	}
	return encoder.WriteToken(jsontext.Float(*x + 0)) // −0 + 0 is 0
}

// encodeTable writes an object that keeps the quantities in order.
func encodeTable(encoder *jsontext.Encoder, table *summary.Table) error {
	if err := encoder.WriteToken(jsontext.BeginObject); err != nil {
		return err
	}
	for i := range *table {
		entry := &(*table)[i]
		if err := encoder.WriteToken(jsontext.String(entry.Name)); err != nil {
			return err
		}
		if err := json.MarshalEncode(encoder, &entry.Summary); err != nil {
			return err
		}
	}
	return encoder.WriteToken(jsontext.EndObject)
}

var replyBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// largestPooled keeps one huge reply from pinning its memory.
const largestPooled = 1 << 20

func writeJSON(w http.ResponseWriter, status int, mediaType string, reply document) error {
	buffer, _ := replyBuffers.Get().(*bytes.Buffer)
	defer func() {
		if buffer.Cap() <= largestPooled {
			buffer.Reset()
			replyBuffers.Put(buffer)
		}
	}()
	if err := json.MarshalWrite(buffer, reply, encodeOptions); err != nil {
		return fmt.Errorf("encoding %T: %w", reply, err)
	}
	buffer.WriteByte('\n')
	write(w, status, mediaType, buffer.Bytes())
	return nil
}

func write(w http.ResponseWriter, status int, mediaType string, body []byte) {
	header := w.Header()
	header.Set("Content-Type", mediaType)
	header.Set("Content-Length", strconv.Itoa(len(body)))
	header.Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	_, _ = w.Write(body) // a caller who has hung up cannot be told
}
