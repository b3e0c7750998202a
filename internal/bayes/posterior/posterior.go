// Package posterior takes a design.Design, and gives its log density over unbounded coordinates, compiled with its gradient.
//
// Compile's passes, in order:
//
//  1. Each parameter gets its place among the coordinates (this file).
//  2. prior.go maps the coordinates onto each parameter's support, and makes a term of its prior. likelihood.go makes those of the
//     outcomes. Package marginal makes those in which discrete unknowns stand.
//  3. field.go and gaussian.go give hidden levels and smooth functions (smooth.go) coordinates in which neighbours are independent.
//  4. hierarchy.go arranges group effects from the coarsest to the finest. information.go finds what the data say of each, and
//     standardise.go rewrites them in coordinates that have no funnel.
//  5. Package density compiles the terms.
//
// A Target (target.go) evaluates the result. It can be tuned to the likelihood (tune.go and sites.go), and can say what is wrong with
// a point (diagnose.go). structure.go tells a sampler about the coordinates. A model that needs none of this is solved in conjugate.go.
package posterior

import (
	"cmp"
	"slices"

	"bayesd/internal/bayes/bailout"
	"bayesd/internal/bayes/density"
	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/marginal"
	"bayesd/internal/bayes/mode"
)

// Purpose is what a posterior is compiled for.
type Purpose uint8

const (
	// ForSampling gives the density of coordinates that are chosen to be easy to sample.
	ForSampling Purpose = iota
	// ForMode gives the density of the parameters themselves, as a function of unbounded coordinates, all of them dense.
	ForMode
)

// Posterior is a model's log density over unbounded coordinates. It does not change once it is compiled.
type Posterior struct {
	Dimension int
	// Blocks are the sizes of the long variables, which come last. The coordinates before them are dense: few enough for a metric
	// to correlate each with every other.
	Blocks []int
	dense  int
	// IsNonlinear means that some outcome depends on the parameters otherwise than through a link and a linear predictor.
	IsNonlinear bool

	design      *design.Design
	purpose     Purpose
	frame       *design.Frame
	knots       int // the most that a GP may have
	fields      []*field
	systems     []*system
	sites       []*site
	zero        mode.Span // inputs that stay 0
	noise       mode.Span // the inputs that stand for what is integrated out
	parameters  []*parameter
	effects     []*effects
	hierarchies []*hierarchy
	terms       []term
	likelihoods []density.Term // as they were before any rewriting
	inputs      int            // the coordinates, and then the settings of the hierarchies
	// These turn an expression of the model's into one of the inputs.
	fromFields, fromEffects ir.Substitution
	density, values         *density.Program
}

// parameter is a variable's place among the coordinates.
type parameter struct {
	*graph.Variable
	offset, size int              // among the coordinates
	quantity     int              // its first in the layout
	prior        dist.Conditional // nil unless one distribution of other parameters is the whole of it
	lower, upper *ir.Expr         // nil where there is no bound
	// hasUnknownScale means that the prior's scale depends on other parameters.
	hasUnknownScale bool
	// isLatent marks values that can give the joint density a spike with no mass, as a few fixed effects cannot.
	isLatent       bool
	isStandardised bool // it is among the effects, or is a field
	isOrdered      bool // its elements are bounded by one another
}

// term is a part of the log density, with the scope that says what its positions are.
type term struct {
	scope      *design.Scope // nil if unknowns have been summed out of it
	rows       int
	logDensity *ir.Expr
	arguments  []*ir.Expr  // of its distribution, if it is a log likelihood
	scaled     *scaledRows // if it is the log likelihood of such rows
}

// Limits on the dense coordinates. Each costs a pass over all the others in every gradient, so at 64 the metric costs about as much
// as a regression of 100 rows on 40 columns. Single parameters are allowed more, since nothing else would correlate them.
const (
	maxDenseGroup   = 20
	maxDense        = 64
	maxDenseScalars = 300
)

// Compile also makes the checks of the data that need the model's distributions.
func Compile(d *design.Design, purpose Purpose) (*Posterior, error) {
	return (&Posterior{design: d, purpose: purpose, knots: firstKnots}).compiled()
}

