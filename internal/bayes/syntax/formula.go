package syntax

import "bayesd/internal/fault"

// AllOthers stands in a formula for every column that it does not otherwise name.
const AllOthers = "."

// formulaTakers are the functions of R in which a formula is often pasted.
var formulaTakers = []string{"bf", "brmsformula", "brm", "lm", "glm", "lmer", "glmer", "glmmTMB", "stan_glm", "stan_lmer", "stan_glmer"}

// otherArguments are those that such functions take beside the family, with what to do about each.
var otherArguments = map[string]string{
	"data":    "send the data beside the model",
	"weights": "write y | weights(w) ~ x, or for a binomial's trials, y | trials(n) ~ x",
	"offset":  "add it as a term, as in y ~ x + offset(log(hours))",
	"link":    `write it within the family, as in binomial(link = "probit")`,
	"prior":   "give each a statement of its own, as in b_x ~ Normal(0, 1)",
}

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
	if next := p.tokenAt(p.at + 1); err == nil && p.current().is(",") && otherArguments[next.text] != "" && p.tokenAt(p.at+2).is("=") {
		p.at++
		err = next.pos.Errorf("a formula takes no %s after its comma, only a family; %s", next, otherArguments[next.text])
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
