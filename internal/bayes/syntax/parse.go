package syntax

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"bayesd/internal/fault"
)

// maxFaults is the most faults that one refusal lists.
const maxFaults = 10

type parser struct {
	tokens   []token
	closer   map[int]int // from the index of an opening bracket to that of its partner
	at       int         // index of the current token
	alist    bool
	brackets []int // indexes of the current statement's open brackets
	orders   [][]Expr
	depth    int // of operands within operands
	// isInTerms means that the operators of a regression formula may stand here.
	isInTerms bool
}

// Parse reads a model. Its error is a [*fault.Error] with a fault for each bad
// statement, up to ten.
func Parse(text string) (*Model, error) { return parse(text, Pos{Line: 1, Column: 1}) }

// ParseQuestions is Parse for the statements that are asked of a fit.
func ParseQuestions(text string) (*Model, error) {
	return parse(text, Pos{Line: 1, Column: 1, InQuestions: true})
}

func parse(text string, start Pos) (*Model, error) {
	if len(text) > utf8.UTFMax*MaxLength || utf8.RuneCountInString(text) > MaxLength {
		return nil, fault.At(start.pointer(), "the model is longer than the limit of %d characters", MaxLength).WithKind(fault.TooLarge)
	}
	tokens := scan(text, start)
	p := parser{tokens: tokens, closer: pairBrackets(tokens)}
	model, err := p.model()
	if err != nil {
		return nil, err
	}
	return model, nil
}

// tokenAt is the endToken for any index past the end.
func (p *parser) tokenAt(i int) token { return p.tokens[min(i, len(p.tokens)-1)] }
func (p *parser) current() token      { return p.tokenAt(p.at) }

func (p *parser) take() token {
	p.at++
	return p.tokenAt(p.at - 1)
}

// model = statements | [ name ( "<-" | "=" ) ] "alist" "(" statements ")" .
func (p *parser) model() (*Model, *fault.Error) {
	head := 0
	if p.tokenAt(0).isName() && p.tokenAt(1).assigns() {
		head = 2
	}
	opening := p.tokenAt(head + 1)
	p.alist = p.tokenAt(head).isWord("alist") && opening.is("(")
	if p.alist {
		p.at = head + 2
	}
	statements, err := p.statements()
	if err == nil && p.alist {
		err = p.closeAlist(opening)
	}
	if err != nil {
		return nil, err
	}
	if len(statements)+len(p.orders) == 0 && p.tokenAt(0).pos.InQuestions {
		return nil, p.tokenAt(0).pos.Errorf("there is no question; write one, such as total = sum(y)")
	}
	if len(statements) == 0 && !p.tokenAt(0).pos.InQuestions {
		return nil, p.tokenAt(0).pos.Errorf("the model is empty; write at least one statement, such as y ~ Normal(0, 1)")
	}
	return &Model{Statements: statements, Orders: p.orders, Alist: p.alist}, nil
}

func (p *parser) closeAlist(opening token) *fault.Error {
	closing := p.take()
	if closing.kind == endToken {
		return opening.pos.Errorf(`the "(" of alist is never closed; a ")" is missing, at the end or in the last statement`)
	}
	p.skipSemicolons()
	if t := p.current(); t.kind != endToken {
		return closing.pos.Errorf(`this ")" closes the alist, but more follows on line %d; the alist must be the whole model`, t.pos.Line)
	}
	return nil
}

func (p *parser) skipSemicolons() {
	for p.current().is(";") {
		p.at++
	}
}

// statements = [ statement | order ] { separator [ statement | order ] } .
func (p *parser) statements() ([]Statement, *fault.Error) {
	var statements []Statement
	var faults []fault.Fault
	for len(faults) < maxFaults && !p.endsStatements(p.current()) {
		if p.separates(p.current()) {
			p.at++
			continue
		}
		if p.order() {
			continue
		}
		start := p.at
		statement, err := p.statementOrFormula()
		switch {
		case err == nil:
			statements = append(statements, statement)
		case err.Kind == fault.TooLarge:
			return nil, err
		default:
			faults = append(faults, err.Faults...)
			p.skipStatement(start)
		}
	}
	if len(faults) > 0 {
		return nil, &fault.Error{Faults: faults}
	}
	return statements, nil
}

