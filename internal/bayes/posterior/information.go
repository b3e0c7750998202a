package posterior

import (
	"slices"

	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/ir"
)

// quadratic is one level's part of a log density: a (linear − Σ shared[k] × above[k]) − ½ information × a².
type quadratic struct {
	linear, information *ir.Expr
	shared              []*ir.Expr
}

func (q *quadratic) add(other quadratic) {
	q.linear, q.information = q.linear.Add(other.linear), q.information.Add(other.information)
	for k, shared := range other.shared {
		q.shared[k] = q.shared[k].Add(shared)
	}
}

// newQuadratic takes each of its coefficients from a call.
func (e *effects) newQuadratic(coefficient func() *ir.Expr) quadratic {
	q := quadratic{linear: coefficient(), information: coefficient()}
	for range e.above {
		q.shared = append(q.shared, coefficient())
	}
	return q
}

func zero() *ir.Expr { return ir.Number(0) }

// gatherEvidence gives every level the quadratic that stands for its likelihood. That is exact, as an expression of the other
// parameters, for the terms that allow it. The part of any other term is left to settings. It returns which terms are exact.
func (p *Posterior) gatherEvidence() (isExact []bool) {
	for _, e := range p.effects {
		e.evidence = e.newQuadratic(zero)
	}
	isExact = make([]bool, len(p.terms))
	var inexact []*ir.Expr
	for i, t := range p.terms {
		if t.scaled != nil && t.scaled.isNormal {
			used := p.hierarchiesIn(t.logDensity)
			isExact[i] = len(used) == 1 && used[0].observe(*t.scaled, t.rows)
		}
		if !isExact[i] {
			inexact = append(inexact, t.logDensity)
		}
	}
	for _, h := range p.hierarchies {
		inexact = append(inexact, h.levels[0].prior.Inputs()...)
	}
	for _, h := range p.hierarchiesIn(inexact...) {
		uses := slices.DeleteFunc(slices.Clone(inexact), func(e *ir.Expr) bool { return !h.isIn(e) })
		h.isTuned = true
		// Crossed factors, or elements that interact, would each make up the whole of a coefficient's change.
		if len(p.hierarchiesIn(uses...)) == 1 && !slices.ContainsFunc(h.levels, (*effects).interact) {
			h.coefficients = p.coefficientsAmong(ir.Inputs(uses...))
		}
		p.addSettings(h)
	}
	return isExact
}

// coefficientsAmong lists the coordinates of the unbounded parameters that some inputs stand for.
func (p *Posterior) coefficientsAmong(inputs []*ir.Expr) (coordinates []int) {
	const most = 32 // each costs a pass over a hierarchy's elements
	for _, q := range p.parameters {
		isRead := slices.ContainsFunc(inputs, func(input *ir.Expr) bool { return input.Offset == q.offset })
		isUnbounded := !q.IsJoint() && !q.isOrdered && q.lower == nil && q.upper == nil
		if isRead && isUnbounded && !q.isStandardised && len(coordinates)+q.size <= most {
			for j := range q.size {
				coordinates = append(coordinates, q.offset+j)
			}
		}
	}
	return coordinates
}

// addSettings gives each level a quadratic of settings. Its linear term moves with the hierarchy's coefficients, since a higher
// intercept calls for lower effects by an amount that depends on their scale.
func (p *Posterior) addSettings(h *hierarchy) {
	for _, e := range h.levels {
		newSetting := func() *ir.Expr { return ir.Setting(p.reserve(e.size), e.size) }
		e.nudge = ir.Input(p.reserve(e.size), e.size) // its gradient is the likelihood's slope
		e.tuned = e.newQuadratic(newSetting)
		e.evidence.add(e.tuned)
		for _, coordinate := range h.coefficients {
			response := newSetting()
			e.responses = append(e.responses, response)
			e.evidence.linear = e.evidence.linear.Add(response.Mul(ir.Input(coordinate, 1)))
		}
	}
}

// observe adds normal rows to the levels' evidence, and reports whether it could. Their mean must be c + Σ xₖ aₖ, for elements a
// that lie within one another. Then hₖ = Σ xₖ (y − c)/σ² and Jₖₗ = Σ xₖ xₗ/σ², summed over each element's rows.
func (h *hierarchy) observe(rows scaledRows, count int) bool {
	intercept, forms, isAffine := h.affine(rows.location, count)
	if !isAffine || h.isIn(rows.scale) {
		return false
	}
	for i, e := range h.levels {
		for k := range e.above {
			if forms[i].Index != nil && forms[k].Index != nil && !slices.Equal(design.Pick(e.within[k], forms[i].Index), forms[k].Index) {
				return false
			}
		}
	}
	precision, gap := rows.scale.Reciprocal().Square(), rows.y.Sub(intercept)
	for i, e := range h.levels {
		if forms[i].Index == nil {
			continue
		}
		weight := forms[i].Slope.Mul(precision)
		sum := func(x *ir.Expr) *ir.Expr { return weight.Mul(x).Scatter(forms[i].Index, e.size) }
		observed := quadratic{linear: sum(gap), information: sum(forms[i].Slope)}
		for k := range e.above {
			observed.shared = append(observed.shared, sum(forms[k].Slope))
		}
		e.evidence.add(observed)
	}
	return true
}

// affine writes an expression of that many rows as an intercept plus a slope times an element of each level.
func (h *hierarchy) affine(e *ir.Expr, rows int) (intercept *ir.Expr, forms []ir.Affine, isAffine bool) {
	intercept = e
	for _, level := range h.levels {
		form, isAffine := intercept.AffineIn(level.value)
		if !isAffine || h.isIn(form.Slope) {
			return nil, nil, false
		}
		if len(form.Index) == 1 {
			form.Index = slices.Repeat(form.Index, rows)
		}
		intercept, forms = form.Intercept, append(forms, form)
	}
	return intercept, forms, true
}

// isIn reports whether an expression depends on any level.
func (h *hierarchy) isIn(e *ir.Expr) bool {
	inputs := ir.Inputs(e)
	return slices.ContainsFunc(h.levels, func(level *effects) bool { return slices.Contains(inputs, level.value) })
}
