package handlers

import (
	"net/http"
	"strconv"
	"sync"

	"bayesd/internal/contract"
)

const (
	mediaJSON    = "application/json"
	mediaProblem = "application/problem+json"
)

// document is a value of one of the wire types.
type document = any

var replyBuffers = sync.Pool{New: func() any { return new([]byte) }}

// largestPooled keeps one huge reply from pinning its memory.
const largestPooled = 16 << 20

func writeJSON(w http.ResponseWriter, status int, mediaType string, reply document) {
	buffer, _ := replyBuffers.Get().(*[]byte)
	*buffer = append(contract.Append((*buffer)[:0], reply), '\n')
	write(w, status, mediaType, *buffer)
	if cap(*buffer) <= largestPooled {
		replyBuffers.Put(buffer)
	}
}

func write(w http.ResponseWriter, status int, mediaType string, body []byte) {
	header := w.Header()
	header.Set("Content-Type", mediaType)
	header.Set("Content-Length", strconv.Itoa(len(body)))
	header.Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	_, _ = w.Write(body) // a caller who has hung up cannot be told
}
