package handlers

import (
	"net/http"
	"reflect"
	"sync"

	"bayesd/internal/budget"
	"bayesd/internal/contract"
	"bayesd/internal/terminal"
)

const (
	mediaJSON    = "application/json"
	mediaProblem = "application/problem+json"
	mediaText    = "text/plain"
	utf8Suffix   = "; charset=utf-8"
)

// document is a value of one of the wire types.
type document = any

var replyBuffers = sync.Pool{New: func() any { return new([]byte) }}

// isWorthKeeping stops huge replies from pinning memory that no budget counts. A buffer of the size that draws take is kept only for as
// long as replies use much of it.
func isWorthKeeping(buffer []byte) bool {
	const small, large = 2 << 20, 16 << 20
	return cap(buffer) <= min(max(small, 4*len(buffer)), large)
}

func writeJSON(w http.ResponseWriter, status int, mediaType string, reply document) {
	withJSON(reply, func(body []byte) { write(w, status, mediaType, body) })
}

func withJSON(reply document, use func(body []byte)) {
	buffer, _ := replyBuffers.Get().(*[]byte)
	*buffer = append(contract.Append((*buffer)[:0], reply), '\n')
	if use(*buffer); isWorthKeeping(*buffer) {
		replyBuffers.Put(buffer)
	}
}

// send writes an answer in the view that was asked for, once the ticket has given back all that the work held.
func send(w http.ResponseWriter, ticket *budget.Ticket, v view, reply document) {
	mediaType := v.mediaType
	finish := func(body []byte) {
		ticket.Finish(cap(body))
		write(w, http.StatusOK, mediaType, body)
	}
	switch rows, isTabular := reply.(tabular); {
	case isTabular && mediaType == mediaCSV:
		mediaType += utf8Suffix
		finish(rows.csv(w.Header()))
	case mediaType == mediaSVG:
		picture, _ := reply.(drawable) // the spec offers SVG only for these
		w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'")
		finish([]byte(picture.figure().SVG(v.plotWidth)))
	case mediaType == mediaText:
		mediaType += utf8Suffix
		finish([]byte(terminal.Reply(reflect.ValueOf(reply))))
	default:
		withJSON(reply, finish)
	}
}
