package cli

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"bayesd/internal/bayes/progress"
)

const progressInterval = 200 * time.Millisecond

// showProgress rewrites one line of a terminal with what the work under the returned context is doing. stop erases it.
func showProgress(ctx context.Context, streams Streams) (_ context.Context, stop func()) {
	if !streams.ErrIsTerminal {
		return ctx, func() {}
	}
	ctx, board := progress.With(ctx)
	stopped := make(chan struct{})
	var showing sync.WaitGroup
	showing.Go(func() {
		ticker := time.NewTicker(progressInterval)
		defer ticker.Stop()
		// Spaces cover the last line, since not every terminal knows the code that erases it.
		width := 0
		for {
			select {
			case <-ticker.C:
				line := progressLine(board.Now())
				width = max(width, len(line))
				fmt.Fprintf(streams.Err, "\r%-*s", width, line)
			case <-stopped:
				fmt.Fprintf(streams.Err, "\r%*s\r", width, "")
				return
			}
		}
	})
	return ctx, func() {
		close(stopped)
		showing.Wait()
	}
}

// progressLine shows only the first few chains, since a line that wraps cannot be rewritten.
func progressLine(statuses []progress.Status) string {
	const mostChains = 4
	first := statuses[0]
	if first.Chain == 0 {
		return first.Phase
	}
	var chains []string
	for _, s := range statuses[:min(len(statuses), mostChains)] {
		chains = append(chains, fmt.Sprintf("chain %d %d%%", s.Chain, 100*s.Iteration/s.Iterations))
	}
	phase := first.Phase
	if first.Try > 1 {
		phase += fmt.Sprintf(", try %d", first.Try)
	}
	return phase + ": " + strings.Join(chains, ", ")
}
