package posterior

import (
	"math"
	"slices"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/metric"
	"bayesd/internal/bayes/mode"
	"bayesd/internal/bayes/special"
)

// StartingBox is a centre and a half-width for each coordinate, within which to look for a start: the
// middle of the prior where that is known and not absurdly vague, and otherwise ±2. Standardised effects start near their
// prior's centre, since the likelihood about random ones says little of its shape.
func (p *Posterior) StartingBox() (centre, radius []float64) {
	const (
		usual        = 2 // as in Stan
		standardised = 0.2
		widestLog    = 5 // a prior that spans more than e¹⁰ says nothing of where to start
	)
	centre, radius = make([]float64, p.Dimension), slices.Repeat([]float64{usual}, p.Dimension)
	for _, q := range p.parameters {
		var low, high float64
		for j := range q.size {
			if q.isStandardised {
				radius[q.offset+j] = standardised
				continue
			}
			if q.isOrdered && j > 0 {
				continue
			}
			if j == 0 || q.priorVaries() {
				low, high = q.unconstrain(q.priorQuantile(j, 0.1), j), q.unconstrain(q.priorQuantile(j, 0.9), j)
			}
			half := (high - low) / 2
			isUnbounded := q.lower == nil && q.upper == nil
			if special.IsFinite(half) && half > 0 && (half < widestLog || isUnbounded) {
				centre[q.offset+j], radius[q.offset+j] = low+half, half
			}
		}
	}
	return centre, radius
}

func (q *parameter) priorVaries() bool {
	return q.prior != nil && slices.ContainsFunc(q.prior.Inputs(), func(e *ir.Expr) bool { return e.Len > 1 })
}

// priorQuantile is NaN for a prior that is improper or depends on other parameters.
func (q *parameter) priorQuantile(element int, probability float64) float64 {
	if q.prior == nil || q.prior.Base().Family.New == nil || q.IsOrdered || !dist.IsFixed(q.prior) {
		return math.NaN()
	}
	lower, upper := q.bounds(element)
	return dist.QuantileBetween(q.prior.Base().In(element), lower, upper, probability)
}

// bounds are those of an element's support: infinite where there is none, and NaN where one depends on parameters.
func (q *parameter) bounds(element int) (lower, upper float64) {
	at := func(bound *ir.Expr, side int) float64 {
		switch {
		case bound == nil:
			return math.Inf(side)
		case !bound.IsConstant():
			return math.NaN()
		}
		return bound.At(element)
	}
	return at(q.lower, -1), at(q.upper, 1)
}

// unconstrain is the inverse of constrain.
func (q *parameter) unconstrain(x float64, element int) float64 {
	lower, upper := q.bounds(element)
	switch {
	case q.lower != nil && q.upper != nil:
		return math.Log((x - lower) / (upper - x))
	case q.lower != nil:
		return math.Log(x - lower)
	case q.upper != nil:
		return math.Log(upper - x)
	}
	return x
}

// Support describes where one of a parameter's quantities can lie.
type Support struct {
	Quantity     int
	Lower, Upper float64 // as bounds gives them
	// ChosenLower and ChosenUpper mark a bound that the prior's author set, and could move.
	ChosenLower, ChosenUpper bool
	Improper                 bool
	// Pooled means that the prior's scale depends on other parameters.
	Pooled bool
	// Standardised means that its coordinate depends on a target's settings.
	Standardised bool
	// Tied means that it is one of some shares that add up to 1, the last of which has no coordinate.
	Tied bool
}

// IsUnbounded reports whether the quantity is its own coordinate. That of any other is a log, or log odds.
func (s Support) IsUnbounded() bool { return math.IsInf(s.Lower, -1) && math.IsInf(s.Upper, 1) }

// Supports describes every element of every parameter, in the order of the coordinates.
func (p *Posterior) Supports() []Support {
	var all []Support
	for _, q := range p.parameters {
		for j := range q.size {
			all = append(all, q.support(j, p.design.Size(q.Variable)))
		}
	}
	return all
}

func (q *parameter) support(element, elements int) Support {
	family := q.Law.Family()
	s := Support{
		Quantity:     q.quantity + min(element, elements-1),
		Improper:     family.IsImproper() && (q.lower == nil || q.upper == nil),
		Pooled:       q.Role == graph.Parameter && q.hasUnknownScale,
		Standardised: q.isStandardised,
		Tied:         family == dist.DirichletFamily,
	}
	s.Lower, s.Upper = q.bounds(element)
	if q.prior == nil {
		return s
	}

	_, writtenLower, writtenUpper := dist.Plain(q.prior)
	if family == dist.UniformFamily {
		writtenLower, writtenUpper = q.prior.Support()
	}
	isAt := func(bound *ir.Expr, x float64) bool {
		return bound != nil && bound.IsConstant() && bound.At(element) == x
	}
	mustBePositive := q.Domain != dist.Real || q.Law.Base().Form.Half
	s.ChosenLower = isAt(writtenLower, s.Lower) && (s.Lower != 0 || !mustBePositive)
	s.ChosenUpper = isAt(writtenUpper, s.Upper) && (s.Upper != 1 || q.Domain != dist.Probability)
	return s
}

// Latents are the coordinates of effects, imputed values and other latent values.
func (p *Posterior) Latents() []mode.Span {
	return p.spans(func(q *parameter) bool { return q.isLatent || q.isStandardised || q.Role == graph.Outcome })
}

// Grouped are the coordinates of the parameters that have a value for each group or row.
func (p *Posterior) Grouped() []mode.Span {
	return p.spans(func(q *parameter) bool { return q.IsGrouped() && !p.isField(q.Variable) || q.Role == graph.Outcome })
}

func (p *Posterior) spans(wanted func(*parameter) bool) (spans []mode.Span) {
	for _, q := range p.parameters {
		if wanted(q) && q.size > 0 {
			spans = append(spans, mode.Span{From: q.offset, Size: q.size})
		}
	}
	return spans
}

// groupsScaledBy counts the effects whose scale each of a parameter's elements sets. It is 0 unless they may interact with others.
func (p *Posterior) groupsScaledBy(q *parameter) (groups int) {
	if len(p.hierarchies) < 2 || q.IsJoint() || q.isStandardised || q.lower == nil {
		return 0
	}
	for _, e := range p.effects {
		if slices.ContainsFunc(ir.Inputs(e.scale), func(input *ir.Expr) bool { return input.Offset == q.offset }) {
			groups = max(groups, e.size/q.size)
		}
	}
	return groups
}

// Transforms describes every bounded coordinate, but for those that standardising has made about normal.
func (p *Posterior) Transforms() []metric.Transform {
	var transforms []metric.Transform
	for _, q := range p.parameters {
		transform := metric.Transform{At: ir.Exp.At, Groups: p.groupsScaledBy(q)}
		switch {
		case q.IsJoint() || q.isOrdered:
			transform.At = nil
		case q.lower == nil && q.upper == nil, q.isStandardised && q.prior.Base().Family.Standard != nil:
			continue
		case q.isStandardised:
			transform.At = nil
		case q.lower != nil && q.upper != nil:
			transform.At = ir.InvLogit.At
		}
		for j := range q.size {
			transform.Coordinate = q.offset + j
			transforms = append(transforms, transform)
		}
	}
	return transforms
}
