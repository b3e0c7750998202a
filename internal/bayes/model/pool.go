package model

import (
	"math"
	"math/rand/v2"
	"slices"

	"bayesd/internal/bayes/formula"
	"bayesd/internal/bayes/special"
	"bayesd/internal/bayes/vector"
)

// pool is a parameter whose prior has a scale τ that depends on other parameters, as a group's effect
// has. Sampled as it is written, it makes a funnel where the data are weak; standardised by its prior
// ("non-centred"), it makes one where they are strong. So each effect a is standardised by its
// approximate posterior instead. With prior location m, and a likelihood that is about normal with
// information I and linear term h, that posterior is normal, and
//
//	a = m + τ e,   e = s (z + s τ (h − I m)),   s = 1/√(1 + τ² I)
//
// makes z a standard normal for every m and τ (compare Kleppe 2019, dynamically rescaled HMC). It is
// non-centred as τ²I → 0 and centred as τ²I → ∞, group by group and draw by draw. I and h are settings:
// any values give the same posterior, and good ones a fast sampler.
//
// A group's slope is informed together with its intercept. So h also falls by C times each earlier effect of
// the same group, C being the information that they share.
type pool struct {
	*parameter
	settings                      int   // where the I start among the inputs; the h follow, and then the C of each sibling
	siblings                      []int // earlier pools with the same groups
	location, scale, standardised *formula.Expr
	effect                        *formula.Expr // a, as the rest of the model uses it
	output                        int           // of location among the values; the other two follow
}

const maxSiblings = 8

func (p *Posterior) addPool(s *scope, q *parameter, z, location, scale *formula.Expr) {
	added := &pool{parameter: q, settings: p.inputs, location: location, scale: scale}
	setting := func() *formula.Expr {
		p.inputs += q.size
		return formula.Input(p.inputs-q.size, q.size)
	}
	information, linear := setting(), setting()
	for i, earlier := range p.pools {
		if s.sameGroups(q.Variable, earlier.Variable) && len(added.siblings) < maxSiblings {
			added.siblings, linear = append(added.siblings, i), linear.Sub(setting().Mul(earlier.effect))
		}
	}
	precision := information.Mul(scale.Square()).Plus(1)
	shrinkage := formula.InverseSqrt.Of(precision)
	e := shrinkage.Mul(z.Add(shrinkage.Mul(linear.Mul(scale).Sub(information.Mul(scale.Mul(location))))))
	a := location.Add(scale.Mul(e))

	d := q.prior
	logDensity := precision.Log().Scale(-0.5).Add(d.guard)
	if d.Standard != nil {
		logDensity = logDensity.Add(d.Standard(e, d.p))
	} else {
		x, logJacobian := q.constrain(a)
		logDensity = logDensity.Add(d.LogDensity(x, d.p)).Add(logJacobian).Add(scale.Log())
	}
	added.standardised, added.effect = e, a.Watch()
	s.wholes[q.Variable], _ = q.constrain(added.effect)
	p.terms, p.pools = append(p.terms, term{s, logDensity}), append(p.pools, added)
}

// sameGroups reports whether two variables have elements for the same labels, picked by the same column.
func (b *Bound) sameGroups(v, w *Variable) bool {
	return v.group != nil && w.group != nil && slices.Equal(b.Memory.Labels[v.Name], b.Memory.Labels[w.Name]) &&
		slices.ContainsFunc(v.group.indexes, func(index []*expr) bool { return !isLiteralIndex(index) && b.codes[w.group][indexKey(index)] != nil })
}

// Tune fits every pool's settings to the likelihood about the coordinates x, and changes x so that
// the parameters stay as they are. It evaluates the density through gradient, a few times for each pool.
func (t *Target) Tune(x []float64, rng *rand.Rand, gradient func(x, gradient []float64) float64) {
	tuner := tuner{t, x, make([]float64, len(x)), rng, gradient}
	// From the innermost outwards, so that a population's effects see their members as integrated out.
	for i := range slices.Backward(t.pools) {
		tuner.tune(i)
	}
}

type tuner struct {
	*Target
	x, scratch []float64
	rng        *rand.Rand
	gradient   func(x, gradient []float64) float64
}

// response nudges the coordinates of one pool, and returns the change in every pool's effects, and in the
// likelihood's slope for the pool that is being tuned. It leaves the density evaluated at x. The signs are
// random, because a[home] − a[away] does not change if all move together.
func (t tuner) response(nudged, tuned int) (effects map[int][]float64, slope []float64) {
	const nudge = 1e-4
	z := t.x[t.pools[nudged].offset:][:t.pools[nudged].size]
	start := slices.Clone(z)
	for j := range z {
		z[j] += nudge * float64(2*t.rng.IntN(2)-1)
	}
	t.gradient(t.x, t.scratch)
	effects, slope = map[int][]float64{}, slices.Clone(t.density.OutputGradient(tuned))
	for _, i := range append([]int{tuned}, t.pools[tuned].siblings...) {
		effects[i] = slices.Clone(t.density.Output(i))
	}
	copy(z, start)
	t.gradient(t.x, t.scratch)
	for i, effect := range effects {
		vector.AddScaled(effect, -1, t.density.Output(i))
	}
	vector.AddScaled(slope, -1, t.density.OutputGradient(tuned))
	return effects, slope
}

// tune uses that the slope of a normal likelihood is h − I a − Σ C a_sibling.
func (t tuner) tune(i int) {
	p := t.pools[i]
	effects, information := t.response(i, i)
	for j, change := range information {
		information[j] = max(-change/effects[i][j], 0)
	}
	// A nudge moves the later siblings too, whose part is known by then.
	shared := make([][]float64, len(p.siblings))
	for k, sibling := range slices.Backward(p.siblings) {
		effects, shared[k] = t.response(sibling, i)
		vector.AddProduct(shared[k], information, effects[i])
		for later := k + 1; later < len(shared); later++ {
			vector.AddProduct(shared[k], shared[later], effects[p.siblings[later]])
		}
		for j := range shared[k] {
			shared[k][j] /= -effects[sibling][j]
		}
	}

	t.evaluateValues(t.x)
	at := func(output, j int) float64 {
		values := t.values.Output(p.output + output)
		return values[min(j, len(values)-1)]
	}
	for j, info := range information {
		m, tau, e := at(0, j), at(1, j), at(2, j)
		// A straight or convex likelihood says nothing of where the effect lies.
		h := formula.Times(indicator(info > 0), t.density.OutputGradient(i)[j]+info*t.density.Output(i)[j])
		s := 1 / math.Sqrt(1+tau*tau*info)
		z, offset := e/s-s*tau*(h-info*m), 0.0
		for k, sibling := range p.siblings {
			offset += shared[k][j] * t.density.Output(sibling)[j]
		}
		if !special.IsFinite(z + offset) {
			continue
		}
		t.x[p.offset+j] = z
		t.set(p.settings+j, info)
		t.set(p.settings+p.size+j, h+offset)
		for k := range p.siblings {
			t.set(p.settings+(2+k)*p.size+j, shared[k][j])
		}
	}
}

func (t *Target) set(input int, value float64) {
	t.density.Inputs[input], t.values.Inputs[input] = value, value
}

// CopySettings gives t the coordinates of another target of the same posterior.
func (t *Target) CopySettings(other *Target) {
	for input := t.Dimension; input < t.inputs; input++ {
		t.set(input, other.density.Inputs[input])
	}
}
