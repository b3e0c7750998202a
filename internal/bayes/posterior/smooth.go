package posterior

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"bayesd/internal/bayes/bailout"
	"bayesd/internal/bayes/density"
	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/envelope"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/smooth"
)

// A GP with many points is interpolated from a grid of knots. That starts coarse, and is doubled for as long as it is Unresolved.
const (
	// firstKnots resolve a squared exponential whose length is a tenth of the range, to about 0.3% of its sd.
	firstKnots = 40
	// mostKnots cost about 12 ms a gradient.
	mostKnots = 8 * firstKnots
)

// addSmooth makes a smooth function a field.
func (p *Posterior) addSmooth(q *parameter) {
	scope := p.frame.Scope(q.Variable, nil)
	law := scope.Law()
	args := append(slices.Clone(law.Base().P), ir.Number(1), ir.Number(0))
	f := &field{parameter: q, sd: args[0], length: args[1], period: args[2]}
	kind, points := design.KindOf(q.Variable), p.design.Learned.Places[q.Name].Points
	period := 0.0
	if f.period.IsConstant() && kind == smooth.Periodic {
		period = f.period.At(0)
	}
	knots := min(p.knots<<(2*len(points)-2), max(mostKnots, p.knots)) // a grid needs far more in several dimensions
	if q.size <= max(design.MostExactPoints, knots+knots/4) {
		knots = q.size
	}
	f.basis = smooth.NewBasis(kind, points, period, knots)
	f.latent = ir.Placeholder(f.basis.Size)
	values := f.latent
	if f.basis.Index != nil {
		values = ir.Number(0)
		for k, index := range f.basis.Index {
			values = values.Add(f.latent.Gather(index).Mul(ir.Column(f.basis.Weight[k])))
		}
	}
	p.frame.Set(q.Variable, values)
	p.fields = append(p.fields, f)
	p.terms = append(p.terms, term{rows: 1, logDensity: law.Guard()})
}

// root is block diagonal, with each function's covariance at its knots being its block times that transposed.
func (s *system) root(given ir.Substitution) (*envelope.Shape, *ir.Expr) {
	var first []int32
	var blocks []*ir.Expr
	for _, f := range s.fields {
		first = append(first, slices.Repeat([]int32{int32(len(first))}, f.basis.Size)...)
		blocks = append(blocks, given.In(f.basis.Factor(f.length, f.period).Mul(f.sd)))
	}
	return envelope.New(first), ir.Concat(blocks...)
}

// Refined is the posterior with twice the knots, or nil if it has as many as it may.
func (p *Posterior) Refined() (*Posterior, error) {
	canGrow := func(f *field) bool { return f.basis != nil && !f.basis.IsExact() && f.basis.Size < 3*mostKnots/4 }
	if !slices.ContainsFunc(p.fields, canGrow) || p.knots >= mostKnots {
		return nil, nil
	}
	return (&Posterior{design: p.design, purpose: p.purpose, knots: 2 * p.knots}).compiled()
}

// IsInterpolated reports whether some GP is not exact.
func (p *Posterior) IsInterpolated() bool {
	return slices.ContainsFunc(p.fields, func(f *field) bool { return f.basis != nil && !f.basis.IsExact() })
}

// Unresolved is a GP whose grid is too coarse at some coordinates, or nil. It is so if what interpolation leaves out is more than a
// share of the variance that the function has given the other parameters, or if the residuals still have waves in them.
func (t *Target) Unresolved(points [][]float64, share float64, rng *rand.Rand) (found *graph.Variable, err error) {
	defer bailout.Catch(&err)
	for _, f := range t.fields {
		if f.basis == nil || f.basis.IsExact() {
			continue
		}
		settings := t.fromEffects.In(t.fromFields.In(ir.Concat(f.sd, f.length, f.period)))
		omitted, variance := 0.0, 0.0
		for _, x := range points {
			at := t.evaluate(settings, x)
			omitted += at[0] * at[0] * f.basis.OmittedVariance(at[1], at[2])
			variance += t.varianceOf(f, x, rng)
		}
		if !(omitted <= share*variance) || t.hasWaves(f, points[0]) {
			return f.Variable, nil
		}
	}
	return nil, nil
}

