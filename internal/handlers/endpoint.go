package handlers

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"reflect"
	"slices"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"bayesd/internal/contract"
	"bayesd/internal/fault"
)

// endpoint is a computation and its path.
type endpoint struct {
	path           string
	request, reply reflect.Type
	answer         func(ctx context.Context, schema contract.Schema, body []byte) (document, error)
}

func endpoints() []endpoint {
	return slices.Concat(posteriorEndpoints, predictiveEndpoints)
}

// post makes an endpoint of a function from a valid request to its reply.
func post[Request, Reply any](path string, answer func(context.Context, *Request) (*Reply, error)) endpoint {
	return endpoint{
		path: path, request: reflect.TypeFor[Request](), reply: reflect.TypeFor[Reply](),
		answer: func(ctx context.Context, schema contract.Schema, body []byte) (document, error) {
			request, err := contract.Decode[Request](schema, body)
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
		body, err := s.readBody(w, r)
		if err != nil {
			return err
		}
		if body, err = decodeText(body); err != nil {
			return err
		}
		reply, err := e.answer(ctx, schema, body)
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

func (s *Server) readBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	tooLarge := func() error {
		return fault.At("", "the body is larger than the limit of %d bytes", s.config.MaxBodyBytes).WithKind(fault.TooLarge)
	}
	if r.ContentLength > s.config.MaxBodyBytes {
		return nil, tooLarge()
	}
	var body bytes.Buffer
	body.Grow(int(r.ContentLength) + bytes.MinRead)
	_, err := body.ReadFrom(http.MaxBytesReader(w, r.Body, s.config.MaxBodyBytes))
	if _, is := errors.AsType[*http.MaxBytesError](err); is {
		return nil, tooLarge()
	}
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, refuse(http.StatusRequestTimeout, "the body did not arrive in time")
	case err != nil:
		return nil, fault.At("", "the body broke off after %d bytes", body.Len()).WithKind(fault.Malformed)
	}
	return body.Bytes(), nil
}

// decodeText turns UTF-8, or UTF-16 with a byte-order mark, into plain UTF-8.
func decodeText(raw []byte) ([]byte, error) {
	text, read, err := transform.Bytes(unicode.BOMOverride(encoding.UTF8Validator), raw)
	if err != nil {
		return nil, fault.At("", "byte %d, on line %d, is not UTF-8; save the text as UTF-8", read+1, bytes.Count(text, []byte("\n"))+1).WithKind(fault.Malformed)
	}
	return text, nil
}
