package posterior

import (
	"math"
	"slices"

	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/special"
	"bayesd/internal/bayes/vector"
)

// site is a linear predictor in a term that is no exact square. Its log likelihood is taken to be a quadratic, row by row, whose
// coefficients are settings.
type site struct {
	term      int
	predictor *ir.Expr
	// nudge is added to the predictor in the term. It is 0 but while tuning, and its gradient is the likelihood's slope.
	nudge, weight *ir.Expr
	linear        []*ir.Expr // for each system
}

// addSites looks in the arguments of each likelihood for the largest parts that are linear in the fields. It leaves out
// those that are already a square of some system.
func (p *Posterior) addSites(squaredIn []*system) {
	for i, t := range p.terms {
		isSeen := map[*ir.Expr]bool{}
		var search func(e *ir.Expr)
		search = func(e *ir.Expr) {
			if isSeen[e] || e.Op == ir.OpBlock || !p.readsField(e) {
				return
			}
			isSeen[e] = true
			if _, isLinear := e.LinearIn(latentsOf(p.fields)...); isLinear {
				p.addSite(i, e)
				return
			}
			for _, arg := range e.Args {
				search(arg)
			}
		}
		for _, arg := range t.arguments {
			if squaredIn[i] == nil || !reads(squaredIn[i].fields, arg) {
				search(arg)
			}
		}
	}
}

func (p *Posterior) addSite(term int, predictor *ir.Expr) {
	rows := predictor.Len
	added := &site{term: term, predictor: predictor, nudge: ir.Input(p.reserve(rows), rows), weight: ir.Setting(p.reserve(rows), rows)}
	for _, s := range p.systems {
		linear := ir.Setting(p.reserve(rows), rows)
		added.linear = append(added.linear, linear)
		s.squares = append(s.squares, square{predictor, added.weight, linear, rows})
	}
	p.sites = append(p.sites, added)
}

// nudged is a substitution of the fields that also nudges a term's sites.
func (p *Posterior) nudged(term int, fields ir.Substitution) ir.Substitution {
	nudged := ir.Substitution{}
	for _, f := range p.fields {
		nudged[f.latent] = fields[f.latent]
	}
	for _, s := range p.sites {
		if s.term == term {
			nudged[s.predictor] = fields.In(s.predictor).Add(s.nudge)
		}
	}
	return nudged
}

// ownParts are the sites' predictors as the k-th system sees them, which is without the systems after it.
func (p *Posterior) ownParts(k int, known ir.Substitution) (parts []*ir.Expr) {
	given := ir.Substitution{}
	for i, s := range p.systems {
		for _, f := range s.fields {
			given[f.latent] = known[f.latent]
			if i > k {
				given[f.latent] = ir.Setting(p.zeros(f.latent.Len), f.latent.Len)
			}
		}
	}
	for _, s := range p.sites {
		parts = append(parts, given.In(s.predictor))
	}
	return parts
}

// What the program of values gives of each system, before its sites' own parts.
const (
	latentOutput = iota
	coordinateOutput
	firstSiteOutput
)

// tuneSites expands each site's log likelihood about the present point, and then moves the coordinates so that the fields stay there.
func (t tuner) tuneSites() {
	if len(t.sites) == 0 {
		return
	}
	t.evaluateValues(t.x)
	t.evaluate()
	slopes, weights := make([][]float64, len(t.sites)), make([][]float64, len(t.sites))
	for i, s := range t.sites {
		slopes[i] = t.slopesAt(s)
	}
	for i, s := range t.sites {
		weights[i] = t.curvatures(s, slopes[i])
		if !special.IsFinite(vector.Dot(slopes[i], weights[i])) {
			return
		}
	}
	for k, system := range t.systems {
		t.set(system.anchor, t.values.Output(system.output+latentOutput))
		for i, s := range t.sites {
			linear := slices.Clone(slopes[i]) // the slope of the square is linear − weight × predictor
			vector.AddProduct(linear, weights[i], t.values.Output(system.output+firstSiteOutput+i))
			t.set(s.linear[k], linear)
			t.set(s.weight, weights[i])
		}
	}
	for _, system := range t.systems {
		if !system.isExact {
			t.evaluateValues(t.x)
			copy(t.x[system.z.Offset:], t.values.Output(system.output+coordinateOutput))
		}
	}
}

func (t tuner) slopesAt(s *site) []float64 {
	return slices.Clone(t.density.Gradient[s.nudge.Offset:][:s.nudge.Len])
}

// curvatures are minus the second derivatives in each row, or 0 where that is negative. The step is half of what one row can tell
// apart, as its slope shows. That needs no units, and sees through the cusp of a Laplace likelihood.
func (t tuner) curvatures(s *site, slopes []float64) []float64 {
	nudge := t.density.Inputs[s.nudge.Offset:][:s.nudge.Len]
	defer clear(nudge)
	size := func(x []float64) float64 { return math.Sqrt(vector.Dot(x, x) / float64(len(x))) }
	predictor := t.values.Output(t.systems[len(t.systems)-1].output + firstSiteOutput + slices.Index(t.sites, s))
	step := min(0.5/size(slopes), 0.5+size(predictor))
	curvatures := make([]float64, len(nudge))
	for _, side := range []float64{-1, 1} {
		for row := range nudge {
			nudge[row] = side * step
		}
		t.evaluate()
		vector.AddScaled(curvatures, -side/(2*step), t.slopesAt(s))
	}
	for row, curvature := range curvatures {
		curvatures[row] = max(curvature, 0)
	}
	return curvatures
}
