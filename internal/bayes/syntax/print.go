package syntax

import (
	"regexp"
	"strconv"
	"strings"
)

// Print writes e in the plain spelling, with only the brackets that it needs.
func Print(e Expr) string {
	var p printer
	p.expression(e, comparison)
	return p.String()
}

var plainName = regexp.MustCompile(`^\pL[\pL\pM\p{Nd}_.₀-₉]*$`)

// NameOf quotes a name that could not otherwise be read, or would lose its final _i.
func NameOf(name string) *Name {
	return &Name{Text: name, Quoted: !plainName.MatchString(name) || strings.HasSuffix(name, "_i")}
}

// String writes the model in the plain spelling, one statement to a line and without
// any alist around them. It parses to the same statements.
func (m *Model) String() string {
	lines := make([]string, len(m.Statements))
	for i, s := range m.Statements {
		left := Print(s.Left)
		relation := " = "
		if strings.HasPrefix(left, "-") {
			left = "(" + left + ")" // no line may start with an operator
		}
		if s.Random {
			relation = " ~ "
		}
		lines[i] = left + relation + Print(s.Right)
	}
	for _, order := range m.Orders {
		items := make([]string, len(order))
		for i, item := range order {
			items[i] = Print(item)
		}
		lines = append(lines, strings.Join(items, " < "))
	}
	return strings.Join(lines, "\n")
}

// binding is the precedence of e's outermost operator.
func binding(e Expr) int {
	switch e := e.(type) {
	case *Binary:
		return precedence(e.Op)
	case *Unary:
		return negation
	}
	return atom
}

// leftPrecedence is the loosest expression that can precede op without brackets.
func leftPrecedence(op string) int {
	level := precedence(op)
	if level == comparison || level == power {
		return level + 1
	}
	return level
}

type printer struct{ strings.Builder }

func (p *printer) write(parts ...string) {
	for _, part := range parts {
		p.WriteString(part)
	}
}

// expression brackets e if it binds more loosely than loosest.
func (p *printer) expression(e Expr, loosest int) {
	if binding(e) < loosest {
		p.write("(")
		defer p.write(")")
	}
	switch e := e.(type) {
	case *Number:
		digits, exponent := decimal(e.Value)
		p.write(digits)
		if exponent != "" {
			p.write("e", exponent)
		}
	case *Text:
		p.quote(e.Value, `"`)
	case *Name:
		if e.Quoted {
			p.quote(e.Text, "`")
		} else {
			p.write(e.Text)
		}
	case *Index:
		p.expression(e.Base, atom)
		p.write("[")
		for i, index := range e.Indexes {
			p.comma(i)
			p.expression(index, comparison)
		}
		p.write("]")
	case *Unary:
		p.write("-")
		p.expression(e.X, negation)
	case *Binary:
		p.expression(e.X, leftPrecedence(e.Op))
		if e.Op == "^" || e.Op == ":" {
			p.write(e.Op)
		} else {
			p.write(" ", e.Op, " ")
		}
		p.expression(e.Y, rightPrecedence(e.Op))
	case *Call:
		p.write(e.Name, "(")
		for i, arg := range e.Args {
			p.comma(i)
			if arg.Name != "" {
				p.write(arg.Name, "=")
			}
			p.expression(arg.Value, comparison)
		}
		p.write(")")
	}
}

// comma precedes every item of a list but the first.
func (p *printer) comma(item int) {
	if item > 0 {
		p.write(", ")
	}
}

func (p *printer) quote(text, mark string) {
	text = strings.ReplaceAll(text, `\`, `\\`)
	p.write(mark, strings.ReplaceAll(text, mark, `\`+mark), mark)
}

// decimal gives the fewest digits that identify x, and a power of ten only where
// those alone would be hard to read.
func decimal(x float64) (digits, exponent string) {
	if x == 0 || 1e-4 <= x && x < 1e10 {
		return strconv.FormatFloat(x, 'f', -1, 64), ""
	}
	digits, exponent, _ = strings.Cut(strconv.FormatFloat(x, 'e', -1, 64), "e")
	return digits, strings.Replace(strings.TrimPrefix(exponent, "+"), "-0", "-", 1)
}
