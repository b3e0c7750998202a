package unpack

import (
	"bytes"
	"context"

	"bayesd/internal/budget"
)

// output is text that grows within a file's limit and the request's budget. It is kept in pieces, since a buffer that doubled
// would leave large garbage faster than that is collected.
type output struct {
	ctx    context.Context
	file   File
	pieces [][]byte
	size   int
}

func (o *output) Write(more []byte) (int, error) {
	const mostAtOnce = 1 << 20
	if o.size+len(more) > o.file.Limit {
		return 0, o.file.tooLarge()
	}
	last := len(o.pieces) - 1
	if last < 0 || len(o.pieces[last])+len(more) > cap(o.pieces[last]) {
		room := max(min(o.size, mostAtOnce), len(more))
		if err := budget.Spend(o.ctx, room, "its data"); err != nil {
			return 0, err
		}
		o.pieces, last = append(o.pieces, make([]byte, 0, room)), last+1
	}
	o.pieces[last] = append(o.pieces[last], more...)
	o.size += len(more)
	return len(more), nil
}

// text joins the pieces, and gives them up.
func (o *output) text() ([]byte, error) {
	if err := budget.Spend(o.ctx, o.size, "its data"); err != nil {
		return nil, err
	}
	text := bytes.Join(o.pieces, nil)
	for _, piece := range o.pieces {
		budget.Release(o.ctx, cap(piece))
	}
	o.pieces = nil
	return text, nil
}
