package handlers

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"slices"
	"strconv"
	"time"

	"bayesd/internal/fault"
	"bayesd/internal/unpack"
)

// A body, in either direction, must move at leastRate after a grace period. Otherwise a slow peer could hold its
// memory for as long as it liked.
const (
	TransferGrace = 10 * time.Second
	leastRate     = 64 << 10 // bytes a second
	transferChunk = 64 << 10
)

func paced(start time.Time, bytes int) time.Time {
	return start.Add(TransferGrace + time.Duration(bytes/leastRate)*time.Second)
}

// pacedBody is a request's body that must keep up the least rate, and end by a deadline.
type pacedBody struct {
	io.Reader
	connection      *http.ResponseController
	start, deadline time.Time
	read            int
}

func (b *pacedBody) Read(into []byte) (int, error) {
	// The server's own read timeout is the grace period, which serves most requests. At the body's end, net/http lifts the deadline.
	by := slices.MinFunc([]time.Time{paced(b.start, b.read), b.deadline}, time.Time.Compare)
	if b.read >= leastRate || by.Equal(b.deadline) {
		_ = b.connection.SetReadDeadline(by) // not every writer has a connection
	}
	n, err := b.Reader.Read(into)
	b.read += n
	return n, err
}

func (s *Server) readBody(ctx context.Context, w http.ResponseWriter, r *http.Request) ([]byte, error) {
	limit := s.config.MaxBodyBytes
	tooLarge := func() error {
		return fault.At("", "the body is larger than the limit of %d bytes", limit).WithKind(fault.TooLarge)
	}
	if r.ContentLength > limit {
		return nil, tooLarge()
	}
	deadline, _ := ctx.Deadline()
	arriving := &pacedBody{Reader: r.Body, connection: http.NewResponseController(w), start: time.Now(), deadline: deadline}
	body, err := unpack.ReadAll(ctx, arriving, int(r.ContentLength), int(limit))
	switch {
	case err == nil:
		return body, nil
	case errors.Is(err, unpack.ErrTooLong):
		return nil, tooLarge()
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, refuse(http.StatusRequestTimeout, "the body arrived too slowly")
	case errors.Is(err, context.DeadlineExceeded):
		return nil, err
	}
	return nil, fault.At("", "the body broke off after %d bytes", arriving.read).WithKind(fault.Malformed)
}

// drain sends the reply that has been written, and then discards what is left of the request. Many clients send their whole body
// before they read, and closing the connection on them would turn the reply into a reset.
func drain(w http.ResponseWriter, r *http.Request) {
	const mostBytes, longest = 1 << 30, 30 * time.Second
	connection := http.NewResponseController(w)
	if r.ContentLength == 0 || r.ContentLength > mostBytes || connection.Flush() != nil {
		return
	}
	start := time.Now()
	_ = connection.SetReadDeadline(paced(start, 0))
	body := &pacedBody{Reader: r.Body, connection: connection, start: start, deadline: start.Add(longest)}
	_, _ = io.CopyN(io.Discard, body, mostBytes)
}

func write(w http.ResponseWriter, status int, mediaType string, body []byte) {
	header := w.Header()
	header.Set("Content-Type", mediaType)
	header.Set("Content-Length", strconv.Itoa(len(body)))
	header.Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	writePaced(w, body)
}

// writePaced gives up on a caller who has hung up or reads too slowly, who cannot be told.
func writePaced(w http.ResponseWriter, body []byte) {
	if len(body) <= transferChunk { // the kernel's buffer takes it
		_, _ = w.Write(body)
		return
	}
	const chunk = 16 * transferChunk
	start := time.Now()
	connection := http.NewResponseController(w)
	for sent := 0; sent < len(body); sent += chunk {
		// Neither the whole nor any one chunk may lag.
		deadlines := []time.Time{paced(start, sent+chunk), paced(time.Now(), chunk)}
		_ = connection.SetWriteDeadline(slices.MinFunc(deadlines, time.Time.Compare))
		if _, err := w.Write(body[sent:min(sent+chunk, len(body))]); err != nil {
			return
		}
	}
}
