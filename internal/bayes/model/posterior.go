package model

import (
	"cmp"
	"slices"

	"bayesd/internal/bayes/density"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/fault"
)

// Purpose is what a posterior is compiled for.
type Purpose uint8

const (
	// ForSampling gives the density of coordinates that are chosen to be easy to sample.
	ForSampling Purpose = iota
	// ForMode gives the density of the parameters themselves, as a function of unbounded coordinates,
	// all of them dense.
	ForMode
)

// Posterior is a model's log density over unbounded coordinates. It is immutable.
type Posterior struct {
	Dimension int
	// Blocks are the sizes of the long variables, which come last. The coordinates before them are dense:
	// few enough for a metric to correlate each with every other.
	Blocks []int
	dense  int
	// IsNonlinear means that some outcome depends on the parameters otherwise than through a link and a linear predictor.
	IsNonlinear bool

	density, values *density.Program
	parameters      []*parameter
	effects         []*effects
	hierarchies     []*hierarchy
	terms           []term
	inputs          int // the coordinates, and then the settings of the hierarchies
}

// parameter is a variable's place among the coordinates.
type parameter struct {
	*Variable
	offset, size int // among the coordinates
	quantity     int // its first in the layout
	prior        distribution
	lower, upper *ir.Expr
	// isLatent marks values that can give the joint density a spike with no mass, as a few fixed effects cannot.
	isLatent       bool
	isStandardised bool // it is among the effects
}

// Limits on the dense coordinates, each of which costs a pass over all the others in every gradient.
const (
	maxDenseGroup   = 20
	maxDense        = 64
	maxDenseScalars = 300
)

// Posterior compiles the model.
func (b *Bound) Posterior(purpose Purpose) (p *Posterior, err error) {
	defer catch(&err)
	p = &Posterior{IsNonlinear: b.isNonlinear()}
	byVariable := p.place(b, purpose)
	l := &lowering{b, map[*Variable]*ir.Expr{}}
	for _, v := range b.ordered {
		switch {
		case v.Role != Parameter:
		case v.isJoint():
			p.addJointPrior(l.scope(v, nil), byVariable[v], purpose)
		default:
			p.addPrior(l.scope(v, nil), byVariable[v], purpose)
		}
	}
	for _, v := range b.imputedInOrder {
		p.addPrior(l.scope(v, b.imputed[v]), byVariable[v], purpose)
	}
	for _, v := range b.With(Outcome) {
		p.terms = append(p.terms, l.likelihood(v)...)
	}

	p.arrange(b)
	coordinates := p.standardise()

	var terms []density.Term
	for _, t := range p.terms {
		terms = append(terms, density.Term{Formula: t.logDensity, Rows: t.size})
	}
	var values []*ir.Expr
	for _, q := range p.parameters {
		values = append(values, coordinates.In(l.wholes[q.Variable]))
	}
	for _, e := range p.effects {
		e.output = len(values)
		values = append(values, coordinates.In(e.value), e.shrinkage.Mul(e.scale), e.scale)
	}
	p.density = must(density.Compile(b.data.ctx, p.inputs, terms, nil))
	p.values = must(density.Compile(b.data.ctx, p.inputs, nil, values))
	return p, nil
}

// place orders the coordinates from the shortest variable to the longest, so that the dense come first.
func (p *Posterior) place(b *Bound, purpose Purpose) map[*Variable]*parameter {
	byVariable, scaled := map[*Variable]*parameter{}, b.scaledByParameters()
	for _, v := range append(b.With(Parameter), b.imputedInOrder...) {
		byVariable[v] = &parameter{Variable: v, size: b.Memory.size(v), quantity: b.first[v]}
		if size := byVariable[v].size; v.isGrouped() {
			byVariable[v].isLatent = v.law.isRandom() || scaled[v] || size > maxDenseGroup || 2*size >= len(b.elementsByRow(v))
		}
		if joint := v.law.form.Family.Joint; joint != nil {
			byVariable[v].size -= joint.Spare
		}
		p.parameters = append(p.parameters, byVariable[v])
	}
	slices.SortStableFunc(p.parameters, func(a, b *parameter) int { return cmp.Compare(a.size, b.size) })
	for _, q := range p.parameters {
		q.offset = p.Dimension
		p.Dimension += q.size
		if purpose == ForMode || q.size == 1 && p.Dimension <= maxDenseScalars || q.size <= maxDenseGroup && p.Dimension <= maxDense {
			p.dense = p.Dimension
		} else {
			p.Blocks = append(p.Blocks, q.size)
		}
	}
	p.inputs = p.Dimension
	return byVariable
}

