package metric

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"bayesd/internal/bayes/special"
	"bayesd/internal/bayes/vector"
)

// The log of a scale has a long tail towards 0 and a steep side away from it, and no one step suits both. A skew makes such a
// coordinate about normal. With v its distance from an origin in standard deviations, positive towards the long tail, the skew moves
// x along the coordinate's ridge until that distance is
//
//	φ(v) = shift + slope v + tail p(v)²,   p(v) = (v + h)/2,   h = √(v² + 4).
//
// p is a smooth max(v, 0), and the square of a normal variable has an exponential tail.
type skew struct {
	coordinate         int
	origin             float64
	direction          []float64 // the change of x along the ridge, for each unit of v
	shift, slope, tail float64
	steepness, bend    float64 // φ′ and φ″ at the last position
}

func ramp(v float64) (p, h float64) {
	h = math.Sqrt(v*v + 4)
	return (v + h) / 2, h
}

func (s *skew) apply(x []float64) {
	v := (x[s.coordinate] - s.origin) / s.direction[s.coordinate]
	p, h := ramp(v)
	square := s.tail * p * p
	s.steepness = s.slope + 2*square/h
	s.bend = 2 * square * (2*h - v) / (h * h * h)
	vector.AddScaled(x, s.shift+s.slope*v+square-v, s.direction)
}

// pullBack turns a gradient after the skew into one before it, with that of the log Jacobian, log φ′.
func (s *skew) pullBack(gradient []float64) {
	along := (s.steepness-1)*vector.Dot(s.direction, gradient) + s.bend/s.steepness
	gradient[s.coordinate] += along / s.direction[s.coordinate]
}

// FitSkews gives one to each bounded coordinate that is dense and needs it. The centre must be a mode, and the metric must be fitted to
// its curvature. Each is fitted to the density as the earlier ones have left it.
func (m *Metric) FitSkews(transforms []Transform) {
	// Below this share of the slope, φ is within a tenth of an sd of a line out to 3 sds.
	const leastTail = 0.03
	u, gradient := make([]float64, m.Dimension()), make([]float64, m.Dimension())
	for _, t := range transforms {
		j := t.Coordinate
		if j >= m.Dense() {
			continue
		}
		ridge := m.ridge(j)
		clear(u)
		peak := m.Gradient(u, gradient)
		s, side, isFitted := fitSkew(func(distance float64) float64 {
			vector.Combine(u, 0, []float64{distance}, [][]float64{ridge})
			fall := peak - m.Gradient(u, gradient)
			if t.Groups > 0 && distance < 0 {
				return min(fall, pooledFall(float64(t.Groups), m.SD(j), distance))
			}
			return fall
		})
		if !isFitted || s.tail < leastTail*s.slope {
			continue
		}
		s.coordinate, s.origin, s.direction = j, m.Centre[j], make([]float64, m.Dimension())
		vector.Combine(u, 0, []float64{side}, [][]float64{ridge})
		m.apply(s.direction, u)
		m.addSkew(s, u)
	}
}

// addSkew keeps the better of two kinds of skew. Out in the tail, the other coordinates may go on along the ridge, as the logs of a
// product's factors do. Or they may level off, as all do that depend on a scale and not on its log. One unit of v is at along.
func (m *Metric) addSkew(onRidge skew, along []float64) {
	const reach = 2.5
	u, gradient := make([]float64, m.Dimension()), make([]float64, m.Dimension())
	vector.AddScaled(u, reach, along)
	alone := onRidge
	alone.direction = make([]float64, m.Dimension())
	alone.direction[alone.coordinate] = onRidge.direction[alone.coordinate]

	m.skews = slices.Insert(m.skews, 0, onRidge)
	densityOnRidge := m.Gradient(u, gradient)
	m.skews[0] = alone
	if !(m.Gradient(u, gradient) > densityOnRidge) {
		m.skews[0] = onRidge
	}
}

// pooledFall is how far the log density of x = log τ falls over some standard deviations, if τ is the scale of G equal normal groups. That
// depends only on G and on the sd at the mode. A fall that is measured comes too soon where effects interact, since their ridge bends.
// With w = τ² × a group's information, and ρ = w/(1 + w) at the mode, the log density is
//
//	x − G/2 [log(1 + w) + S/(1 + w)],   where its slope gives S = (Gρ − 1)/(Gρ (1 − ρ)) and its curvature 1/sd² = 2Gρ² − 4ρ + 2.
//
// It is +∞ if no such groups have that sd.
func pooledFall(groups, sd, distance float64) float64 {
	rho := (1 + math.Sqrt(1+groups*(0.5/(sd*sd)-1))) / groups
	if !(rho < 1) {
		return math.Inf(1)
	}
	scatter := (groups*rho - 1) / (groups * rho * (1 - rho))
	logDensity := func(x float64) float64 {
		w := rho / (1 - rho) * math.Exp(2*x)
		return x - groups/2*(math.Log1p(w)+scatter/(1+w))
	}
	return logDensity(0) - logDensity(distance*sd)
}

// fitSkew takes the fall of the log density along a line through its peak. A fall of r²/2 at some distance says that a normal variable would be
// at r there, so φ is fitted to take each r to its distance (the signed root of Barndorff-Nielsen 1986).
func fitSkew(fall func(distance float64) float64) (s skew, side float64, isFitted bool) {
	roots, distances := []float64{0}, []float64{0}
	for _, sign := range []float64{-1, 1} {
		distance, root := 0.0, 0.0
		stride := 1.0 // the distance for each unit of the root, where the walk has got to
		for _, wanted := range []float64{1.2, 2.2, 3.2} {
			next := distance + max(wanted-root, 0.5)*stride
			nextRoot := math.Sqrt(2 * fall(sign*next))
			if !(nextRoot > root) || !special.IsFinite(nextRoot) {
				return s, 0, false
			}
			stride, distance, root = (next-distance)/(nextRoot-root), next, nextRoot
			roots, distances = append(roots, sign*root), append(distances, sign*distance)
		}
	}
	side = math.Copysign(1, distances[6]/roots[6]-distances[3]/roots[3])
	terms, wanted := mat.NewDense(len(roots), 3, nil), mat.NewVecDense(len(roots), nil)
	for i, root := range roots {
		weight := math.Exp(-root * root / 8) // a far point matters less, and may have overshot
		p, _ := ramp(side * root)
		terms.SetRow(i, []float64{weight, weight * side * root, weight * p * p})
		wanted.SetVec(i, weight*side*distances[i])
	}
	var fitted mat.VecDense
	if fitted.SolveVec(terms, wanted) != nil {
		return s, 0, false
	}
	s.shift, s.slope, s.tail = fitted.AtVec(0), fitted.AtVec(1), fitted.AtVec(2)
	// The steep side must still reach as far as it was seen to.
	s.slope = max(s.slope, min(distances[3]/roots[3], distances[6]/roots[6])/4)
	return s, side, true
}
