package syntax

import (
	"math"

	"bayesd/internal/fault"
)

// tree is an expression and its height. A long sum is tall without the parser
// recursing, so depth of recursion alone would not bound it.
type tree struct {
	Expr
	height int
}

// grow makes a tree of e, whose tallest child has the given height.
func grow(e Expr, childHeight int) (tree, *fault.Error) {
	if childHeight >= MaxDepth {
		return tree{}, tooDeep(e.Position())
	}
	return tree{e, childHeight + 1}, nil
}

func tooDeep(pos Pos) *fault.Error {
	const wording = "this expression is more than %d levels deep, counting each term of a sum; split it into several statements"
	return pos.Errorf(wording, MaxDepth).WithKind(fault.TooLarge)
}

// expression = unary { operator unary | rowProduct } .
//
// It takes only operators whose precedence is at least loosest.
func (p *parser) expression(loosest int) (tree, *fault.Error) {
	start := p.current().pos
	x, err := p.unary()
	previous := ""
	for err == nil && !p.cutOff() {
		t := p.current()
		op, length := p.operator()
		implied := p.atRowProduct()
		if implied {
			op = "*"
		}
		level := precedence(op)
		switch {
		case level < loosest:
			return x, nil
		case level == comparison && precedence(previous) == comparison:
			return tree{}, t.pos.Errorf("comparisons do not chain; for a < x < b write (a < x) * (x < b)")
		case implied && previous == "/":
			return tree{}, t.pos.Errorf("%s could multiply the fraction or its denominator; write (a / b) * x_i or a / (b * x_i)", t)
		case !implied:
			p.at += length
		}
		var y tree
		if y, err = p.operand(rightPrecedence(op)); err == nil {
			x, err = grow(&Binary{Pos: start, Op: op, X: x.Expr, Y: y.Expr}, max(x.height, y.height))
		}
		previous = op
	}
	return x, err
}

// rowProduct = a unary that starts, on the same line, with a name ending in "_i" .
func (p *parser) atRowProduct() bool {
	return p.current().hasRowSubscript() && !p.current().startsLine
}

// rightPrecedence is the loosest expression that can follow op without brackets.
func rightPrecedence(op string) int {
	if op == "^" {
		return negation // 2^-1, and 2^3^2 is 2^(3^2)
	}
	return precedence(op) + 1
}

// operand is an expression that will be a child of another.
func (p *parser) operand(loosest int) (tree, *fault.Error) {
	if p.depth++; p.depth >= MaxDepth {
		return tree{}, tooDeep(p.current().pos)
	}
	x, err := p.expression(loosest)
	p.depth--
	return x, err
}

// unary = { "+" } ( "-" expression | primary [ superscript ] ) .
func (p *parser) unary() (tree, *fault.Error) {
	for p.current().is("+") {
		p.at++
	}
	start := p.current().pos
	if p.current().is("-") {
		p.at++
		x, err := p.operand(negation)
		if err != nil {
			return tree{}, err
		}
		return grow(&Unary{Pos: start, X: x.Expr}, x.height)
	}
	x, err := p.primary()
	if err != nil || p.current().kind != superscriptToken || p.cutOff() {
		return x, err
	}
	t := p.take()
	if p.current().is("^") {
		return tree{}, p.current().pos.Errorf("a power of a superscript is ambiguous; write (x^2)^k or x^(2^k)")
	}
	exponent := tree{&Number{Pos: t.pos, Value: math.Abs(t.value)}, 1}
	if t.value < 0 {
		exponent = tree{&Unary{Pos: t.pos, X: exponent.Expr}, 2}
	}
	return grow(&Binary{Pos: start, Op: "^", X: x.Expr, Y: exponent.Expr}, max(x.height, exponent.height))
}

// primary = number | text | group | reference .
func (p *parser) primary() (tree, *fault.Error) {
	switch t := p.current(); {
	case t.kind == numberToken:
		return grow(&Number{Pos: t.pos, Value: p.take().value}, 0)
	case t.kind == textToken:
		return grow(&Text{Pos: t.pos, Value: p.take().text}, 0)
	case p.isInTerms && t.written == AllOthers:
		return grow(&Name{Pos: t.pos, Text: p.take().written}, 0)
	case t.is("("):
		return p.group()
	case t.isName():
		return p.reference()
	}
	return tree{}, p.missingOperand()
}

// group = "(" expression ")" .
func (p *parser) group() (tree, *fault.Error) {
	if err := p.openBracket(); err != nil {
		return tree{}, err
	}
	x, err := p.expression(grouping)
	if err != nil {
		return tree{}, err
	}
	return x, p.closeBracket()
}

// reference = ( name | call ) [ "[" expression { "," expression } "]" ] .
func (p *parser) reference() (base tree, err *fault.Error) {
	name := p.take()
	if name.kind == nameToken && p.current().is("(") && !p.cutOff() {
		base, err = p.call(name)
	} else {
		base, err = grow(&Name{Pos: name.pos, Text: name.text, Quoted: name.kind == quotedNameToken}, 0)
	}
	if err != nil || !p.current().is("[") || p.cutOff() {
		return base, err
	}
	index := &Index{Pos: name.pos, Base: base.Expr}
	height := base.height
	err = p.list(func() *fault.Error {
		x, err := p.operand(comparison)
		index.Indexes = append(index.Indexes, x.Expr)
		height = max(height, x.height)
		return err
	})
	if err != nil {
		return tree{}, err
	}
	return grow(index, height)
}

// call     = name "(" [ argument { "," argument } ] ")" .
// argument = [ name "=" ] expression .
func (p *parser) call(name token) (tree, *fault.Error) {
	if name.text == "alist" {
		return tree{}, name.pos.Errorf("alist(...) must be the whole model, with no statement outside it")
	}
	call := &Call{Pos: name.pos, Name: name.text}
	height := 0
	if p.tokenAt(p.at + 1).is(")") {
		p.at += 2
		return grow(call, height)
	}
	err := p.list(func() *fault.Error {
		var label string
		if p.current().isName() && p.tokenAt(p.at+1).is("=") {
			label = p.current().text
			p.at += 2
		}
		x, err := p.operand(comparison)
		call.Args = append(call.Args, Arg{Name: label, Value: x.Expr})
		height = max(height, x.height)
		return err
	})
	if err != nil {
		return tree{}, err
	}
	return grow(call, height)
}

// list = opening item { "," item } closing .
func (p *parser) list(item func() *fault.Error) *fault.Error {
	if err := p.openBracket(); err != nil {
		return err
	}
	defer func(was bool) { p.isInTerms = was }(p.isInTerms)
	p.isInTerms = false
	for {
		if err := item(); err != nil {
			return err
		}
		if !p.current().is(",") {
			return p.closeBracket()
		}
		p.at++
	}
}

func (p *parser) openBracket() *fault.Error {
	if len(p.brackets) == MaxDepth {
		return tooDeep(p.current().pos)
	}
	p.brackets = append(p.brackets, p.at)
	p.at++
	return nil
}

func (p *parser) closeBracket() *fault.Error {
	last := len(p.brackets) - 1
	if !matches(p.tokens[p.brackets[last]], p.current()) {
		return p.unexpected()
	}
	p.brackets = p.brackets[:last]
	p.at++
	return nil
}

func matches(opening, closing token) bool {
	return opening.is("(") && closing.is(")") || opening.is("[") && closing.is("]")
}
