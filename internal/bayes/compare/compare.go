// Package compare weighs independent posteriors against each other: which is best, what
// choosing each would cost, and how one differs from a control.
//
// Every figure but the draws is a closed form or the integral of a positive function of
// one variable, so a tiny one keeps its relative accuracy. That is about 1e-10 for shapes
// from 1e-3 to 1e9; above that the rounding of a point, 1e-16·√shape standard deviations,
// sets the limit.
package compare

import (
	"context"
	"errors"
	"math"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/summary"
)

// Goal says which end of the scale is best.
type Goal string

// The goals.
const (
	Maximize Goal = "maximize"
	Minimize Goal = "minimize"
)

// MaxArms is the most arms that one comparison should hold: Rank's work grows as their square.
const MaxArms = 100

// Verdict is how one arm stands among all.
type Verdict struct {
	ProbBest     float64
	ExpectedLoss float64 // E|best − this arm|, and NaN if any arm has no mean
}

// Rank judges each of the posteriors, which are all dist.Beta, all dist.Gamma or all
// dist.StudentT.
func Rank(ctx context.Context, posteriors []dist.Distribution, goal Goal) ([]Verdict, error) {
	if betas, ok := allOf[dist.Beta](posteriors); ok {
		return rank(ctx, armsOf(betas, newBetaArm), goal)
	}
	if gammas, ok := allOf[dist.Gamma](posteriors); ok {
		return rank(ctx, armsOf(gammas, newGammaArm), goal)
	}
	if students, ok := allOf[dist.StudentT](posteriors); ok {
		return rankStudents(ctx, students, goal)
	}
	return nil, errFamilies
}

// ProbBetter is the probability that arm beats control. It is NaN unless Rank accepts the two.
func ProbBetter(arm, control dist.Distribution, goal Goal) float64 {
	contrasts, err := contrastsOf(arm, control)
	if err != nil {
		return math.NaN()
	}
	below, above := contrasts.difference.Tails(0)
	if goal == Minimize {
		return below
	}
	return above
}

// Contrast summarises "difference", arm − control, and where both are positive "ratio",
// arm ÷ control. Only the draws depend on the seed.
func Contrast(ctx context.Context, arm, control dist.Distribution, options summary.Options, seed uint64) (summary.Table, error) {
	contrasts, err := contrastsOf(arm, control)
	if err != nil {
		return nil, err
	}
	return summary.Exact(ctx, contrasts.joint(), options, seed)
}

var errFamilies = errors.New("compare: the posteriors must be all beta, all gamma or all Student t")

func contrastsOf(arm, control dist.Distribution) (contrasts, error) {
	pair := []dist.Distribution{arm, control}
	if betas, ok := allOf[dist.Beta](pair); ok {
		return betaContrasts(newBetaArm(betas[0]), newBetaArm(betas[1])), nil
	}
	if gammas, ok := allOf[dist.Gamma](pair); ok {
		return gammaContrasts(newGammaArm(gammas[0]), newGammaArm(gammas[1])), nil
	}
	if students, ok := allOf[dist.StudentT](pair); ok {
		return studentContrasts(students[0], students[1]), nil
	}
	return contrasts{}, errFamilies
}

// allOf returns the posteriors as one family, if there are some and they all belong to it.
func allOf[D dist.Distribution](posteriors []dist.Distribution) ([]D, bool) {
	members := make([]D, len(posteriors))
	for i, posterior := range posteriors {
		member, ok := posterior.(D)
		if !ok {
			return nil, false
		}
		members[i] = member
	}
	return members, len(members) > 0
}
