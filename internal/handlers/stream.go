package handlers

import (
	"context"
	"net/http"
	"time"

	"bayesd/internal/bayes"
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
func stream(ctx context.Context, w http.ResponseWriter, answer func(context.Context) (document, error)) error {
	ctx, progress := bayes.WithProgress(ctx)
	var reply document
	done := make(chan error, 1)
	go func() {
		done <- parallel.Recovering(func() (err error) {
			reply, err = answer(ctx)
			return err
		})
	}()

	header := w.Header()
	header.Set("Content-Type", mediaEvents)
	header.Set("Cache-Control", "no-store")
	header.Set("X-Accel-Buffering", "no") // or nginx holds the events back
	send := func(event string, data document) {
		// If the caller has hung up, the context ends and so does the work.
		_, _ = w.Write(append(contract.Append([]byte("event: "+event+"\ndata: "), data), "\n\n"...))
		_ = http.NewResponseController(w).Flush()
	}
	ticker := time.NewTicker(progressInterval)
	defer ticker.Stop()
	for {
		for _, status := range progress.Now() {
			send("progress", status)
		}
		select {
		case <-ticker.C:
		case err := <-done:
			if err != nil {
				send("problem", problemOf(err))
				return sentProblem{err}
			}
			send("result", reply)
			return nil
		}
	}
}
