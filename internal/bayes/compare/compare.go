// Package compare takes independent posteriors, one for each arm of an experiment, and gives the probability that
// each is best, the expected loss of choosing it, and the distributions of its difference from and ratio to a
// control.
//
//  1. prior.go, revenue.go and pairs.go make the priors and posteriors that are particular to experiments.
//  2. arm.go gives a posterior a coordinate to integrate over, with a file for each family: beta.go, gamma.go,
//     betaprime.go and student.go.
//  3. rank.go judges all the arms at once. contrast.go, difference.go and ratio.go set one against the control.
//     Both rest on the adaptive Gauss–Kronrod rule in quadrature.go.
//  4. advice.go warns of a sensitive prior, skewed data or a broken split.
//
// Every figure but the draws is a closed form or the integral of a positive function of one variable, so a tiny one
// keeps its relative accuracy. That is about 1e-10 for shapes from 1e-3 to 1e9; above that the rounding of a point,
// 1e-16·√shape standard deviations, sets the limit.
package compare

import (
	"context"
	"errors"

	"bayesd/internal/bayes/dist"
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

// Rank judges each of the posteriors, which are all dist.Beta, all dist.Gamma, all
// dist.StudentT or all revenues per visitor.
func Rank(ctx context.Context, posteriors []dist.Distribution, goal Goal) ([]Verdict, error) {
	if betas, ok := allOf[dist.Beta](posteriors); ok {
		return rank(ctx, armsOf(betas, newBetaArm), goal)
	}
	if gammas, ok := allOf[dist.Gamma](posteriors); ok {
		return rank(ctx, armsOf(gammas, newGammaArm), goal)
	}
	if revenues, ok := allOf[betaPrime](posteriors); ok {
		return rank(ctx, armsOf(revenues, newBetaPrimeArm), goal)
	}
	if students, ok := allOf[dist.StudentT](posteriors); ok {
		return rankStudents(ctx, students, goal)
	}
	return nil, errFamilies
}

var errFamilies = errors.New("compare: the posteriors must be of one family that can be compared")

// Against sets an arm against the control, of the same family.
func Against(arm, control dist.Distribution) (Contrasts, error) {
	pair := []dist.Distribution{arm, control}
	if betas, ok := allOf[dist.Beta](pair); ok {
		return betaContrasts(newBetaArm(betas[0]), newBetaArm(betas[1])), nil
	}
	if gammas, ok := allOf[dist.Gamma](pair); ok {
		return gammaContrasts(newGammaArm(gammas[0]), newGammaArm(gammas[1])), nil
	}
	if revenues, ok := allOf[betaPrime](pair); ok {
		return betaPrimeContrasts(newBetaPrimeArm(revenues[0]), newBetaPrimeArm(revenues[1])), nil
	}
	if students, ok := allOf[dist.StudentT](pair); ok {
		return studentContrasts(students[0], students[1]), nil
	}
	return Contrasts{}, errFamilies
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