// varianceOf is the mean over a field's elements, from a few pairs of draws.
func (t *Target) varianceOf(f *field, x []float64, rng *rand.Rand) (variance float64) {
	const pairs = 4
	x = slices.Clone(x)
	draw := func() []float64 {
		for _, s := range t.systems {
			for j := 0; !s.isExact && j < s.size; j++ {
				x[s.z.Offset+j] = rng.NormFloat64()
			}
		}
		t.evaluateWithNoise(x, rng)
		return slices.Clone(t.values.Output(slices.Index(t.parameters, f.parameter)))
	}
	for range pairs {
		a, b := draw(), draw()
		distance := floats.Distance(a, b, 2)
		variance += distance * distance / float64(2*pairs*len(a))
	}
	return variance
}

// hasWaves reports whether neighbouring residuals agree, while the prior allows a length that the grid cannot show. A grid that is
// too coarse takes such waves for noise, and then finds a long length at which it is good enough.
func (t *Target) hasWaves(f *field, x []float64) bool {
	const (
		shortest = 0.01 // the quantile of the length's prior
		resolved = 1e-3 // the omitted share of the variance
		alarm    = 4    // standard errors
	)
	length, period := t.priorQuantileOf(f.Law.Args[1], f.length, shortest), t.evaluate(t.fromEffects.In(f.period), x)[0]
	if f.basis.OmittedVariance(length, period) < resolved {
		return false
	}
	// The likelihood's slope in each element, from a program of its own in which the function can be nudged.
	size := t.design.Size(f.Variable)
	nudge, fields := ir.Input(t.inputs, size), ir.Substitution{}
	whole := t.frame.Whole(f.Variable)
	fields[whole] = t.fromFields.In(whole).Add(nudge)
	for _, other := range t.fields {
		fields[other.latent] = t.fromFields[other.latent]
	}
	var terms []density.Term
	for _, likelihood := range t.likelihoods {
		terms = append(terms, density.Term{Expr: t.fromEffects.In(fields.In(likelihood.Expr)), Rows: likelihood.Rows})
	}
	evaluator := bailout.Must(density.Compile(t.design.Data.Context(), t.inputs+size, terms, nil)).NewEvaluator()
	copy(evaluator.Inputs, t.density.Inputs)
	copy(evaluator.Inputs, x)
	evaluator.Run()
	slopes := design.Pick(evaluator.Gradient[t.inputs:], byNeighbours(t.design.Learned.Places[f.Name].Points))
	sum, squares := 0.0, 0.0
	for i := 1; i < len(slopes); i++ {
		product := slopes[i] * slopes[i-1]
		sum += product
		squares += product * product
	}
	return sum > alarm*math.Sqrt(squares)
}

// priorQuantileOf is that of a length: its value if that is known, and nearly 0 if its prior is not.
func (t *Target) priorQuantileOf(e *graph.Expr, value *ir.Expr, probability float64) float64 {
	if value.IsConstant() {
		return value.At(0)
	}
	for _, q := range t.parameters {
		if quantile := q.priorQuantile(0, probability); q.Variable == e.Parameter() && quantile > 0 {
			return quantile
		}
	}
	return 1e-100
}

// byNeighbours orders points so that each is mostly near the one before: in strips across all dimensions but the last.
func byNeighbours(points [][]float64) []int32 {
	order := design.RowsWhere(len(points[0]), func(int) bool { return true })
	perStrip := len(order)
	for dimension, coordinates := range points {
		for strip := range slices.Chunk(order, perStrip) {
			slices.SortFunc(strip, func(a, b int32) int { return cmp.Compare(coordinates[a], coordinates[b]) })
		}
		perStrip = int(math.Ceil(math.Pow(float64(len(order)), 1-float64(dimension+1)/float64(len(points)))))
	}
	return order
}
