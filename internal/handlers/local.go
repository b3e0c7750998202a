package handlers

import (
	"bytes"
	"cmp"
	"context"
	"math"
	"net/http"
	"slices"
	"time"

	"bayesd/api"
	"bayesd/internal/budget"
	"bayesd/internal/chart"
	"bayesd/internal/contract"
	"bayesd/internal/fault"
	"bayesd/internal/parallel"
	"bayesd/internal/unpack"
)

// Call is a form for a route that fits or predicts, from within the process.
type Call struct {
	Path      string
	Fields    []Field
	MediaType string // of the reply
	// KeepsFit asks for the portable fit beside the reply, and ShowsFit leaves it in the reply too.
	KeepsFit, ShowsFit bool
}

// Field is a part of a form.
type Field struct {
	Name    string
	Content []byte
}

// Outcome is the reply to a Call, with what not every media type has a place for.
type Outcome struct {
	Body        []byte
	Fit         []byte // as JSON
	Warnings    []fault.Warning
	IsConverged bool
}

// Refusal is what was wrong with a Call, in lines that are safe for a terminal.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// MaxFieldBytes bounds a Field, before and after it is unpacked.
const MaxFieldBytes = 1 << 30

// Answer gives what a server would, with no deadline. The work may hold so many bytes of memory.
func (c Call) Answer(ctx context.Context, memory int64) (outcome Outcome, err error) {
	limits := DefaultConfig().Limits
	limits.Memory = memory
	ticket := budget.New(limits, func(time.Duration) {}).Open(ctx, math.MaxInt64)
	defer ticket.Close()
	err = parallel.Recovering(func() (err error) {
		outcome, err = c.answer(ticket)
		return err
	})
	if err == nil {
		return outcome, nil
	}
	err = cmp.Or(ctx.Err(), ticket.Refusal(), err)
	if p := problemOf(err); p.Status < statusHungUp {
		return outcome, Refusal(p.inWords(err))
	}
	return outcome, err
}

func (c Call) answer(ticket *budget.Ticket) (Outcome, error) {
	spec, err := contract.Load(ticket, api.Spec)
	if err != nil {
		return Outcome{}, err
	}
	schema, err := spec.Request(c.Path)
	if err != nil {
		return Outcome{}, err
	}
	if !slices.Contains(schema.Offers, c.MediaType) {
		return Outcome{}, fault.At("", "the reply can be %s, not %s", fault.List(schema.Offers, "or"), c.MediaType)
	}
	in, err := formOf(ticket, schema, c.parts())
	if err != nil {
		return Outcome{}, err
	}
	in.view = view{c.MediaType, chart.UsualWidth}
	place := slices.IndexFunc(modelEndpoints, func(e endpoint) bool { return e.path == c.Path })
	reply, err := modelEndpoints[place].answer(ticket, schema, in)
	if err != nil {
		return Outcome{}, err
	}
	outcome := c.outcomeOf(reply)
	sent := recorder{header: http.Header{}}
	send(&sent, ticket, in.view, reply)
	outcome.Body = sent.Bytes()
	return outcome, nil
}

func (c Call) parts() (parts []part) {
	for _, f := range c.Fields {
		file := unpack.File{Content: f.Content, Pointer: "/" + f.Name, Limit: MaxFieldBytes}
		parts = append(parts, part{File: file, name: f.Name, isFile: true})
	}
	if c.KeepsFit && !c.ShowsFit {
		parts = append(parts, part{File: unpack.File{Content: []byte("fit"), Limit: MaxFieldBytes}, name: "include"})
	}
	return parts
}

// outcomeOf takes the fit out of a reply that is not to show it.
func (c Call) outcomeOf(reply document) (outcome Outcome) {
	switch r := reply.(type) {
	case *predictReply:
		outcome = Outcome{Warnings: r.Warnings, IsConverged: r.isConverged}
	case *fitReply:
		outcome = Outcome{Warnings: r.Warnings, IsConverged: r.Diagnostics.Converged}
		if c.KeepsFit {
			outcome.Fit = append(contract.Append(nil, r.Fit), '\n')
		}
		if !c.ShowsFit {
			r.Fit = nil
		}
	}
	return outcome
}

// recorder is an http.ResponseWriter that keeps the body.
type recorder struct {
	bytes.Buffer
	header http.Header
}

func (r *recorder) Header() http.Header { return r.header }
func (r *recorder) WriteHeader(int)     {}
