// Package cli is the subcommands fit and predict, for scripts. Each makes a form of its arguments, and has the handlers answer it.
//
// arguments.go reads the command line, inputs.go the files that it names, progress.go shows the work, and save.go stores the fit.
package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"bayesd/internal/fault"
	"bayesd/internal/handlers"
)

// Status is the process's exit status.
type Status int

// Scripts depend on these numbers.
const (
	Converged    Status = 0
	Failed       Status = 1
	Misused      Status = 2
	Refused      Status = 3
	NotConverged Status = 4
	Interrupted  Status = 130
)

// Streams are the standard ones.
type Streams struct {
	In                           io.Reader
	Out, Err                     io.Writer
	OutIsTerminal, ErrIsTerminal bool
}

// StandardStreams are those of the process.
func StandardStreams() Streams {
	return Streams{
		In: os.Stdin, Out: os.Stdout, Err: os.Stderr,
		OutIsTerminal: term.IsTerminal(int(os.Stdout.Fd())),
		ErrIsTerminal: term.IsTerminal(int(os.Stderr.Fd())),
	}
}

// Run takes arguments that start with a subcommand. The work may hold so many bytes of memory, and stops when ctx ends.
func Run(ctx context.Context, args []string, streams Streams, memory int64) Status {
	j, err := parse(args, streams.OutIsTerminal)
	if errors.Is(err, flag.ErrHelp) {
		fmt.Fprint(streams.Out, j.help())
		return Converged
	}
	if err != nil {
		streams.tell("%v; see bayesd %s --help", err, args[0])
		return Misused
	}
	isConverged, err := j.run(ctx, streams, memory)
	refusal, isRefusal := errors.AsType[handlers.Refusal](err)
	switch {
	case err != nil && ctx.Err() != nil:
		streams.tell("interrupted")
		return Interrupted
	case isRefusal:
		fmt.Fprint(streams.Err, "bayesd: ", refusal)
		return Refused
	case err != nil:
		streams.tell("%v", err)
		return Failed
	case !isConverged:
		streams.tell("the fit did not converge, so its figures cannot be trusted")
		return NotConverged
	}
	return Converged
}

func (j *job) run(ctx context.Context, streams Streams, memory int64) (isConverged bool, err error) {
	if j.saveTo != "" {
		// Better to learn of a wrong path before a long fit than after it.
		if err := checkWritable(j.saveTo, j.inputs); err != nil {
			return false, fmt.Errorf("cannot save the fit to %s: %w", j.saveTo, err)
		}
	}
	call, err := j.call(ctx, streams.In)
	if err != nil {
		return false, err
	}
	ctx, stopShowing := showProgress(ctx, streams)
	outcome, err := call.Answer(ctx, memory)
	stopShowing()
	if err != nil {
		return false, err
	}
	if j.saveTo != "" {
		if err := saveWhole(j.saveTo, outcome.Fit); err != nil {
			return false, fmt.Errorf("cannot save the fit to %s: %w", j.saveTo, err)
		}
	}
	if err := streams.print(outcome.Body); err != nil {
		return false, err
	}
	if !j.format.showsWarnings {
		for _, w := range outcome.Warnings {
			streams.tell("warning %s: %s", w.Code, w.Detail)
		}
	}
	return outcome.IsConverged, nil
}

// tell writes a line on standard error, with nothing in it that a terminal would obey.
func (s Streams) tell(format string, args ...any) {
	fmt.Fprintln(s.Err, "bayesd:", fault.Visible(fmt.Sprintf(format, args...)))
}

// print escapes, for a terminal, the controls that JSON, CSV and SVG allow in a label.
func (s Streams) print(body []byte) error {
	if s.OutIsTerminal {
		lines := strings.Split(string(body), "\n")
		for i, line := range lines {
			lines[i] = fault.Visible(line)
		}
		body = []byte(strings.Join(lines, "\n"))
	}
	_, err := s.Out.Write(body)
	return err
}
