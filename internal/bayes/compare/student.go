package compare

import (
	"context"
	"math"

	"bayesd/internal/bayes/dist"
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
	far, area := horizon(landmarksOf(arms)), 0.0
	for _, posterior := range posteriors {
		_, tail := newStudentArm(posterior).centred.Tails(far)
		if area += tail * far / (posterior.DF - 1); math.IsNaN(posterior.Mean()) {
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
	cutGap := func(gap float64) cut {
		x := newStudentArm(dist.StudentT{DF: arm.DF, Location: -gap, Scale: arm.Scale})
		return convolve(x, y, []landmark{x.landmark(), y.landmark()}, func(n node) tie[node] {
			return tie[node]{x: n, y: n, logLength: n.logStretch}
		})
	}
	return Contrasts{difference: difference{
		pair:   pair{arm, control},
		origin: arm.Location - control.Location,
		mean:   arm.Mean() - control.Mean(),
		spread: math.Hypot(arm.Scale, control.Scale),
		// Past this the horizon, in units of a scale, would overflow.
		farthest: 1e270 * min(arm.Scale, control.Scale, 1),
		ahead:    cutGap,
		behind:   cutGap,
	}.withOrigin(true)}
}
