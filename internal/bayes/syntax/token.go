package syntax

import (
	"strings"

	"bayesd/internal/fault"
)

type tokenKind int

const (
	endToken tokenKind = iota
	illegalToken
	numberToken
	superscriptToken
	textToken
	nameToken
	quotedNameToken
	symbolToken
)

type token struct {
	kind       tokenKind
	pos        Pos
	text       string  // a name, a label, a symbol's ASCII spelling, or why the token is illegal
	value      float64 // of a number or a superscript
	written    string  // as it stands in the model, for messages
	startsLine bool    // a line end comes before it
}

// How tightly each kind of expression binds, as in R.
const (
	grouping = iota + 1
	comparison
	sum
	product
	interaction
	negation
	power
	atom
)

// precedence is zero for anything but a binary operator.
func precedence(symbol string) int {
	switch symbol {
	case "==", "!=", "<", "<=", ">", ">=":
		return comparison
	case "+", "-":
		return sum
	case "*", "/":
		return product
	case "^":
		return power
	case "|", "||":
		return grouping
	case ":":
		return interaction
	}
	return 0
}

// symbol is empty for a token that is not one, such as the label "+".
func (t token) symbol() string {
	if t.kind != symbolToken {
		return ""
	}
	return t.text
}

func (t token) is(symbol string) bool { return t.symbol() == symbol }
func (t token) isWord(w string) bool  { return t.kind == nameToken && t.text == w }
func (t token) isName() bool          { return t.kind == nameToken || t.kind == quotedNameToken }
func (t token) opens() bool           { return t.is("(") || t.is("[") }
func (t token) closes() bool          { return t.is(")") || t.is("]") }
func (t token) assigns() bool         { return t.is("=") || t.is("<-") }
func (t token) isRelation() bool      { return t.is("~") || t.assigns() }
func (t token) isOperator() bool      { return t.isRelation() || precedence(t.symbol()) > 0 }

func (t token) startsOperand() bool {
	return t.isName() || t.kind == numberToken || t.kind == textToken || t.is("(")
}

// hasRowSubscript reports whether t is a name such as x_i.
func (t token) hasRowSubscript() bool {
	return t.kind == nameToken && t.text != "_i" && strings.HasSuffix(t.text, "_i")
}

// String names the token in a message.
func (t token) String() string {
	switch t.kind {
	case endToken:
		return "the end of the model"
	case textToken:
		return "the label " + fault.Quote(t.text)
	}
	return fault.Quote(t.written)
}

// symbols maps each accepted spelling, of up to three characters, to its ASCII one.
var symbols = map[string]string{
	"(": "(", ")": ")", "[": "[", "]": "]", ",": ",", ";": ";",
	"~": "~", "∼": "~", "～": "~",
	"=": "=", "<-": "<-", "<−": "<-", "<–": "<-", "←": "<-", "<<-": "<-",
	"+": "+",
	"-": "-", "−": "-", "–": "-", // word processors turn a spaced hyphen into an en dash
	"*": "*", "×": "*", "·": "*", "⋅": "*", "∗": "*",
	"/": "/", "÷": "/",
	"^": "^", "**": "^",
	"==": "==", "!=": "!=", "≠": "!=",
	"<": "<", "<=": "<=", "≤": "<=",
	">": ">", ">=": ">=", "≥": ">=",
}

const (
	commentAdvice = "a comment starts with # and runs to the end of its line"
	braceAdvice   = "braces are not used: write statements one to a line with no block or loop around them, group with ( ), and write a subscript as x_i or a[g]"
)

// foreignSymbols says what to write in place of other languages' symbols.
var foreignSymbols = map[string]string{
	"&":  "there is no &: for \"and\", multiply comparisons, as in (x > 0) * (z > 0)",
	"|":  "there is no |: for \"or\", write (x > 0) + (z > 0) > 0; for an effect that varies by group, a[group], or in a formula (1 | group)",
	"!":  "there is no !: for \"not\", use != or write 1 - (x > 0)",
	"%*": "there is no matrix product %*%: write the terms out, as in b1 * x1 + b2 * x2",
	"%":  "there is no %: write a percentage as a fraction, such as 0.05, and start a comment with #",
	":": "there is no \":\": sizes come from the data, so leave out a range such as 1:N, and any prefix but vector[…]: and real[…]:; " +
		"write an interaction as x * z",
	":=": "there is no :=; write =",
	"=<": "there is no =<; write <=",
	"=>": "there is no =>; write >=",
	"<>": "there is no <>; write !=",
	"->": "there is no ->: put the name on the left, as in mu = a + b * x",
	"$":  "there is no $: name a column by itself, x rather than d$x",
	`\`:  `LaTeX commands are not read: write mu or μ for \mu, and ~ for \sim`,
	"//": commentAdvice + "; write # for //",
	"/*": commentAdvice + "; write # for /* */",
	"{":  braceAdvice,
	"}":  braceAdvice,
}
