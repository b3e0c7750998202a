package syntax

import "strings"

// LaTeX typesets the model as an aligned environment, for use in math mode. Names and
// labels are escaped, so a model cannot bring commands of its own into a document.
func (m *Model) LaTeX() string {
	var t typesetter
	t.write(`\begin{aligned}`, "\n")
	for i, s := range m.Statements {
		if i > 0 {
			t.write(` \\`, "\n")
		}
		// A comparison is bracketed, or it would read as the statement's own relation.
		t.math(s.Left, sum)
		if s.Random {
			t.write(` &\sim `)
		} else {
			t.write(` &= `)
		}
		t.math(s.Right, sum)
	}
	for _, order := range m.Orders {
		t.write(` \\`, "\n")
		for i, item := range order {
			t.write([]string{"", " &< ", " < "}[min(i, 2)])
			t.math(item, sum)
		}
	}
	t.write("\n", `\end{aligned}`)
	return t.String()
}

type typesetter struct{ printer }

var mathOperators = map[string]string{
	"+": "+", "-": "-", "*": `\cdot`,
	"==": "=", "!=": `\neq`, "<": "<", "<=": `\leq`, ">": ">", ">=": `\geq`,
}

// math brackets e if, as typeset, it binds more loosely than loosest.
func (t *typesetter) math(e Expr, loosest int) {
	if mathBinding(e) < loosest {
		t.write(`\left(`)
		defer t.write(`\right)`)
	}
	switch e := e.(type) {
	case *Number:
		digits, exponent := decimal(e.Value)
		t.write(digits)
		if exponent != "" {
			t.write(` \times 10^{`, exponent, "}")
		}
	case *Text:
		t.write("\\text{``", escape(e.Value), "''}")
	case *Name:
		t.subscripted(e, nil)
	case *Index:
		t.subscripted(e.Base, e.Indexes)
	case *Unary:
		t.write("-")
		t.afterOperator(e.X, product)
	case *Binary:
		t.binary(e)
	case *Call:
		t.call(e)
	}
}

// mathBinding differs from binding where the typeset form has another shape.
func mathBinding(e Expr) int {
	switch e := e.(type) {
	case *Number:
		if _, exponent := decimal(e.Value); exponent != "" {
			return product
		}
	case *Binary:
		if e.Op == "/" {
			return power // a fraction needs brackets only as a base
		}
	}
	return binding(e)
}

// afterOperator brackets a leading minus too: on paper, two signs never meet.
func (t *typesetter) afterOperator(e Expr, loosest int) {
	first := e
	for {
		b, ok := first.(*Binary)
		if !ok || b.Op != "*" {
			break
		}
		first = b.X
	}
	if binding(first) == negation {
		loosest = atom
	}
	t.math(e, loosest)
}

func (t *typesetter) binary(e *Binary) {
	switch e.Op {
	case "/":
		t.write(`\frac`)
		t.braced(e.X)
		t.braced(e.Y)
	case "^":
		t.math(e.X, atom)
		t.write("^")
		t.braced(e.Y)
	default:
		t.math(e.X, leftPrecedence(e.Op))
		t.write(" ", mathOperators[e.Op], " ")
		if precedence(e.Op) == comparison {
			t.math(e.Y, sum)
		} else {
			t.afterOperator(e.Y, rightPrecedence(e.Op))
		}
	}
}

func (t *typesetter) braced(e Expr) {
	t.write("{")
	t.math(e, sum)
	t.write("}")
}

func (t *typesetter) call(e *Call) {
	if len(e.Args) == 1 && e.Args[0].Name == "" {
		switch e.Name {
		case "sqrt":
			t.write(`\sqrt`)
			t.braced(e.Args[0].Value)
			return
		case "abs":
			t.write(`\left|`)
			t.math(e.Args[0].Value, comparison)
			t.write(`\right|`)
			return
		}
	}
	// Gamma and Beta are words here, but Phi is the normal distribution function.
	if e.Name == "Phi" {
		t.write(`\Phi`)
	} else {
		t.write(upright(e.Name))
	}
	t.write(`\mathopen{}\left(`) // without \mathopen, \left leaves a gap after the name
	for i, arg := range e.Args {
		t.comma(i)
		if arg.Name == "" {
			t.math(arg.Value, comparison)
			continue
		}
		t.write(upright(arg.Name), " = ")
		t.math(arg.Value, sum)
	}
	t.write(`\right)`)
}

// subscripted puts a name's own subscripts and its indexes in one list, since LaTeX
// refuses a second.
func (t *typesetter) subscripted(base Expr, indexes []Expr) {
	var subscripts []string
	if name, ok := base.(*Name); ok {
		var symbol string
		symbol, subscripts = mathName(name)
		t.write(symbol)
	} else {
		t.math(base, atom)
	}
	if len(subscripts)+len(indexes) == 0 {
		return
	}
	t.write("_{", strings.Join(subscripts, ", "))
	for i, index := range indexes {
		t.comma(len(subscripts) + i)
		t.math(index, comparison)
	}
	t.write("}")
}
