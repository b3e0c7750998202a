// Package marginal takes a design.Frame, and gives the terms of the log density in which discrete unknowns stand, with those summed out.
//
// It is variable elimination, for all of an unknown's elements at once:
//
//  1. Each statement that reads unknowns is lowered once for every combination of their states, which makes a factor (factor.go).
//     A change point has so many states that it gets a shorter way (threshold.go and stretches.go).
//  2. The unknowns are taken from the finest to the coarsest. The factors that read one are added up for each of its elements, and
//     the log of the sum over its states is a new factor, of the coarser unknowns alone (this file). A chain's sum is by the forward
//     algorithm.
//  3. The unknowns that stand alone come last, with a row for each combination of their states (lone.go).
//
// A factor's derivative in a state's log probability is that state's posterior probability. So an input that is added there, a nudge,
// makes a compiled program give those too.
package marginal

import (
	"cmp"
	"slices"

	"bayesd/internal/bayes/bailout"
	"bayesd/internal/bayes/density"
	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/markov"
	"bayesd/internal/fault"
)

// Options say what the sum is for.
type Options struct {
	// Nudge, if not nil, is added to the log probability of a state, element by element.
	Nudge func(v *graph.Variable, state int) *ir.Expr
	// Uniforms, if not nil, gives a random number for each step of a chain. The gradient is then of one draw of its whole path.
	Uniforms func(chain *graph.Variable) *ir.Expr
}

// Covers reports whether a variable's law is among the terms.
func Covers(d *design.Design, v *graph.Variable) bool {
	return v.Law != nil && (d.IsSummedOut(v) || readingsOf(d, v) != nil)
}

// Unknowns are those that are summed out, from the coarsest to the finest.
func Unknowns(d *design.Design) []*graph.Variable {
	unknowns := slices.DeleteFunc(slices.Clone(d.Model.Sorted), func(v *graph.Variable) bool { return !d.IsSummedOut(v) })
	rank := func(v *graph.Variable) int {
		switch {
		case IsLone(v):
			return 0
		case v.IsChain(): // before one with as many elements, which may depend on it
			return 2*Size(d, v) - 1
		}
		return 2 * Size(d, v)
	}
	slices.SortStableFunc(unknowns, func(a, b *graph.Variable) int { return cmp.Compare(rank(a), rank(b)) })
	return unknowns
}

// IsLone reports whether an unknown is one for the whole model.
func IsLone(v *graph.Variable) bool { return v.Axis == nil && v.Role == graph.Unknown }

// Size is the number of an unknown's elements.
func Size(d *design.Design, v *graph.Variable) int {
	if v.Role == graph.Outcome {
		return d.Rows(v)
	}
	return d.Size(v)
}

// Terms may bail out. The frame must have every parameter.
func Terms(d *design.Design, frame *design.Frame, options Options) (terms []density.Term) {
	s := summer{design: d, frame: frame, Options: options, takesShortCuts: true}
	s.addStatements()
	unknowns := Unknowns(d)
	for _, v := range slices.Backward(unknowns) {
		if !IsLone(v) {
			s.eliminate(v)
		}
	}
	for _, f := range s.factors {
		if len(f.readings) > 0 {
			s.addAsLone(f)
		} else {
			terms = append(terms, density.Term{Expr: f.table[0], Rows: f.size})
		}
	}
	for _, v := range slices.Backward(unknowns) {
		if IsLone(v) {
			s.eliminateLone(v)
		}
	}
	for _, f := range s.loneFactors {
		terms = append(terms, density.Term{Expr: f.logs, Rows: 1})
	}
	return terms
}

// summer holds the factors that are left. Its methods may bail out.
type summer struct {
	Options
	design      *design.Design
	frame       *design.Frame
	factors     []*factor
	loneFactors []loneFactor
	// takesShortCuts allows factors that have lost their rows, and wantsSteps asks for each step's part of a chain's sum.
	takesShortCuts, wantsSteps bool
}

// eliminate replaces the factors that read v by one that does not.
func (s *summer) eliminate(v *graph.Variable) *factor {
	var bucket []*factor
	s.factors = slices.DeleteFunc(s.factors, func(f *factor) bool {
		if f.reads(v) {
			bucket = append(bucket, f)
		}
		return f.reads(v)
	})
	result := s.newFactor(v, s.othersIn(v, bucket), Size(s.design, v))
	result.elementsOf = func(other *graph.Variable) []int32 { return s.nesting(v, other) }
	elements := make([][]int32, len(bucket))
	for i, f := range bucket {
		elements[i] = f.elementsOf(v)
		result.outcomes = append(result.outcomes, f.outcomes...)
	}
	for _, other := range result.readings {
		s.nesting(v, other.Variable)
	}
	for i := range result.table {
		states := result.statesAt(i)
		if v.IsChain() {
			result.table[i] = s.sumOverPaths(v, bucket, elements, states)
		} else {
			result.table[i] = ir.LogSumExp(s.collect(v, bucket, elements, states, 0)...)
		}
	}
	if v.IsChain() && !s.wantsSteps {
		s.byPath(result, v)
	}
	s.factors = append(s.factors, result)
	return result
}

