package syntax

import (
	"slices"

	"bayesd/internal/fault"
)

// misstart explains a statement that is wrong from its first token, if this one is.
func (p *parser) misstart() *fault.Error {
	call := p.at
	if p.tokenAt(p.at + 1).assigns() {
		call += 2
	}
	switch t, called := p.current(), p.tokenAt(call); {
	case slices.ContainsFunc(formulaTakers, called.isWord) && p.tokenAt(call+1).is("("):
		return called.pos.Errorf("write the formula without %s(…), as in y ~ x, family = student, and any other, such as sigma ~ z, "+
			"on a line of its own", called.text)
	case t.isOperator() && t.startsLine && p.at > 0 && !p.alist:
		return leadingOperator(t)
	case t.isOperator():
		return t.pos.Errorf("a statement cannot start with %s; if it continues the one before, remove the separator between them", t)
	case t.isWord("for") && p.tokenAt(p.at+1).is("(") && p.tokenAt(p.at+3).isWord("in"):
		return t.pos.Errorf("there are no loops: a statement holds for every row, so write y ~ Normal(mu, sigma) by itself, " +
			"and a[group] ~ Normal(0, 1) for every group")
	case (t.isWord("prior") || t.isWord("set_prior")) && p.tokenAt(p.at+1).is("("):
		return t.pos.Errorf("a prior is a statement of its own, as in b_x ~ Normal(0, 1)")
	}
	return nil
}

func leadingOperator(t token) *fault.Error {
	return t.pos.Errorf("a line cannot start with %s; to continue a statement, move the operator to the end of the previous line", t)
}

// missingOperand explains the current token, which stands where a value should.
func (p *parser) missingOperand() *fault.Error {
	t := p.current()
	if t.kind == illegalToken {
		return t.pos.Errorf("%s", t.text)
	}
	if err := p.unclosed(); err != nil {
		return err
	}
	if p.at > 0 {
		if before := p.tokenAt(p.at - 1); before.isOperator() && !t.isOperator() {
			return before.pos.Errorf("a value is missing after %s", before)
		}
	}
	return t.pos.Errorf("expected a number, a name or a bracket, but found %s", t)
}

// unexpected explains the current token, which cannot follow the complete expression
// before it.
func (p *parser) unexpected() *fault.Error {
	t, before := p.current(), p.tokenAt(p.at-1)
	if t.kind == illegalToken {
		return t.pos.Errorf("%s", t.text)
	}
	if err := p.unclosed(); err != nil {
		return err
	}
	inBrackets := len(p.brackets) > 0
	switch {
	case t.isOperator() && p.cutOff():
		return leadingOperator(t)
	case t.is("<-") && (inBrackets || !p.lineEndedBefore()):
		return t.pos.Errorf("%s defines a name, and cannot stand inside an expression; "+
			"to compare with a negative number, leave a space, as in x < -1", t)
	case t.is("=") && inBrackets:
		return t.pos.Errorf("write == to compare two values; = defines a name or names an argument")
	case t.isRelation() && p.lineEndedBefore():
		return t.pos.Errorf("a statement has only one ~ or =; the line before ends in an operator, so this line continues it")
	case t.isRelation():
		return t.pos.Errorf("a statement has only one ~ or =; start the next on a new line, or write == to compare two values")
	case t.closes():
		return t.pos.Errorf("%s closes no bracket", t)
	case t.is(",") && inBrackets:
		return t.pos.Errorf("plain brackets hold one value; for several write c(a, b), and for a decimal use a point")
	case t.is(","):
		return t.pos.Errorf(`outside alist(...), statements are separated by line ends or ";", not commas; for a decimal use a point`)
	case t.is("["):
		return t.pos.Errorf("only a name or c(...) takes an index, and only one, as in a[g] or a[g, h]; to group, use ( )")
	case t.isWord("T") && before.is(")") && p.tokenAt(p.at+1).is("["):
		return t.pos.Errorf("for T[lower, upper], write Truncated(Normal(0, 1), lower=0, upper=5)")
	case t.startsOperand() && inBrackets:
		return t.pos.Errorf("an operator or a comma is missing between %s and %s; to multiply, write *", before, t)
	case t.startsOperand():
		return t.pos.Errorf("an operator is missing between %s and %s; to multiply, write *", before, t)
	}
	return t.pos.Errorf("%s cannot follow %s", t, before)
}

// lineEndedBefore reports whether the current token is the first relation on a line
// that continues a statement, and so was probably meant to be a new one.
func (p *parser) lineEndedBefore() bool {
	for i := p.at - 1; i > 0 && !p.tokens[i].isRelation(); i-- {
		if p.tokens[i].startsLine {
			return true
		}
	}
	return false
}

// unclosed blames the innermost open bracket if it lacks a partner. The parser
// stumbles only later, often on a line that has nothing wrong with it.
func (p *parser) unclosed() *fault.Error {
	if len(p.brackets) == 0 {
		return nil
	}
	at := p.brackets[len(p.brackets)-1]
	opening := p.tokens[at]
	end, closed := p.closer[at]
	switch closing := p.tokens[end]; {
	case !closed && p.current().is("~") && p.current().pos.Line == opening.pos.Line:
		return opening.pos.Errorf("this %s is not closed before the ~; only alist(...) may hold statements", opening)
	case !closed:
		return opening.pos.Errorf("this %s is not closed before its statement ends", opening)
	case !matches(opening, closing):
		return opening.pos.Errorf("this %s is closed by %s at line %d, column %d", opening, closing, closing.pos.Line, closing.pos.Column)
	}
	return nil
}

// pairBrackets maps each opening bracket to the closing one, of either shape, at its
// level. No pair spans a ~ or a semicolon, so a slip stays within its statement.
func pairBrackets(tokens []token) map[int]int {
	closer := make(map[int]int)
	var open []int
	for i, t := range tokens {
		switch {
		case t.opens():
			open = append(open, i)
		case t.closes() && len(open) > 0:
			closer[open[len(open)-1]] = i
			open = open[:len(open)-1]
		case t.is("~"), t.is(";"):
			open = open[:0]
		}
	}
	return closer
}

// skipStatement moves past the bad statement that begins at start.
func (p *parser) skipStatement(start int) {
	stumbled := p.at
	unclosed := false
	for p.at = start; p.current().kind != endToken; p.at++ {
		t := p.current()
		if p.at > start {
			separator := t.is(";") || p.separates(t) && !unclosed
			lastBracket := p.endsStatements(t) && p.tokenAt(p.at+1).kind == endToken
			newLine := t.startsLine && !t.isOperator() && !p.tokenAt(p.at-1).isOperator()
			if separator || lastBracket || newLine && (p.at >= stumbled && !unclosed || p.lineHasRelation()) {
				return
			}
		}
		if end, closed := p.closer[p.at]; closed {
			p.at = end
		} else if t.opens() {
			unclosed = true
		}
	}
}

// lineHasRelation looks from the current token to the end of its line.
func (p *parser) lineHasRelation() bool {
	for _, t := range p.tokens[p.at+1:] {
		if t.startsLine {
			break
		}
		if t.isRelation() {
			return true
		}
	}
	return false
}
