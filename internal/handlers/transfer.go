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

	"bayesd/internal/budget"
	"bayesd/internal/fault"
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

// readBody sets aside memory only in proportion to what has arrived, whatever Content-Length says.
func (s *Server) readBody(ctx context.Context, w http.ResponseWriter, r *http.Request) ([]byte, error) {
	limit, start, connection := s.config.MaxBodyBytes, time.Now(), http.NewResponseController(w)
	tooLarge := func() error {
		return fault.At("", "the body is larger than the limit of %d bytes", limit).WithKind(fault.TooLarge)
	}
	if r.ContentLength > limit {
		return nil, tooLarge()
	}
	room := int(limit) + 1
	if r.ContentLength >= 0 {
		room = int(r.ContentLength) + 1
	}
	deadline, _ := ctx.Deadline()
	var body []byte
	for {
		if len(body) == cap(body) {
			size := min(room, max(transferChunk/2, 4*len(body)))
			if err := budget.Spend(ctx, size, "its body"); err != nil {
				return nil, err
			}
			body = append(make([]byte, 0, size), body...)
		}
		// The server's own read timeout is the grace period, which serves most requests.
		if by := slices.MinFunc([]time.Time{paced(start, len(body)), deadline}, time.Time.Compare); len(body) >= leastRate || by.Equal(deadline) {
			_ = connection.SetReadDeadline(by) // not every writer has a connection
		}
		n, err := r.Body.Read(body[len(body):cap(body)])
		switch body = body[:len(body)+n]; {
		case len(body) == room:
			return nil, tooLarge()
		case errors.Is(err, io.EOF): // at which net/http lifts the read deadline
			return body, nil
		case errors.Is(err, os.ErrDeadlineExceeded):
			return nil, refuse(http.StatusRequestTimeout, "the body arrived too slowly")
		case err != nil:
			return nil, fault.At("", "the body broke off after %d bytes", len(body)).WithKind(fault.Malformed)
		}
	}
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
	start, connection := time.Now(), http.NewResponseController(w)
	for sent := 0; sent < len(body); sent += chunk {
		// Neither the whole nor any one chunk may lag.
		_ = connection.SetWriteDeadline(slices.MinFunc([]time.Time{paced(start, sent+chunk), paced(time.Now(), chunk)}, time.Time.Compare))
		if _, err := w.Write(body[sent:min(sent+chunk, len(body))]); err != nil {
			return
		}
	}
}
