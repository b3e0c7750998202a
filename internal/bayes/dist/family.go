package dist

import "bayesd/internal/bayes/ir"

// Family is a distribution as expressions of its parameters, p. They may assume that p is within its domains and x within the
// support, and that x is constant if the family is discrete.
type Family struct {
	Discrete bool
	// IsSymmetric means that the density is the same on both sides of its location.
	IsSymmetric bool
	// Bounds gives the ends of the support. Either is nil where there is none, and Bounds itself is
	// nil where there is neither.
	Bounds func(p []*ir.Expr) (lower, upper *ir.Expr)
	// LogDensity has every constant.
	LogDensity func(x *ir.Expr, p []*ir.Expr) *ir.Expr
	// LogTail is log P(X > x) if upper, and else log P(X ≤ x). It is nil for an improper family.
	LogTail func(x *ir.Expr, p []*ir.Expr, upper bool) *ir.Expr
	// LocationScale, if not nil, gives about the centre and width of the distribution of x, of log x or of
	// logit x, as the support has no bound, a lower bound of 0, or is (0, 1).
	LocationScale func(p []*ir.Expr) (location, scale *ir.Expr)
	// Standard, if not nil, is the exact log density of (that variable − location)/scale at z.
	Standard func(z *ir.Expr, p []*ir.Expr) *ir.Expr
	// New is the distribution at given parameters. It is nil for an improper family.
	New func(p []float64) Distribution
	// Joint, if not nil, stands in place of all the above.
	Joint *Joint
	// IsSmooth marks the prior of a function, which has none of the above.
	IsSmooth bool
}

// IsImproper reports whether the family has no finite mass.
func (f *Family) IsImproper() bool { return f.New == nil && f.Joint == nil && !f.IsSmooth }
