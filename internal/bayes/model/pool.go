package model

import (
	"math"
	"math/rand/v2"

	"bayesd/internal/bayes/formula"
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
type pool struct {
	*parameter
	settings                      int // where the I start among the inputs; the h follow
	location, scale, standardised *formula.Expr
	effect                        *formula.Expr // a, as the rest of the model uses it
	output                        int           // of location among the values; the other two follow
}

func (p *Posterior) addPool(s *scope, q *parameter, z, location, scale *formula.Expr) {
	information, linear := formula.Input(p.inputs, q.size), formula.Input(p.inputs+q.size, q.size)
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
	added := &pool{parameter: q, settings: p.inputs, location: location, scale: scale, standardised: e, effect: a.Watch()}
	s.wholes[q.Variable], _ = q.constrain(added.effect)
	p.terms, p.pools = append(p.terms, term{s, logDensity}), append(p.pools, added)
	p.inputs += 2 * q.size
}

// Tune fits every pool's settings to the likelihood about the coordinates x, and changes x so that
// the parameters stay as they are. It evaluates the density through gradient, a few times for each pool.
func (t *Target) Tune(x []float64, rng *rand.Rand, gradient func(x, gradient []float64) float64) {
	scratch := make([]float64, len(x))
	// From the innermost outwards, so that a population's effects see their members as integrated out.
	for i := len(t.pools) - 1; i >= 0; i-- {
		p := t.pools[i]
		z := x[p.offset:][:p.size]
		probe := func() (effect, slope []float64) {
			gradient(x, scratch)
			return append(effect, t.density.Output(i)...), append(slope, t.density.OutputGradient(i)...)
		}
		effect, slope := probe()
		t.evaluateValues(x)

		// Random signs, because a[home] − a[away] does not change if all move together.
		const probes, nudge = 2, 1e-4
		information, start := make([]float64, p.size), append([]float64(nil), z...)
		for range probes {
			for j := range z {
				z[j] = start[j] + nudge*float64(2*rng.IntN(2)-1)
			}
			movedEffect, movedSlope := probe()
			for j := range information {
				information[j] += (slope[j] - movedSlope[j]) / (movedEffect[j] - effect[j]) / probes
			}
		}
		copy(z, start)

		at := func(output, j int) float64 {
			values := t.values.Output(p.output + output)
			return values[min(j, len(values)-1)]
		}
		for j := range z {
			m, tau, e := at(0, j), at(1, j), at(2, j)
			info := max(information[j], 0)
			h := slope[j] + info*effect[j]
			if info == 0 { // a straight or convex likelihood says nothing of where the effect lies
				h = 0
			}
			s := 1 / math.Sqrt(1+tau*tau*info)
			if moved := e/s - s*tau*(h-info*m); isFinite(moved) {
				z[j] = moved
				t.set(p.settings+j, info)
				t.set(p.settings+p.size+j, h)
			}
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
