package model

import (
	"math"
	"slices"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/fault"
)

// sight is how much of an outcome's value was seen.
type sight uint8

const (
	seenExactly sight = iota
	seenAtLeast
	seenAtMost
	seenBetween
	sights
)

// term is a part of the log density, with the scope that says what its positions are.
type term struct {
	*scope
	logDensity *ir.Expr
	scaled     *scaledRows // if it is the log likelihood of such rows
}

// likelihood has a term for each way in which an outcome's rows were seen.
func (l *lowering) likelihood(v *Variable) []term {
	var terms []term
	for seen, s := range l.observed(v) {
		if s != nil {
			d := s.distribution()
			y := s.observations(d, sight(seen))
			t := term{scope: s, logDensity: d.logLikelihood(y, s.lower(v.law.until), sight(seen))}
			if sight(seen) == seenExactly {
				t.scaled = d.scaledRows(y)
			}
			terms = append(terms, t)
		}
	}
	return terms
}

// logLikelihood is that of y, which with until bounds the value if that was not seen exactly.
func (d distribution) logLikelihood(y, until *ir.Expr, seen sight) *ir.Expr {
	var log *ir.Expr
	switch seen {
	case seenAtLeast:
		log = d.LogMass(greater(y, d.lower), d.upper, d.p)
	case seenAtMost:
		log = d.LogMass(d.lower, lesser(y, d.upper), d.p)
	case seenBetween:
		log = d.LogMass(greater(y, d.lower), lesser(until, d.upper), d.p)
	default:
		log = d.LogDensity(y, d.p)
		lower, upper := d.support()
		if lower != nil {
			log = log.Add(y.Sub(lower).Require())
		}
		if upper != nil {
			log = log.Add(upper.Sub(y).Require())
		}
	}
	return d.normalised(log)
}

// observed sorts an outcome's rows by how they were seen. Those that are missing are in no scope.
func (l *lowering) observed(v *Variable) (scopes [sights]*scope) {
	present := l.data.presentRows(v.formula, max(l.extents[v].rows, 1))
	if present != nil && len(present) == 0 {
		return scopes
	}
	all := l.scope(v, present)
	if !v.law.isCensored() {
		scopes[seenExactly] = all
		return scopes
	}
	y, right, left, until := all.constant(v.formula), all.flag(v.law.right), all.flag(v.law.left), all.lower(v.law.until)
	var rows [sights][]int32
	for i := range all.size {
		seen := seenExactly
		switch {
		case right.At(i) == 1 && left.At(i) == 1:
			fail(all.errorAt(v.law.left, i, "a value cannot be censored both on the left and on the right"))
		case right.At(i) == 1:
			seen = seenAtLeast
		case left.At(i) == 1:
			seen = seenAtMost
		case until == nil || until.At(i) == y.At(i):
		case until.At(i) < y.At(i):
			fail(all.errorAt(v.law.until, i, "the interval ends at %s, below its start at %s", fault.Number(until.At(i)), fault.Number(y.At(i))))
		default:
			seen = seenBetween
		}
		rows[seen] = append(rows[seen], int32(rowAt(present, i)))
	}
	for seen, picked := range rows {
		if picked != nil {
			scopes[seen] = l.scope(v, picked)
		}
	}
	return scopes
}

func (s *scope) flag(e *expr) *ir.Expr {
	if e == nil {
		return ir.Number(0)
	}
	s.data.requirePresent(e)
	flags := s.lower(e)
	if i := slices.IndexFunc(flags.Values, func(x float64) bool { return x != 0 && x != 1 }); i >= 0 {
		fail(s.errorAt(e, i, "censoring is marked by 1 where the value is only a bound, and 0 elsewhere, not by %s", fault.Number(flags.Values[i])))
	}
	return flags
}

// observations are the owner's values, each of which its distribution must be able to give.
func (s *scope) observations(d distribution, seen sight) *ir.Expr {
	v := s.owner
	y := s.constant(v.formula)
	refuse := func(i int, complaint string) {
		fail(s.errorAt(v.formula, i, "%s is %s, but under %s on line %d it must be %s", fault.Clip(v.Name), fault.Number(y.At(i)), v.law.form.Name, v.law.Line, complaint))
	}
	if i := slices.IndexFunc(y.Values, func(x float64) bool { return x != math.Trunc(x) || x > 1e15 }); d.Discrete && i >= 0 {
		refuse(i, "a whole number, of at most 1e15")
	}
	check := func(bound *ir.Expr, sign float64, open bool, words string) {
		for i := 0; bound != nil && bound.IsConstant() && i < s.size; i++ {
			if inside := sign * (y.At(i) - bound.At(i)); inside < 0 || inside == 0 && open {
				refuse(i, words+fault.Number(bound.At(i)))
			}
		}
	}
	// The other continuous densities are zero or infinite at their ends.
	if !d.Discrete && d.Family != dist.UniformFamily && d.Family != dist.ExponentialFamily && seen == seenExactly {
		lower, upper := d.natural()
		check(lower, 1, true, "above ")
		check(upper, -1, true, "below ")
	}
	lower, upper := d.support()
	check(lower, 1, false, "at least ")
	check(upper, -1, false, "at most ")
	return y
}

// ends are the expressions, some of them nil, that bound a law's support below and above.
func (l *law) ends() (lows, highs []*expr) {
	lows, highs = []*expr{l.lower}, []*expr{l.upper}
	if l.form.Family == dist.UniformFamily {
		lows, highs = append(lows, l.args[0]), append(highs, l.args[1])
	}
	return lows, highs
}

// walls are the bounds that the data put on a parameter that is the end of an outcome's support: under
// y ~ Uniform(0, theta), theta is at least the greatest y. A sampler cannot bounce off such a wall, so it
// becomes part of the parameter's transform.
func (l *lowering) walls(parameter *Variable) (lower, upper *ir.Expr) {
	for _, v := range l.outcomes {
		lows, highs := v.law.ends()
		is := func(e *expr) bool { return e != nil && e.parameter() == parameter && parameter.group == nil }
		if !slices.ContainsFunc(append(lows, highs...), is) {
			continue
		}
		if s := l.observed(v)[seenExactly]; s != nil {
			y := s.constant(v.formula).Values
			if slices.ContainsFunc(highs, is) {
				lower = greater(lower, ir.Number(slices.Max(y)))
			}
			if slices.ContainsFunc(lows, is) {
				upper = lesser(upper, ir.Number(slices.Min(y)))
			}
		}
	}
	return lower, upper
}
