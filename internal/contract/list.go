package contract

import (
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
	return readObservations(r, (*[]float64)(list), []jsontext.Kind{'0'}, r.number, func(numbers []float64) []int {
		least, greatest := 0, 0
		for i, x := range numbers {
			if x < numbers[least] {
				least = i
			} else if x > numbers[greatest] {
				greatest = i
			}
		}
		fractional := slices.IndexFunc(numbers, func(x float64) bool { return x != math.Trunc(x) })
		return []int{least, greatest, max(fractional, 0)}
	})
}

// Flags is a list of observations that are true or false, or 1 or 0, or a bare one. It is nil only when left out.
type Flags []bool

func (list *Flags) read(r *reader) (outline, error) {
	var numbers []float64
	parse := func(token jsontext.Token) (float64, error) {
		switch token.Kind() {
		case 't':
			return 1, nil
		case 'f':
			return 0, nil
		}
		return r.number(token)
	}
	seen, err := readObservations(r, &numbers, []jsontext.Kind{'t', 'f', '0'}, parse, func(numbers []float64) []int {
		return []int{max(slices.IndexFunc(numbers, func(x float64) bool { return x != 0 && x != 1 }), 0)}
	})
	*list = make(Flags, len(numbers))
	for i, x := range numbers {
		(*list)[i] = x == 1
	}
	return seen, err
}

// readObservations reads a bare value or a list whose items are of the given kinds. The outline
// of a list holds the items that witnesses picks, and the first of another kind.
func readObservations(r *reader, list *[]float64, kinds []jsontext.Kind, parse func(jsontext.Token) (float64, error), witnesses func([]float64) []int) (outline, error) {
	*list = []float64{}
	var misfits []outline
	read := func(int) error {
		if misfits != nil || !slices.Contains(kinds, r.decoder.PeekKind()) {
			misfit, err := r.shallow()
			if misfits == nil {
				misfits, r.dropped = []outline{misfit}, true
			}
			return err
		}
		token, err := r.decoder.ReadToken()
		if err != nil {
			return err
		}
		// A list doubles as it grows, and the models may take a copy or two of it.
		const bytesPerObservation = 32
		if err := r.meter.Add(bytesPerObservation); err != nil {
			return err
		}
		item, err := parse(token)
		*list = appendDoubling(*list, item)
		return err
	}

	if r.decoder.PeekKind() != '[' {
		if err := read(0); err != nil {
			return nil, err
		}
		if misfits != nil {
			return misfits[0], nil
		}
		return (*list)[0], nil
	}
	if err := r.items(MaxListLength, read); err != nil {
		return nil, err
	}
	if err := r.meter.Add(bytesPerObject); err != nil {
		return nil, err
	}
	var indexes []int
	if len(*list) > 0 {
		indexes = witnesses(*list)
		slices.Sort(indexes)
		indexes = slices.Compact(indexes)
	}
	items := make([]outline, len(indexes))
	for i, index := range indexes {
		items[i] = (*list)[index]
	}
	if r.trueIndexes == nil {
		r.trueIndexes = map[jsontext.Pointer][]int{}
	}
	r.trueIndexes[r.decoder.StackPointer()] = append(indexes, len(*list))
	return append(items, misfits...), nil
}

// appendDoubling is append without the slow growth of large slices, which would allocate
// five times a long list's final size.
func appendDoubling[T any](list []T, item T) []T {
	if len(list) == cap(list) {
		list = slices.Grow(list, len(list))
	}
	return append(list, item)
}
