package handlers

import (
	"context"
	"math"
	"net/http"
	"time"

	"bayesd/internal/bayes/progress"
	"bayesd/internal/budget"
	"bayesd/internal/contract"
	"bayesd/internal/parallel"
)

const (
	mediaEvents      = "text/event-stream"
	progressInterval = 250 * time.Millisecond
)

// sentProblem is an error that the caller has been told of already, in an event.
type sentProblem struct{ error }

func (p sentProblem) Unwrap() error { return p.error }

// stream sends server-sent events: progress, a few times a second, and then one result or problem.
func stream(ticket *budget.Ticket, w http.ResponseWriter, answer func(context.Context) (document, error)) error {
	ctx, board := progress.With(ticket)
	var reply document
	done := make(chan error, 1)
	go func() {
		done <- parallel.Recovering(func() (err error) {
			defer ticket.Finish(math.MaxInt) // the cores are free even if the reader is slow
			reply, err = answer(ctx)
			return err
		})
	}()

	header := w.Header()
	header.Set("Content-Type", mediaEvents+utf8Suffix)
	header.Set("Cache-Control", "no-store")
	header.Set("X-Accel-Buffering", "no") // or nginx holds the events back
	emit := func(event string, data document) {
		// If the caller has hung up, the context ends and so does the work.
		writePaced(w, append(contract.Append([]byte("event: "+event+"\ndata: "), data), "\n\n"...))
		_ = http.NewResponseController(w).Flush()
	}
	ticker := time.NewTicker(progressInterval)
	defer ticker.Stop()
	for {
		for _, status := range board.Now() {
			emit("progress", status)
		}
		select {
		case <-ticker.C:
		case err := <-done:
			if err != nil {
				emit("problem", problemOf(err))
				return sentProblem{err}
			}
			emit("result", reply)
			return nil
		}
	}
}