// othersIn lists the readings of other unknowns in some factors.
func (s *summer) othersIn(v *graph.Variable, bucket []*factor) (others []design.Reading) {
	for _, f := range bucket {
		for _, reading := range f.readings {
			if reading.Variable != v && !slices.Contains(others, reading) {
				others = append(others, reading)
			}
			if reading.Variable != v && v.IsChain() && reading.Variable.IsChain() {
				bailout.Fail(tangled(v, reading.Variable))
			}
		}
	}
	return others
}

// collect adds up, for each of v's states and elements, the factors that read so many steps back. The states of the others are given.
func (s *summer) collect(v *graph.Variable, bucket []*factor, elements [][]int32, states map[design.Reading]int, lag int) []*ir.Expr {
	sums := make([]*ir.Expr, s.design.States(v).Count)
	for k := range sums {
		s.design.Data.CheckContext()
		states[design.Reading{Variable: v}] = k
		sums[k] = ir.Number(0)
		if s.Nudge != nil && lag == 0 {
			sums[k] = s.Nudge(v, k)
		}
		for i, f := range bucket {
			if slices.Contains(f.readings, design.Reading{Variable: v, Lag: 1}) != (lag == 1) {
				continue
			}
			value := f.at(states)
			if !f.isOfEachLaterStep || value.Len > 1 {
				value = sumByElement(value, elements[i], Size(s.design, v))
			}
			sums[k] = sums[k].Add(value)
		}
	}
	return sums
}

func sumByElement(value *ir.Expr, elements []int32, size int) *ir.Expr {
	if size == 1 && value.Len == 1 {
		return value.Scale(float64(len(elements)))
	}
	return value.Scatter(elements, size)
}

func (s *summer) sumOverPaths(v *graph.Variable, bucket []*factor, elements [][]int32, states map[design.Reading]int) *ir.Expr {
	chain := markov.Chain{Paths: s.design.Paths(v), Positions: s.design.Size(v), Emission: s.collect(v, bucket, elements, states, 0)}
	for from := range chain.Emission {
		states[design.Reading{Variable: v, Lag: 1}] = from
		chain.Transition = append(chain.Transition, s.collect(v, bucket, elements, states, 1))
	}
	switch {
	case s.wantsSteps:
		return chain.Increments()
	case s.Uniforms != nil:
		return chain.WithDrawnPath(s.Uniforms(v))
	}
	return chain.LogLikelihood()
}

// byPath makes the positions of a chain's sum its panels.
func (s *summer) byPath(f *factor, chain *graph.Variable) {
	paths := s.design.Paths(chain)
	f.size = len(paths)
	f.elementsOf = func(other *graph.Variable) []int32 {
		within, elements := s.nesting(chain, other), make([]int32, len(paths))
		for i, path := range paths {
			elements[i] = within[path[0]]
			if slices.ContainsFunc(path, func(step int32) bool { return within[step] != elements[i] }) {
				bailout.Fail(tangled(chain, other))
			}
		}
		return elements
	}
}

// nesting gives, for each element of inner, the one element of outer that goes with it.
func (s *summer) nesting(inner, outer *graph.Variable) []int32 {
	if IsLone(outer) {
		return make([]int32, Size(s.design, inner))
	}
	within := design.Nesting(ElementsByRow(s.design, inner), ElementsByRow(s.design, outer), Size(s.design, inner))
	if within == nil {
		bailout.Fail(tangled(inner, outer))
	}
	return within
}

// ElementsByRow is the element of an unknown that is not lone, in each row.
func ElementsByRow(d *design.Design, v *graph.Variable) []int32 {
	if v.Role == graph.Outcome {
		return d.NewFrame().Scope(v, nil).Rows()
	}
	return d.ElementsByRow(v)
}

func tangled(v, other *graph.Variable) error {
	return v.Errorf("%s and %s are tangled, since neither's groups lie within the other's, so summing over them would take a term for "+
		"every combination of all their values; make one continuous, or join them in one unknown", fault.Quote(v.Name), fault.Quote(other.Name))
}
