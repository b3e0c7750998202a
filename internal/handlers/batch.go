package handlers

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"bayesd/internal/budget"
	"bayesd/internal/contract"
	"bayesd/internal/fault"
	"bayesd/internal/parallel"
)

// maxBatchBytes is about the size of the largest reply of a single route.
const maxBatchBytes = 128 << 20

type batchRequest struct {
	contract.HoldsRaw
	Requests []struct {
		ID   contract.ID  `json:"id"`
		Path string       `json:"path"`
		Body contract.Raw `json:"body"`
	} `json:"requests"`
}

type batchReply struct {
	Replies []itemReply `json:"replies"`
}

type itemReply struct {
	ID     contract.ID  `json:"id,omitzero"`
	Status int          `json:"status"`
	Body   contract.Raw `json:"body"`
}

func (s *Server) batch(ctx context.Context, r *batchRequest) (*batchReply, error) {
	if len(r.Requests) > s.config.MaxBatch {
		const wording = "the batch has %d requests, and the limit is %d"
		return nil, fault.At("/requests", wording, len(r.Requests), s.config.MaxBatch).WithKind(fault.TooLarge)
	}
	const timePerRequest = 500 * time.Microsecond // between a posterior and a comparison
	if err := budget.Admit(ctx, time.Duration(len(r.Requests))*timePerRequest); err != nil {
		return nil, err
	}
	reply := &batchReply{make([]itemReply, len(r.Requests))}
	repeats := r.repeats()
	working, stop := beforeDeadline(ctx)
	defer stop()
	var size atomic.Int64
	return reply, parallel.For(ctx, len(r.Requests), func(i int) error {
		item := r.Requests[i]
		status := http.StatusOK
		answering, release := budget.Borrow(working)
		defer release()
		body, err := s.answerItem(answering, item.Path, input{json: item.Body, repeat: repeats[i]})
		if err != nil && errors.Is(working.Err(), context.DeadlineExceeded) {
			err = refuse(http.StatusServiceUnavailable, "the batch's deadline came before this answer was ready; send it again")
		}
		if err != nil {
			p := problemOf(err)
			if p.Status == http.StatusInternalServerError {
				return err
			}
			status, body = p.Status, p
		}
		reply.Replies[i] = itemReply{item.ID, status, contract.Append(nil, body)}
		if size.Add(int64(len(reply.Replies[i].Body))) > maxBatchBytes {
			const wording = "the replies are larger in all than the limit of %d bytes; split the batch"
			return fault.At("/requests", wording, maxBatchBytes).WithKind(fault.TooLarge)
		}
		return budget.Spend(ctx, 2*len(reply.Replies[i].Body), "its replies")
	})
}

// beforeDeadline ends a little before ctx does, which leaves the time to answer with the items that have finished.
func beforeDeadline(ctx context.Context) (context.Context, context.CancelFunc) {
	const mostSpared = 250 * time.Millisecond
	deadline, _ := ctx.Deadline() // every request has one
	return context.WithDeadline(ctx, deadline.Add(-min(time.Until(deadline)/4, mostSpared)))
}

// repeats counts, for each item that may ask for draws, the equal items before it.
func (r *batchRequest) repeats() []int {
	type question struct{ path, body string }
	repeats := make([]int, len(r.Requests))
	seen := map[question]int{}
	for i, item := range r.Requests {
		if !bytes.Contains(item.Body, []byte("draws")) {
			continue
		}
		body := jsontext.Value(slices.Clone(item.Body))
		if body.Canonicalize() == nil {
			asked := question{item.Path, string(body)}
			repeats[i] = seen[asked]
			seen[asked]++
		}
	}
	return repeats
}

func (s *Server) answerItem(ctx context.Context, path string, in input) (document, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(exactEndpoints, func(e endpoint) bool { return e.path == path }); i >= 0 {
		return exactEndpoints[i].answer(ctx, s.schemas[path], in)
	}
	if slices.Contains(s.paths, path) {
		return nil, fault.At("", "%s cannot be part of a batch, which takes the posterior, predictive, compare, plan, pool, "+
			"anomaly and elicit routes", path)
	}
	return nil, s.noRoute(path)
}
