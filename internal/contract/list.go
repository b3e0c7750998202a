package contract

import (
	"maps"
	"math"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// Numbers is a list of observations, or a bare one. It is nil only when left out.
//
// The validator sees just its least, its greatest and its first fractional item, so its
// schema may give a type and a range but no length.
type Numbers []float64

func (list *Numbers) read(r *reader) (outline, error) {
	*list = Numbers{}
	least, greatest, fractional := 0, 0, -1
	return r.observations(func(next jsontext.Kind) bool { return next == '0' }, func(token jsontext.Token) error {
		x, err := r.number(token)
		i := len(*list)
		*list = appendDoubling(*list, x)
		if x < (*list)[least] {
			least = i
		}
		if x > (*list)[greatest] {
			greatest = i
		}
		if fractional < 0 && x != math.Trunc(x) {
			fractional = i
		}
		return err
	}, func(witnesses map[int]outline) {
		for _, i := range []int{least, greatest, max(fractional, 0)} {
			witnesses[i] = (*list)[i]
		}
	})
}

// Flags is a list of true or false observations, or a bare one. It is nil only when left out.
type Flags []bool

func (list *Flags) read(r *reader) (outline, error) {
	*list = Flags{}
	return r.observations(func(next jsontext.Kind) bool { return next == 't' || next == 'f' }, func(token jsontext.Token) error {
		*list = append(*list, token.Bool())
		return nil
	}, func(witnesses map[int]outline) {
		witnesses[0] = (*list)[0]
	})
}

// observations reads a bare value or a list, passing to keep each item that fits. Its outline
// holds the first item that does not fit, and those kept before it that choose adds.
func (r *reader) observations(fits func(jsontext.Kind) bool, keep func(jsontext.Token) error, choose func(map[int]outline)) (outline, error) {
	witnesses := map[int]outline{}
	kept := 0
	item := func(i int) error {
		if i == kept && fits(r.decoder.PeekKind()) {
			token, err := r.decoder.ReadToken()
			if err != nil {
				return err
			}
			kept++
			return keep(token)
		}
		misfit, err := r.shallow()
		if i == kept {
			witnesses[i], r.dropped = misfit, true
		}
		return err
	}

	bare := r.decoder.PeekKind() != '['
	var err error
	if bare {
		err = item(0)
	} else {
		err = r.items(MaxListLength, item)
	}
	if err != nil {
		return nil, err
	}
	if kept > 0 {
		choose(witnesses)
	}
	if bare {
		return witnesses[0], nil
	}
	return r.shortened(witnesses), nil
}

// shortened is the outline of the list just read, given the items that stand for all of it.
func (r *reader) shortened(witnesses map[int]outline) outline {
	indexes := slices.Sorted(maps.Keys(witnesses))
	items := make([]outline, len(indexes))
	for i, index := range indexes {
		items[i] = witnesses[index]
	}
	if r.trueIndexes == nil {
		r.trueIndexes = map[jsontext.Pointer][]int{}
	}
	r.trueIndexes[r.decoder.StackPointer()] = indexes
	return items
}

// appendDoubling is append without the slow growth of large slices, which would allocate
// five times a long list's final size.
func appendDoubling[T any](list []T, item T) []T {
	if len(list) == cap(list) {
		list = slices.Grow(list, len(list))
	}
	return append(list, item)
}
