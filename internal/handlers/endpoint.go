package handlers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"slices"

	"bayesd/internal/budget"
	"bayesd/internal/contract"
	"bayesd/internal/unpack"
)

// endpoint is a computation and its path.
type endpoint struct {
	path           string
	request, reply reflect.Type
	answer         func(ctx context.Context, schema contract.Schema, in input) (document, error)
}

// input is a request's body, and how it wants the reply.
type input struct {
	json    []byte
	uploads []unpack.File
	repeat  int // how many equal requests came before it in its batch
	view
}

// view is the form of a reply.
type view struct {
	mediaType string
	plotWidth int
}

// exactEndpoints answer in closed form or by quadrature, and may be part of a batch.
var exactEndpoints = slices.Concat(posteriorEndpoints, predictiveEndpoints, compareEndpoints, planEndpoints, poolEndpoints,
	elicitEndpoints)

func (s *Server) endpoints() []endpoint {
	return slices.Concat(exactEndpoints, modelEndpoints, []endpoint{post("/v1/batch", s.batch)})
}

// post makes an endpoint of a function from a valid request to its reply.
func post[Request, Reply any](path string, answer func(context.Context, *Request) (*Reply, error)) endpoint {
	return endpoint{
		path: path, request: reflect.TypeFor[Request](), reply: reflect.TypeFor[Reply](),
		answer: func(ctx context.Context, schema contract.Schema, in input) (document, error) {
			request, err := contract.Decode[Request](ctx, schema, in.json)
			if target, ok := document(request).(takesUploads); ok && err == nil {
				err = attach(ctx, target, in.uploads)
			}
			if err != nil {
				return nil, err
			}
			if r, ok := document(request).(interface{ prepareFor(view) }); ok {
				r.prepareFor(in.view)
			}
			reporter, hasSummaries := document(request).(reports)
			// A model's seed is made from its data, which may have come as a file.
			_, hasTables := document(request).(takesUploads)
			if hasSummaries && !hasTables {
				reporter.presentation().deriveSeed(path, request, in.repeat)
			}
			reply, err := answer(ctx, request)
			if hasSummaries && err == nil {
				err = reporter.presentation().checkThresholds(reply)
			}
			if hasTables && err == nil {
				err = payForNames(ctx, reply)
			}
			if r, ok := document(request).(holdsModels); ok && err != nil {
				return nil, modelError{err, r}
			}
			return reply, err
		},
	}
}

// payForNames asks for the room to write a reply's text. A name that is held once may be written for every row.
func payForNames(ctx context.Context, reply document) error {
	const copies = 4 // as a table for the terminal: escaped, joined to its row's label, and in a buffer that doubles
	return budget.Spend(ctx, copies*contract.TextSize(reply), "the names and labels in its reply")
}

// compute is the one adapter from HTTP to an endpoint and back.
func (s *Server) compute(e endpoint, schema contract.Schema) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		asked, err := s.readQuery(r, schema)
		if err != nil {
			return err
		}
		ticket := s.budget.Open(r.Context(), asked.timeout)
		defer ticket.Close()
		accept, err := negotiate(w, r, schema.Offers)
		if err != nil {
			return err
		}
		explain := func(err error) error {
			err = cmp.Or(ticket.Refusal(), err)
			switch {
			case errors.Is(err, context.DeadlineExceeded):
				return refuse(http.StatusServiceUnavailable, fmt.Sprintf("the answer was not ready within the deadline of %v", asked.timeout))
			case err != nil && errors.Is(context.Cause(r.Context()), ErrStopping):
				return stopping()
			}
			return err
		}
		in, err := s.readInput(ticket, w, r, schema)
		if err == nil && accept == mediaSVG {
			err = admitDrawing(ticket)
		}
		if err != nil {
			return explain(err)
		}
		in.view = view{accept, asked.width}
		answer := func(ctx context.Context) (document, error) {
			reply, err := e.answer(ctx, schema, in)
			err = explain(err)
			if err == nil {
				s.metrics.recordFits(reply)
			}
			return reply, err
		}
		if accept == mediaEvents {
			return stream(ticket, w, answer)
		}
		reply, err := answer(ticket)
		if err == nil {
			send(w, ticket, in.view, reply)
		}
		return err
	}
}
