package handlers

import (
	"net/http"
	"sync"

	"bayesd/internal/budget"
	"bayesd/internal/contract"
)

const (
	mediaJSON    = "application/json"
	mediaProblem = "application/problem+json"
)

// document is a value of one of the wire types.
type document = any

var replyBuffers = sync.Pool{New: func() any { return new([]byte) }}

// largestPooled keeps a few huge replies from pinning memory that no budget counts.
const largestPooled = 2 << 20

func writeJSON(w http.ResponseWriter, status int, mediaType string, reply document) {
	withJSON(reply, func(body []byte) { write(w, status, mediaType, body) })
}

func withJSON(reply document, use func(body []byte)) {
	buffer, _ := replyBuffers.Get().(*[]byte)
	*buffer = append(contract.Append((*buffer)[:0], reply), '\n')
	if use(*buffer); cap(*buffer) <= largestPooled {
		replyBuffers.Put(buffer)
	}
}

// send writes an answer in the view that was asked for, once the ticket has given back all that the work held.
func send(w http.ResponseWriter, ticket *budget.Ticket, mediaType string, reply document) {
	finish := func(body []byte) {
		ticket.Finish(cap(body))
		write(w, http.StatusOK, mediaType, body)
	}
	if fit, isFit := reply.(*fitReply); isFit && mediaType == mediaCSV {
		mediaType += "; charset=utf-8"
		finish(fit.csv(w.Header()))
		return
	}
	withJSON(reply, finish)
}
