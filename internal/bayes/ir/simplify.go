package ir

import "math"

// Reciprocal is 1/e.
func (e *Expr) Reciprocal() *Expr {
	if e.Unary == reciprocal {
		return e.Args[0]
	}
	result := reciprocal.Of(e)
	if e.NonNegative() {
		result.bounds = nonNegative
	}
	return result
}

// Square is e².
func (e *Expr) Square() *Expr { return Square.Of(e) }

// Exp is exp e.
func (e *Expr) Exp() *Expr { return Exp.Of(e) }

// logDepth bounds how far Log looks into products. Factors may be shared, so the work can double at each level; at
// this depth one Log makes at most 64 terms.
const logDepth = 6

// Log is log e. It undoes a link, which is both faster and right where the link's value would
// round to 0 or 1, and it turns a product of non-negative factors into a sum.
func (e *Expr) Log() *Expr { return e.log(logDepth) }

func (e *Expr) log(depth int) *Expr {
	if e.Args == nil || depth == 0 || !e.NonNegative() {
		return Log.Of(e)
	}
	switch x := e.Args[0]; {
	case e.Unary == Exp:
		return x
	case e.Unary == InvLogit:
		return x.Sub(Softplus.Of(x)) // shares its softplus with the log of the complement
	case e.Unary == Phi:
		return LogPhi.Of(x)
	case e.Unary == InvCloglog:
		return LogInvCloglog.Of(x)
	case e.Unary == reciprocal:
		return x.log(depth - 1).Neg()
	case e.Unary == Sqrt:
		return x.log(depth - 1).Scale(0.5)
	case e.Unary == InverseSqrt:
		return Log.Of(x).Scale(-0.5)
	case e.Unary == Square && x.NonNegative():
		return x.log(depth - 1).Scale(2)
	case e.Op == OpMul && x.NonNegative() && e.Args[1].NonNegative():
		return x.log(depth - 1).Add(e.Args[1].log(depth - 1))
	case e.Op == OpGather && x.Op == OpUnary:
		return x.log(depth - 1).Gather(e.Index)
	}
	return Log.Of(e)
}

// Complement is 1 − e, in a form that keeps its digits, and that Log can undo, where e is a link's value.
func (e *Expr) Complement() *Expr {
	switch {
	case e.Unary == InvLogit:
		return Softplus.Of(e.Args[0]).Neg().Exp()
	case e.Unary == Phi:
		return Phi.Of(e.Args[0].Neg())
	case e.Unary == InvCloglog:
		return e.Args[0].Exp().Neg().Exp()
	case e.Op == OpGather && e.gathersFrom().Op != OpInput:
		return e.Args[0].Complement().Gather(e.Index)
	}
	return Number(1).Sub(e)
}

func (e *Expr) gathersFrom() *Expr {
	for e.Op == OpGather {
		e = e.Args[0]
	}
	return e
}

// Logit is log(e / (1 − e)).
func (e *Expr) Logit() *Expr { return e.Log().Sub(e.Complement().Log()) }

// Pow is e to the power exponent.
func (e *Expr) Pow(exponent *Expr) *Expr {
	switch {
	case e.IsConstant() && exponent.IsConstant():
		return Zip(e, exponent, math.Pow)
	case exponent.Is(1):
		return e
	case exponent.Is(2):
		return e.Square()
	case exponent.Is(-1):
		return e.Reciprocal()
	case exponent.Is(0.5):
		return Sqrt.Of(e)
	case e.Unary == Exp || e.IsConstant() && e.valueBounds().lower > 0:
		return exponent.Mul(e.Log()).Exp()
	}
	result := power.Of(e, exponent)
	if e.NonNegative() {
		result.bounds = nonNegative
	}
	return result
}