func (p *Posterior) compiled() (_ *Posterior, err error) {
	defer bailout.Catch(&err)
	d := p.design
	p.IsNonlinear, p.frame = isNonlinear(d.Model), d.NewFrame()
	p.addPriors(p.place())
	priors := len(p.terms)
	for _, v := range d.Model.With(graph.Outcome) {
		if !marginal.Covers(d, v) {
			p.addLikelihood(v)
		}
	}
	for _, t := range marginal.Terms(d, p.frame, marginal.Options{}) {
		p.terms = append(p.terms, term{rows: t.Rows, logDensity: t.Expr})
	}
	for _, t := range p.terms[priors:] {
		p.likelihoods = append(p.likelihoods, density.Term{Expr: t.logDensity, Rows: t.rows})
	}
	fields := p.standardiseFields()
	p.arrange()
	p.compilePrograms(fields, p.standardise())
	return p, nil
}

func (p *Posterior) addTerm(scope *design.Scope, logDensity *ir.Expr) {
	p.terms = append(p.terms, term{scope: scope, rows: scope.Size, logDensity: logDensity})
}

// place orders the coordinates from the shortest variable to the longest, so that the dense come first. Those of fields are added later.
func (p *Posterior) place() map[*graph.Variable]*parameter {
	d := p.design
	parameterOf := map[*graph.Variable]*parameter{}
	for _, v := range append(d.Model.With(graph.Parameter), d.Imputed...) {
		q := &parameter{Variable: v, size: d.Size(v), quantity: d.First(v)}
		if v.IsGrouped() {
			hasFewRowsEach := 2*q.size >= len(d.ElementsByRow(v))
			q.isLatent = v.Law.IsRandom() && !v.Axis.IsFixed() || v.IsScaled || q.size > maxDenseGroup || hasFewRowsEach
		}
		if joint := v.Law.Family().Joint; joint != nil {
			q.size -= joint.Spare
		}
		parameterOf[v] = q
		if !p.isField(v) {
			p.parameters = append(p.parameters, q)
		}
	}
	slices.SortStableFunc(p.parameters, func(a, b *parameter) int { return cmp.Compare(a.size, b.size) })
	for _, q := range p.parameters {
		q.offset = p.Dimension
		p.Dimension += q.size
		isDense := q.size == 1 && p.Dimension <= maxDenseScalars || q.size <= maxDenseGroup && p.Dimension <= maxDense
		if isDense || p.purpose == ForMode {
			p.dense = p.Dimension
		} else {
			p.Blocks = append(p.Blocks, q.size)
		}
	}
	p.inputs = p.Dimension
	return parameterOf
}

// compilePrograms makes one for the density, and one for the values of the parameters.
func (p *Posterior) compilePrograms(fields, effects ir.Substitution) {
	var terms []density.Term
	for _, t := range p.terms {
		terms = append(terms, density.Term{Expr: t.logDensity, Rows: t.rows})
	}
	var values []*ir.Expr
	for _, q := range p.parameters {
		values = append(values, effects.In(fields.In(p.frame.Whole(q.Variable))))
	}
	for _, e := range p.effects {
		e.output = len(values)
		values = append(values, effects.In(e.value), e.shrinkage.Mul(e.scale), e.scale)
	}
	for _, s := range p.systems {
		s.output = len(values)
		for _, e := range s.outputs {
			values = append(values, effects.In(e))
		}
	}
	p.fromFields, p.fromEffects = fields, effects
	ctx := p.design.Data.Context()
	p.density = bailout.Must(density.Compile(ctx, p.inputs, terms, nil))
	p.values = bailout.Must(density.Compile(ctx, p.inputs, nil, values))
}

// Dense is the number of coordinates before the blocks.
func (p *Posterior) Dense() int { return p.dense }

// Cost is about the number of arithmetic operations in one gradient.
func (p *Posterior) Cost() int { return p.density.Cost() + 2*p.Dimension*(p.dense+1) }

// ChainBytes is about the most memory that a Target takes together with a metric, and a climb or a sampler, for it.
func (p *Posterior) ChainBytes() int {
	const samplerVectors, metricCopies = 80, 7
	const windowDraws, leastWindowDraws, windowBytes = 2 * 210, 60, 32 << 20 // of the draws and gradients that warm-up keeps
	climbed := p.Dimension                                                   // and an sd for each latent value
	for _, span := range p.Latents() {
		climbed += span.Size
	}
	window := min(8*windowDraws*p.Dimension, max(windowBytes, 8*leastWindowDraws*p.Dimension))
	return p.density.EvaluatorBytes() + p.values.EvaluatorBytes() + 8*climbed*(samplerVectors+metricCopies*p.dense) + window
}

// ModeBytes is about the memory that a metric takes together with a Target's settings.
func (p *Posterior) ModeBytes() int {
	const vectors = 20
	return 8 * (p.inputs + p.Dimension*(p.dense+vectors))
}

func fail(err error) { bailout.Fail(err) }