// addPrior gives a parameter its value as a formula of the coordinates, and adds its prior's term.
func (p *Posterior) addPrior(s *scope, q *parameter, purpose Purpose) {
	d := s.distribution()
	q.prior = d
	q.lower, q.upper = d.support()
	wallBelow, wallAbove := s.walls(q.Variable)
	q.lower, q.upper = greater(q.lower, wallBelow), lesser(q.upper, wallAbove)
	if q.lower != nil && q.upper != nil && q.lower.IsConstant() && q.upper.IsConstant() && q.lower.At(0) >= q.upper.At(0) {
		fail(q.errorf("the prior of %s leaves it no value at which the data are possible; widen its bounds", fault.Quote(q.Name)))
	}

	if purpose == ForSampling && !q.law.isTruncated() && wallBelow == nil && wallAbove == nil && d.Hump != nil {
		if location, scale := d.Hump(d.p); !scale.IsConstant() || q.isLatent {
			p.addEffects(s, q, location, scale)
			return
		}
	}
	x, logJacobian := q.constrain(ir.Input(q.offset, q.size))
	logDensity := d.normalised(d.LogDensity(x, d.p))
	if purpose == ForSampling {
		logDensity = logDensity.Add(logJacobian)
	}
	s.wholes[q.Variable], p.terms = x, append(p.terms, term{scope: s, logDensity: logDensity})
}

// constrain maps the whole line onto the parameter's support.
func (q *parameter) constrain(u *ir.Expr) (x, logJacobian *ir.Expr) {
	switch {
	case q.lower != nil && q.upper != nil:
		width, share := q.upper.Sub(q.lower), ir.InvLogit.Of(u)
		return q.lower.Add(width.Mul(share)), width.Log().Add(share.Log()).Add(share.Complement().Log())
	case q.lower != nil:
		return q.lower.Add(u.Exp()), u
	case q.upper != nil:
		return q.upper.Sub(u.Exp()), u
	}
	return u, ir.Number(0)
}

// Dense is the number of coordinates before the blocks.
func (p *Posterior) Dense() int { return p.dense }

// Cost is about the number of arithmetic operations in one gradient.
func (p *Posterior) Cost() int { return p.density.Cost() + 2*p.Dimension*(p.dense+1) }

// ChainBytes is about the most memory that a Target takes together with a metric, and a climb or a sampler, for it.
func (p *Posterior) ChainBytes() int {
	const samplerVectors, metricCopies, windowDraws, windowBytes = 80, 7, 2 * 210, 32 << 20
	climbed := p.Dimension // and a spread for each latent value
	for _, span := range p.Latents() {
		climbed += span.Size
	}
	return p.density.EvaluatorBytes() + p.values.EvaluatorBytes() +
		8*climbed*(samplerVectors+metricCopies*p.dense) + min(8*windowDraws*p.Dimension, max(windowBytes, 8*60*p.Dimension))
}

// SummitBytes is about the memory that a metric takes together with a Target's settings.
func (p *Posterior) SummitBytes() int {
	const vectors = 20
	return 8 * (p.inputs + p.Dimension*(p.dense+vectors))
}

// Target evaluates a posterior. It is for one goroutine.
type Target struct {
	*Posterior
	density, values *density.Evaluator
}

// NewTarget sets aside all the memory that evaluating takes.
func (p *Posterior) NewTarget() *Target {
	return &Target{p, p.density.NewEvaluator(), p.values.NewEvaluator()}
}

// Gradient returns the log density at the coordinates x, and fills gradient.
func (t *Target) Gradient(x, gradient []float64) float64 {
	copy(t.density.Inputs, x)
	logDensity := t.density.Run()
	copy(gradient, t.density.Gradient)
	return logDensity
}

func (t *Target) evaluateValues(x []float64) {
	copy(t.values.Inputs, x)
	t.values.Run()
}

// Values are the parameters at the coordinates x, in the same order. The last of a Dirichlet's shares is left out.
func (t *Target) Values(x []float64) []float64 {
	t.evaluateValues(x)
	values := make([]float64, t.Dimension)
	for i, q := range t.parameters {
		copy(values[q.offset:][:q.size], t.values.Output(i))
	}
	return values
}

// Store writes the parameters' values at the coordinates x as one of the draws.
func (t *Target) Store(x []float64, draws Draws, draw int) {
	t.evaluateValues(x)
	for i, q := range t.parameters {
		for j, value := range t.values.Output(i) {
			draws[q.quantity+j][draw] = value
		}
	}
}
