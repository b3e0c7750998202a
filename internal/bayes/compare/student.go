package compare

import (
	"context"
	"math"
	"math/rand/v2"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/special"
)

// studentArm is a Student t posterior, whose coordinate is its value. Past the horizon its
// tail falls as the power ν of the distance.
type studentArm struct {
	centred  dist.StudentT
	location float64
}

func newStudentArm(d dist.StudentT) studentArm {
	return studentArm{centred: dist.StudentT{DF: d.DF, Scale: d.Scale}, location: d.Location}
}

func (s studentArm) landmark() landmark {
	return landmark{centre: s.location, width: s.centred.Scale * min(math.Sqrt(s.centred.DF), 1)}
}

func (studentArm) locate(n node) (p node, logLength float64) { return n, n.logStretch }

func (s studentArm) deviation(n node) float64 { return (n.anchor - s.location) + n.offset }

func (s studentArm) logDensity(n node) float64 {
	return s.centred.LogDensity(s.deviation(n)) - (s.centred.DF+1)*n.beyond
}

func (s studentArm) tails(n node) (lower, upper float64) {
	lower, upper = s.centred.Tails(s.deviation(n))
	if n.beyond == 0 {
		return lower, upper
	}
	far := min(lower, upper) * math.Exp(-s.centred.DF*n.beyond)
	if n.offset < 0 {
		return far, 1 - far
	}
	return 1 - far, far
}

// rankStudents adds to rank the loss past the horizon L, which is most of it as ν nears 1.
// There an arm loses by its own tail on one side and by the others' on the other, and each
// tail S has the area S(L)·L/(ν−1).
func rankStudents(ctx context.Context, posteriors []dist.StudentT, goal Goal) ([]Verdict, error) {
	arms := armsOf(posteriors, newStudentArm)
	verdicts, err := rank(ctx, arms, goal)
	if err != nil || len(arms) == 1 {
		return verdicts, err
	}
	far := horizon(landmarksOf(arms))
	area := 0.0
	for _, posterior := range posteriors {
		_, tail := newStudentArm(posterior).centred.Tails(far)
		area += tail * far / (posterior.DF - 1)
		if math.IsNaN(posterior.Mean()) {
			area = math.NaN()
		}
	}
	for i := range verdicts {
		verdicts[i].ExpectedLoss += area
	}
	return verdicts, nil
}

// studentContrasts takes the locations out of the integral, which leaves a symmetric gap.
func studentContrasts(arm, control dist.StudentT) Contrasts {
	y := newStudentArm(dist.StudentT{DF: control.DF, Scale: control.Scale})
	evaluateGap := func(gap float64) evaluation {
		x := newStudentArm(dist.StudentT{DF: arm.DF, Location: -gap, Scale: arm.Scale})
		return convolve(x, y, []landmark{x.landmark(), y.landmark()}, func(n node) tie[node] {
			return tie[node]{x: n, y: n, logLength: n.logStretch}
		})
	}
	contrasts := Contrasts{difference: difference{
		pair:   pair{arm, control},
		origin: arm.Location - control.Location,
		mean:   arm.Mean() - control.Mean(),
		spread: math.Hypot(arm.Scale, control.Scale),
		// Past this the horizon, in units of a scale, would overflow.
		farthest:    1e270 * min(arm.Scale, control.Scale, 1),
		aboveOrigin: evaluateGap,
		belowOrigin: evaluateGap,
	}.withOrigin(true)}
	// A ratio is given only to a control that is clearly positive. Under one degree of freedom, its quantiles may
	// overflow.
	const clearly = 0.001
	if negative, _ := control.Tails(0); negative < clearly && min(arm.DF, control.DF) >= 1 {
		contrasts.ratio = newStudentRatio(arm, control, negative)
	}
	return contrasts
}

// studentRatio is the distribution of arm ÷ control, worked as a gap from the ratio of their locations. It has no mean
// or sd, since the control has some density at 0.
type studentRatio struct{ difference }

// newStudentRatio takes the probability that the control is negative.
func newStudentRatio(arm, control dist.StudentT, negative float64) studentRatio {
	origin := arm.Location / control.Location
	rounding := math.FMA(-origin, control.Location, arm.Location)
	y := newStudentArm(dist.StudentT{DF: control.DF, Scale: control.Scale})
	// With the control at its location plus e, a tie at the ratio r has the arm at its own plus gap × location + r e.
	evaluateGap := func(gap float64) evaluation {
		r := origin + gap
		x := newStudentArm(dist.StudentT{DF: arm.DF, Location: rounding - gap*control.Location, Scale: arm.Scale})
		landmarks := []landmark{y.landmark()}
		if negative > negligible { // the integrand jumps where the control changes sign
			landmarks = append(landmarks, landmark{-control.Location, control.Location / 10})
		}
		tied := landmark{x.location / r, x.landmark().width / math.Abs(r)}
		if special.IsFinite(tied.centre + tied.width) {
			landmarks = append(landmarks, tied)
		}
		return convolve(x, y, landmarks, func(n node) tie[node] {
			value := control.Location + n.anchor + n.offset
			return tie[node]{
				x: node{anchor: r * n.anchor, offset: r * n.offset, beyond: n.beyond}, y: n,
				logLength: n.logStretch, logSlope: special.Log(math.Abs(value)) + n.beyond, falls: value < 0,
			}
		})
	}
	return studentRatio{difference{
		pair:        pair{arm, control},
		origin:      origin,
		mean:        origin,
		spread:      math.Hypot(arm.Scale, origin*control.Scale) / control.Location,
		aboveOrigin: evaluateGap,
		belowOrigin: func(gap float64) evaluation { return evaluateGap(-gap).flipped() },
	}.withOrigin(false)}
}

func (studentRatio) Mean() float64 { return math.NaN() }
func (studentRatio) SD() float64   { return math.NaN() }

func (r studentRatio) Rand(rng *rand.Rand) float64 {
	x, y := r.draw(rng)
	return x / y
}

func (studentRatio) divide(_ *rand.Rand, x, y float64) float64 { return x / y }
