// Package model gives meaning to the notation: it resolves names, refuses probable slips, binds
// a model to data and lowers it to formulas.
//
// Resolve needs only the names of the data's columns. Bind then reads their values, and the Bound
// model gives its Posterior to a sampler. A Predictor needs no fitted data, only their Memory.
package model

import (
	"errors"
	"maps"
	"slices"

	"bayesd/internal/bayes/syntax"
	"bayesd/internal/fault"
)

// Role is what a name stands for.
type Role uint8

// The roles of names.
const (
	Parameter Role = iota // has a distribution, and is not in the data
	Outcome               // has a distribution, and is observed
	Derived               // a formula of parameters
	Computed              // a formula of data alone
	Simulated             // a count with no data, on which no parameter depends
)

// Variable is a name that the model defines.
type Variable struct {
	Name string
	Role Role

	name       *syntax.Name  // where it is first defined
	element    *syntax.Index // b[1], if it is defined as one element on its own
	statements struct{ law, formula *syntax.Statement }
	law        *law
	formula    *expr // of an outcome: its observations
	link       *link
	// subscript is the index on the left: columns, or nothing if it is a name of the statement's own.
	subscript []*expr
	indexText []string
	group     *group // nil unless it has an element for each label
	byRow     bool
	// Whether a parameter is used directly where only a positive number, or a probability, can stand.
	isPositive, isProbability bool
	isOrdered                 bool // its elements increase
	isPredictor               bool // an outcome that another outcome's distribution uses
}

func (v *Variable) errorf(format string, args ...any) *fault.Error {
	return v.name.Errorf(format, args...)
}

// Schema is what Resolve needs to know of the data.
type Schema struct {
	Columns []string
	// Constants are those of the columns that are a bare value.
	Constants []string
	// Open means that there are no data yet, so that any undefined name is taken for a column.
	Open bool
	// Simulating means that outcomes may be absent.
	Simulating bool

	absent []string // those that are
}

// Model is a model whose names are resolved.
type Model struct {
	// Variables are in the order of the text.
	Variables []*Variable
	// Columns are the data's names that the model uses, in order of first use.
	Columns  []string
	Warnings []fault.Warning

	statements []statement
	ordered    []*Variable // each after those that it depends on
	outcomes   []*Variable
	// predictedInOrder has each outcome after those that predict it, among other variables.
	predictedInOrder []*Variable
	groups           []*group
	schema           Schema
}

// statement is one of a variable's two possible statements.
type statement struct {
	*Variable
	random bool
}

// Resolve parses a model and resolves its names.
func Resolve(text string, schema Schema) (*Model, error) {
	tree, err := syntax.Parse(text)
	if err != nil {
		return nil, err
	}
	// A name that is refused for not being in the data may be a column in another letter case, or an outcome to simulate.
	// Which it is shows only at the end, so resolving starts again with each that is found.
	const maxRespellings = 20
	respelt := map[string]string{}
	for {
		m, err := resolve(tree, schema, maps.Clone(respelt))
		absent, isAbsent := errors.AsType[*notInData](err)
		if !isAbsent {
			return m, err
		}
		column, found := caseTwin(absent.name, schema.Columns)
		_, tried := respelt[absent.name]
		switch {
		case len(respelt)+len(schema.absent) == maxRespellings:
			return nil, absent.refusal
		case found && !tried:
			respelt[absent.name] = column
		case schema.Simulating && !slices.Contains(schema.absent, absent.name):
			schema.Columns, schema.absent = append(slices.Clone(schema.Columns), absent.name), append(schema.absent, absent.name)
		default:
			return nil, absent.refusal
		}
	}
}

// notInData refuses a name left of ~ that makes sense only as an outcome.
type notInData struct {
	name    string
	refusal *fault.Error
}

func (e *notInData) Error() string { return e.refusal.Error() }

func resolve(tree *syntax.Model, schema Schema, respelt map[string]string) (m *Model, err error) {
	defer catch(&err)
	r := newResolver(tree, schema, respelt)
	r.define()
	r.resolveStatements()
	r.outcomes = r.With(Outcome)
	r.order()
	r.classify()
	r.checkUses()
	r.checkSeveral()
	r.implyBounds()
	return r.Model, nil
}

// With lists the variables that have one of the roles, in the order of the text.
func (m *Model) With(roles ...Role) []*Variable {
	return slices.DeleteFunc(slices.Clone(m.Variables), func(v *Variable) bool { return !slices.Contains(roles, v.Role) })
}

// Size is about how many intermediate results evaluating the model once keeps.
func (m *Model) Size() (size int) {
	for _, v := range m.Variables {
		if v.Role != Parameter {
			for range walk(v.expressions()...) {
				size++
			}
		}
	}
	return size
}

// bailout carries a refusal up from deep in a walk of the model, as go/parser does.
type bailout struct{ error }

func fail(err error) { panic(bailout{err}) }

func must[T any](value T, err error) T {
	if err != nil {
		fail(err)
	}
	return value
}

// catch, deferred by every exported function that can fail, turns a bailout into its error.
func catch(err *error) {
	switch cause := recover().(type) {
	case nil:
	case bailout:
		*err = cause.error
	default:
		panic(cause)
	}
}
