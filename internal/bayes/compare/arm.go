package compare

import (
	"math"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/special"
)

// point is a value of a posterior, held more exactly than one float64 could hold it.
type point interface {
	unitPoint | positivePoint | node
}

// arm is a posterior as an integral sees it. Each family has a coordinate that runs over
// the whole line and in which its density is smooth and bounded.
type arm[P point] interface {
	// landmark is where the density changes fastest, in that coordinate.
	landmark() landmark

	// locate returns the point at a node, and the log of its derivative in the variable of
	// integration. Both are the same for every member of a family.
	locate(n node) (p P, logLength float64)

	logDensity(p P) float64
	tails(p P) (lower, upper float64)
}

func armsOf[D dist.Distribution, A arm[P], P point](posteriors []D, newArm func(D) A) []arm[P] {
	arms := make([]arm[P], len(posteriors))
	for i, posterior := range posteriors {
		arms[i] = newArm(posterior)
	}
	return arms
}

func landmarksOf[P point](arms []arm[P]) []landmark {
	landmarks := make([]landmark, len(arms))
	for i, a := range arms {
		landmarks[i] = a.landmark()
	}
	return landmarks
}

// logNearEdge is the log of a distance from an end of the support within which a density
// is a pure power of that distance. A shape of 1e-3 has over half its mass there, most
// of it below the least float64.
const logNearEdge = -600

// tailsFromLog returns a tail and its complement.
func tailsFromLog(logTail float64) (tail, rest float64) {
	return math.Exp(logTail), -math.Expm1(logTail)
}

// cross is ab − cd without cancellation, by Kahan's use of the fused multiply-add.
func cross(a, b, c, d float64) float64 {
	product := float64(c * d) // the conversion forbids fusing
	return math.FMA(a, b, -product) - math.FMA(c, d, -product)
}

// positivePoint is a positive number with its log, which holds when the value underflows.
type positivePoint struct {
	value, log float64
}

func positive(value float64) positivePoint { return positivePoint{value, special.Log(value)} }

func (p positivePoint) times(factor positivePoint) positivePoint {
	return positivePoint{p.value * factor.value, p.log + factor.log}
}

func (p positivePoint) plus(term float64) positivePoint {
	if term == 0 {
		return p
	}
	return positive(p.value + term)
}
