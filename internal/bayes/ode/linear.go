package ode

import (
	"slices"

	"bayesd/internal/bayes/ir"
)

// Compartment models are linear, y′ = A y + b, and their fast rates make the steps of a solver short. They need none, since
//
//	(y(t), 1) = exp(M t) (y(0), 1),   M = [A b; 0 0].
//
// The exponential is found by scaling and squaring (Moler and Van Loan 2003, "Nineteen dubious ways to compute the exponential of a
// matrix, twenty-five years later", method 3), for all the times at once.
const (
	// mostLinearStates bounds the expression, which grows as their cube.
	mostLinearStates = 4
	// taylorOrder lets each state reach every other, along the longest chain.
	taylorOrder = mostLinearStates
	// The first squarings are of exp(X) − I, which keeps a slow rate from being lost beside 1. The last are of exp(X), which keeps the
	// digits of a state that has all but vanished. Together they hold to a rate × time of about 10⁹, and overflow beyond it.
	firstSquarings, lastSquarings = 24, 6
)

// SolveLinear is Solve for a few rates that are linear in the states and do not depend on the time. It reports false for any others.
func SolveLinear(p Problem) (solution []*ir.Expr, isLinear bool) {
	rates, isLinear := linearRates(p)
	if !isLinear {
		return nil, false
	}
	var subjects []int32
	var elapsed []float64
	for subject := range p.Subjects {
		for _, time := range p.Times(subject) {
			subjects = append(subjects, int32(subject))
			elapsed = append(elapsed, time-p.Start(subject))
		}
	}
	span := ir.Column(elapsed)
	flow := rates.each(func(rate *ir.Expr) *ir.Expr { return rate.Gather(subjects).Mul(span) }).exponential()
	initial := append(slices.Clone(p.Initial), ir.Number(1))
	for _, row := range flow[:len(p.States)] {
		state := ir.Number(0)
		for j, share := range row {
			state = state.Add(share.Mul(initial[j].Gather(subjects)))
		}
		solution = append(solution, state.Spread(len(subjects)).Whole())
	}
	return solution, true
}

// linearRates is M, for each subject.
func linearRates(p Problem) (_ matrix, isLinear bool) {
	states := len(p.States)
	if states > mostLinearStates || slices.Contains(ir.Inputs(p.Rates...), p.Time) {
		return nil, false
	}
	m := zeros(states + 1)
	for i, rate := range p.Rates {
		form, isLinear := rate.LinearIn(p.States...)
		if !isLinear {
			return nil, false
		}
		for _, term := range form.Terms {
			j := slices.Index(p.States, term.Column)
			m[i][j] = m[i][j].Add(term.Slope)
		}
		m[i][states] = form.Intercept
	}
	return m, true
}

// matrix is square. Entries that are 0 cost nothing.
type matrix [][]*ir.Expr

func zeros(size int) matrix {
	m := make(matrix, size)
	for i := range m {
		m[i] = slices.Repeat([]*ir.Expr{ir.Number(0)}, size)
	}
	return m
}

func (m matrix) each(f func(*ir.Expr) *ir.Expr) matrix {
	result := zeros(len(m))
	for i, row := range m {
		for j, entry := range row {
			if !entry.Is(0) {
				result[i][j] = f(entry)
			}
		}
	}
	return result
}

func (m matrix) scaled(factor float64) matrix {
	return m.each(func(entry *ir.Expr) *ir.Expr { return entry.Scale(factor) })
}

// shifted is m + shift × I.
func (m matrix) shifted(shift float64) matrix {
	result := make(matrix, len(m))
	for i, row := range m {
		result[i] = slices.Clone(row)
		result[i][i] = row[i].Plus(shift)
	}
	return result
}

func (m matrix) times(other matrix) matrix {
	product := zeros(len(m))
	for i, row := range m {
		for j := range row {
			for k, entry := range row {
				product[i][j] = product[i][j].Add(entry.Mul(other[k][j]))
			}
		}
	}
	return product
}

func (m matrix) exponential() matrix {
	x := m.scaled(1.0 / (1 << (firstSquarings + lastSquarings)))
	excess := zeros(len(m)) // exp(X) − I, by Horner's rule
	for order := taylorOrder; order > 0; order-- {
		excess = x.scaled(1 / float64(order)).times(excess.shifted(1))
	}
	for range firstSquarings {
		excess = excess.times(excess.shifted(2))
	}
	power := excess.shifted(1)
	for range lastSquarings {
		power = power.times(power)
	}
	return power
}
