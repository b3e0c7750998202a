package handlers

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"time"

	"bayesd/internal/contract"
	"bayesd/internal/fault"
)

// endpoint is a computation and its path.
type endpoint struct {
	path           string
	request, reply reflect.Type
	answer         func(ctx context.Context, schema contract.Schema, in input) (document, error)
}

// input is a request's body.
type input struct {
	json    []byte
	uploads []upload
}

// exactEndpoints answer in closed form or by quadrature, and may be part of a batch.
var exactEndpoints = slices.Concat(posteriorEndpoints, predictiveEndpoints, compareEndpoints, poolEndpoints, elicitEndpoints)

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
			return answer(ctx, request)
		},
	}
}

// compute is the one adapter from HTTP to an endpoint and back.
func (s *Server) compute(e endpoint, schema contract.Schema) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		timeout, err := s.timeout(r)
		if err != nil {
			return err
		}
		ctx, cancel := context.WithTimeout(r.Context(), timeout)
		defer cancel()
		in, err := s.readInput(w, r, schema)
		if err != nil {
			return err
		}
		reply, err := e.answer(ctx, schema, in)
		if errors.Is(err, context.DeadlineExceeded) {
			return refuse(http.StatusServiceUnavailable, fmt.Sprintf("the answer was not ready within the deadline of %v", timeout))
		}
		if err != nil {
			return err
		}
		writeJSON(w, http.StatusOK, mediaJSON, reply)
		return nil
	}
}

// timeout reads the query, in which nothing else may stand: an ignored ?seed=7 would change the question.
func (s *Server) timeout(r *http.Request) (time.Duration, error) {
	if r.URL.RawQuery == "" {
		return s.config.Timeout, nil
	}
	query := r.URL.Query()
	if len(query) != 1 || len(query["timeout"]) != 1 {
		return 0, fault.At("", "the query may hold only timeout, once, as in ?timeout=2s; everything else goes in the body")
	}
	asked, err := time.ParseDuration(query.Get("timeout"))
	if err != nil || asked <= 0 {
		return 0, fault.At("", "timeout must be a positive duration such as 2s or 500ms, not %s", fault.Quote(query.Get("timeout")))
	}
	return min(asked, s.config.Timeout), nil
}
