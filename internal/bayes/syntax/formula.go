package syntax

import "bayesd/internal/fault"

// AllOthers stands in a formula for every column that it does not otherwise name.
const AllOthers = "."

// statementOrFormula takes a statement for a formula only if it is nothing else. If it is neither, the refusal is that of the
// reading that got further.
func (p *parser) statementOrFormula() (Statement, *fault.Error) {
	start := p.at
	statement, err := p.statement()
	if err == nil || p.alist || err.Kind == fault.TooLarge {
		return statement, err
	}
	stumbled := p.at
	p.at = start
	statement, formulaErr := p.formula()
	if formulaErr != nil && p.at <= stumbled {
		p.at = stumbled
		return Statement{}, err
	}
	return statement, formulaErr
}

// formula = expression [ "|" expression ] "~" terms [ "," "family" "=" expression ] .
func (p *parser) formula() (Statement, *fault.Error) {
	p.brackets, p.depth = p.brackets[:0], 0
	s := Statement{Random: true, IsFormula: true}
	var err *fault.Error
	part := func(into *Expr) {
		var x tree
		x, err = p.expression(comparison)
		*into = x.Expr
	}
	if err = p.misstart(); err == nil {
		part(&s.Left)
	}
	if err == nil && p.current().written == "|" {
		p.at++
		part(&s.Additions)
	}
	if err == nil && (!p.current().is("~") || p.cutOff()) {
		err = p.unexpected()
	}
	if err == nil {
		p.at++
		p.isInTerms = true
		part(&s.Right)
		p.isInTerms = false
	}
	if err == nil && p.current().is(",") && p.tokenAt(p.at+1).isWord("family") && p.tokenAt(p.at+2).is("=") {
		p.at += 3
		part(&s.Family)
	}
	if err == nil && !p.atStatementEnd() {
		err = p.unexpected()
	}
	return s, err
}

// operator is the one at the current token, if there is any, and the number of its tokens.
func (p *parser) operator() (symbol string, length int) {
	t := p.current()
	if !p.isInTerms || t.kind != illegalToken {
		return t.symbol(), 1
	}
	if t.written == "|" && p.tokenAt(p.at+1).written == "|" {
		return "||", 2
	}
	return t.written, 1
}
