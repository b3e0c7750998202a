package handlers

import (
	"context"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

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
		Path string       `json:"path"`
		Body contract.Raw `json:"body"`
	} `json:"requests"`
}

type batchReply struct {
	Replies []itemReply `json:"replies"`
}

type itemReply struct {
	Status int          `json:"status"`
	Body   contract.Raw `json:"body"`
}

func (s *Server) batch(ctx context.Context, r *batchRequest) (*batchReply, error) {
	if len(r.Requests) > s.config.MaxBatch {
		return nil, fault.At("/requests", "the batch has %d requests, and the limit is %d", len(r.Requests), s.config.MaxBatch).WithKind(fault.TooLarge)
	}
	const timePerRequest = 500 * time.Microsecond // between a posterior and a comparison
	if err := budget.Admit(ctx, time.Duration(len(r.Requests))*timePerRequest); err != nil {
		return nil, err
	}
	reply := &batchReply{make([]itemReply, len(r.Requests))}
	var size atomic.Int64
	return reply, parallel.For(ctx, len(r.Requests), func(i int) error {
		status := http.StatusOK
		body, err := s.answerItem(ctx, r.Requests[i].Path, r.Requests[i].Body)
		if err != nil {
			p := problemOf(err)
			if status, body = p.Status, p; status == http.StatusInternalServerError {
				return err
			}
		}
		reply.Replies[i] = itemReply{status, contract.Append(nil, body)}
		if size.Add(int64(len(reply.Replies[i].Body))) > maxBatchBytes {
			return fault.At("/requests", "the replies are larger in all than the limit of %d bytes; split the batch", maxBatchBytes).WithKind(fault.TooLarge)
		}
		return budget.Spend(ctx, 2*len(reply.Replies[i].Body), "its replies")
	})
}

func (s *Server) answerItem(ctx context.Context, path string, body []byte) (document, error) {
	if i := slices.IndexFunc(exactEndpoints, func(e endpoint) bool { return e.path == path }); i >= 0 {
		return exactEndpoints[i].answer(ctx, s.schemas[path], input{json: body})
	}
	if slices.Contains(s.paths, path) {
		return nil, fault.At("", "%s cannot be part of a batch, which takes the posterior, predictive, compare, pool, anomaly and elicit routes", path)
	}
	return nil, s.noRoute(path)
}
