// Package syntax reads the notation in which models are written, and writes it out
// again as plain text or LaTeX.
//
// It knows the shape of a model and nothing of its meaning: no function or
// distribution by name, and no rule on what may stand left of ~ or =.
package syntax

import (
	"fmt"

	"bayesd/internal/fault"
)

// A model past either limit is refused as [fault.TooLarge].
const (
	// MaxLength is the most characters in a model.
	MaxLength = 100_000
	// MaxDepth bounds both the nesting of brackets and the height of an expression's
	// tree, to which every term of a+b+c+… adds, so that later passes may recurse.
	MaxDepth = 1000
)

// Pos is a place in a model's text. Both count from 1, and Column counts characters.
type Pos struct {
	Line, Column int
	// InQuestions means that the text is that of the questions, and not of the model.
	InQuestions bool
}

// Position returns p, and so the place of any node that embeds it.
func (p Pos) Position() Pos { return p }

func (p *Pos) moveTo(other Pos) { *p = other }

// Errorf refuses the model for a mistake at p.
func (p Pos) Errorf(format string, args ...any) *fault.Error {
	return &fault.Error{Faults: []fault.Fault{{
		Pointer: p.pointer(),
		Detail:  fmt.Sprintf("line %d, column %d: %s", p.Line, p.Column, fmt.Sprintf(format, args...)),
		Line:    p.Line,
		Column:  p.Column,
	}}}
}

func (p Pos) pointer() string {
	if p.InQuestions {
		return QuestionsPointer
	}
	return "/model"
}

// QuestionsPointer is the place of the questions in a request.
const QuestionsPointer = "/derive"

// Model is a list of statements in the order written.
type Model struct {
	Statements []Statement
	// Orders are the statements such as a < b < c, each from the least to the greatest.
	Orders [][]Expr
	Alist  bool // written inside R's alist(…)
}

// Statement is Left ~ Right if Random, and otherwise Left = Right.
type Statement struct {
	Left   Expr
	Random bool
	Right  Expr
	// Length is the n of ulam's vector[n]: before the left side, or nil.
	Length Expr

	// IsFormula means that it can only be a regression formula: Left | Additions ~ Right, family = Family. Its Right may have the
	// operators : | and ||, and the name ".". A formula with none of all that is a statement like any other.
	IsFormula         bool
	Additions, Family Expr
}

// Expr is a *Number, *Text, *Name, *Index, *Unary, *Binary or *Call.
type Expr interface {
	// Position is where the expression's text starts. Brackets around the whole
	// of it are not part of that text.
	Position() Pos
	moveTo(Pos)
}

// Number is a finite literal. It is never negative: -1 is a Unary.
type Number struct {
	Pos
	Value float64
}

// Text is a quoted label, trimmed and in Unicode NFC.
type Text struct {
	Pos
	Value string
}

// Name is a name in Unicode NFC, with any final _i still on it.
type Name struct {
	Pos
	Text   string
	Quoted bool // written in backticks
}

// Index is Base[Indexes]. Base is a *Name, or a *Call as in c(a, b)[g].
type Index struct {
	Pos
	Base    Expr
	Indexes []Expr
}

// Unary is the negation of X.
type Unary struct {
	Pos
	X Expr
}

// Binary is X Op Y, where Op is one of + - * / ^ == != < <= > >=, or in a formula : | ||.
type Binary struct {
	Pos
	Op   string
	X, Y Expr
}

// Call applies a function or a distribution.
type Call struct {
	Pos
	Name string
	Args []Arg
}

// Arg is an argument of a Call. Its Name is empty if it is positional.
type Arg struct {
	Name  string
	Value Expr
}
