package model

import (
	"math"

	"bayesd/internal/bayes/formula"
)

// function is an operator or a built-in function.
type function struct {
	name  string
	arity int
	// apply is nil for those that need more than their arguments' values: ifelse, the statistics and the parts of a date.
	apply func(args []*formula.Expr) *formula.Expr
	// onData means that no argument may depend on a parameter.
	onData bool
}

func unary(name string, f func(*formula.Expr) *formula.Expr) *function {
	return &function{name: name, arity: 1, apply: func(args []*formula.Expr) *formula.Expr { return f(args[0]) }}
}

func binary(name string, f func(x, y *formula.Expr) *formula.Expr) *function {
	return &function{name: name, arity: 2, apply: func(args []*formula.Expr) *formula.Expr { return f(args[0], args[1]) }}
}

func comparison(name string, holds func(x, y float64) bool) *function {
	f := binary(name, func(x, y *formula.Expr) *formula.Expr {
		return formula.Zip(x, y, func(x, y float64) float64 {
			if math.IsNaN(x) || math.IsNaN(y) {
				return math.NaN()
			}
			return indicator(holds(x, y))
		})
	})
	f.onData = true
	return f
}

func indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// product is Mul, except that in data 0 × log 0 is not 0 but a mistake.
func product(x, y *formula.Expr) *formula.Expr {
	if x.IsConstant() && y.IsConstant() {
		return formula.Zip(x, y, func(x, y float64) float64 { return x * y })
	}
	return x.Mul(y)
}

func byName(list ...*function) map[string]*function {
	named := map[string]*function{}
	for _, f := range list {
		named[f.name] = f
	}
	return named
}

var negation = unary("-", (*formula.Expr).Neg)

var operators = byName(
	binary("+", (*formula.Expr).Add),
	binary("-", (*formula.Expr).Sub),
	binary("*", product),
	binary("/", (*formula.Expr).Div),
	binary("^", (*formula.Expr).Pow),
	comparison("==", func(x, y float64) bool { return x == y }),
	comparison("!=", func(x, y float64) bool { return x != y }),
	comparison("<", func(x, y float64) bool { return x < y }),
	comparison("<=", func(x, y float64) bool { return x <= y }),
	comparison(">", func(x, y float64) bool { return x > y }),
	comparison(">=", func(x, y float64) bool { return x >= y }),
)

var functions = byName(
	unary("exp", (*formula.Expr).Exp),
	unary("log", (*formula.Expr).Log),
	unary("log10", formula.Log10.Of),
	unary("log1p", formula.Log1p.Of),
	unary("sqrt", formula.Sqrt.Of),
	unary("abs", formula.Abs.Of),
	unary("logit", (*formula.Expr).Logit),
	unary("inv_logit", formula.InvLogit.Of),
	unary("logistic", formula.InvLogit.Of),
	unary("Phi", formula.Phi.Of),
	unary("softplus", formula.Softplus.Of),
	unary("sin", formula.Sin.Of),
	unary("cos", formula.Cos.Of),
	&function{name: "ifelse", arity: 3},
	&function{name: "mean", arity: 1, onData: true},
	&function{name: "sd", arity: 1, onData: true},
	&function{name: "center", arity: 1, onData: true},
	&function{name: "standardize", arity: 1, onData: true},
	&function{name: "year", arity: 1, onData: true},
	&function{name: "month", arity: 1, onData: true},
	&function{name: "weekday", arity: 1, onData: true},
	&function{name: "hour", arity: 1, onData: true},
)

// constants are the values of names that neither the model nor the data define.
var constants = map[string]float64{"pi": math.Pi, "π": math.Pi, "Inf": math.Inf(1), "TRUE": 1, "true": 1, "FALSE": 0, "false": 0}

// link is a function that may stand on the left of a formula.
type link struct {
	name    string
	inverse *formula.Unary
}

var links = map[string]*link{
	"logit":   {"logit", formula.InvLogit},
	"log":     {"log", formula.Exp},
	"probit":  {"probit", formula.Phi},
	"cloglog": {"cloglog", formula.InvCloglog},
}

// unlinked is a variable's value, given that of its formula.
func (v *Variable) unlinked(value *formula.Expr) *formula.Expr {
	if v.link == nil {
		return value
	}
	return v.link.inverse.Of(value)
}