func (p *parser) separates(t token) bool      { return t.is(";") || p.alist && t.is(",") }
func (p *parser) endsStatements(t token) bool { return t.kind == endToken || p.alist && t.is(")") }

// order = reference ( "<" reference { "<" reference } | ">" reference { ">" reference } ) .
//
// It reports false, having taken nothing, if the statement is no order.
func (p *parser) order() bool {
	start := p.at
	var items []Expr
	relation := ""
	for p.brackets, p.depth = p.brackets[:0], 0; p.current().isName(); p.at++ {
		item, err := p.reference()
		if err != nil {
			break
		}
		items = append(items, item.Expr)
		if len(items) > 1 && p.atStatementEnd() {
			if relation == ">" {
				slices.Reverse(items)
			}
			p.orders = append(p.orders, items)
			return true
		}
		relation = cmp.Or(relation, p.current().symbol())
		if relation != "<" && relation != ">" || !p.current().is(relation) {
			break
		}
	}
	p.at = start
	return false
}

// statement = declaration expression ( "~" | "=" | "<-" ) expression .
func (p *parser) statement() (Statement, *fault.Error) {
	p.brackets, p.depth = p.brackets[:0], 0
	first := p.current()
	if err := p.misstart(); err != nil {
		return Statement{}, err
	}
	length := p.declaration()
	left, err := p.expression(comparison)
	if err != nil {
		return Statement{}, err
	}
	if p.atStatementEnd() {
		return Statement{}, first.pos.Errorf("this statement has no ~ or =; " +
			"write y ~ Normal(mu, sigma) for a distribution, or mu = a + b * x for a definition")
	}
	if !p.current().isRelation() || p.cutOff() {
		return Statement{}, p.unexpected()
	}
	random := p.take().is("~")
	right, err := p.expression(comparison)
	if err != nil {
		return Statement{}, err
	}
	if !p.atStatementEnd() {
		return Statement{}, p.unexpected()
	}
	return Statement{Left: left.Expr, Random: random, Right: right.Expr, Length: length}, nil
}

// declaration = [ block ">" ] [ ( "vector" | "real" ) [ "[" ( name | number ) "]" ] ":" ] .
//
// These are ulam's, and say where in a Stan program a variable goes, and with what length. It returns the length of a vector.
func (p *parser) declaration() (length Expr) {
	if slices.ContainsFunc([]string{"gq", "transpars", "transdata", "save"}, p.current().isWord) && p.tokenAt(p.at+1).is(">") {
		p.at += 2
	}
	kind, size := p.current(), p.tokenAt(p.at+2)
	hasSize := p.tokenAt(p.at+1).is("[") && p.tokenAt(p.at+3).is("]") && p.tokenAt(p.at+4).written == ":"
	switch {
	case kind.isWord("real") && p.tokenAt(p.at+1).written == ":":
		p.at += 2
		return nil
	case !kind.isWord("real") && !kind.isWord("vector") || !hasSize:
		return nil
	case size.kind == numberToken && size.value != 1:
		length = &Number{Pos: size.pos, Value: size.value}
	case size.isName():
		length = &Name{Pos: size.pos, Text: size.text}
	}
	p.at += 5
	return length
}

// atStatementEnd is false before a line that starts with an operator, which can only
// have been meant to continue the statement.
func (p *parser) atStatementEnd() bool {
	t := p.current()
	return p.separates(t) || p.endsStatements(t) || t.startsLine && !t.isOperator()
}

// cutOff reports whether a line end parts the current token from the complete
// expression before it.
func (p *parser) cutOff() bool {
	t := p.current()
	return t.startsLine && len(p.brackets) == 0 && (!p.alist || !t.isOperator())
}
