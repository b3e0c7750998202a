// Package resolve takes a model's text and the names of the data's columns, and gives a graph.Model. It never sees a value.
//
// Its passes, in order:
//
//  1. define.go makes a variable of each left side, with the role that its statements and the columns give it.
//     rows.go finds the parameters that have a value in each row.
//     clocks.go finds what puts rows in order, and starts.go and systems.go what is defined by steps or by derivatives.
//  2. expr.go, law.go, wrappers.go, lists.go and members.go resolve each right side. guess.go picks the outcomes if there are no data.
//     unknowns.go finds the discrete variables that are to be summed out.
//  3. order.go sorts the variables, and refuses a cycle.
//  4. types.go works out what each expression depends on, and axes.go which variables share their labels.
//  5. uses.go, slips.go and lists.go refuse what was probably not meant.
//  6. bounds.go truncates the priors of scales and probabilities.
//  7. orders.go keeps parameters in order, and symmetry.go finds the states that need one, with orbits.go, chances.go and instate.go.
//  8. questions.go resolves what is asked of the fit.
package resolve

import (
	"errors"
	"maps"
	"slices"

	"bayesd/internal/bayes/bailout"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/syntax"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// Schema is what resolving needs to know of the data.
type Schema struct {
	Columns []string
	// Constants are those of the columns that are a bare value.
	Constants []string
	// Labels respells the quoted labels at those places, which the data hold in another letter case.
	Labels map[syntax.Pos]string
	// IsOpen means that there are no data yet, so that any undefined name is taken for a column.
	IsOpen bool
	// IsSimulation means that outcomes may be absent.
	IsSimulation bool
	// IsForQuap means that the method is quap, under which rethinking reads one distribution differently.
	IsForQuap bool
	// IsStored means that the text is that of a stored fit. It meant what it was read as then, however like a slip it looks.
	IsStored bool
	// Questions may be nil.
	Questions *Questions
}

// SchemaOf describes a table.
func SchemaOf(data *table.Table) Schema {
	schema := Schema{Columns: data.Names()}
	for _, name := range schema.Columns {
		if column, err := data.Column(name); err == nil && column.Bare {
			schema.Constants = append(schema.Constants, name)
		}
	}
	return schema
}

// Model parses a model and resolves its names.
func Model(text string, schema Schema) (*graph.Model, error) {
	tree, err := syntax.Parse(text)
	if err != nil {
		return nil, err
	}
	return Tree(tree, schema)
}

// Tree resolves the names of a model.
//
// A name that is refused for not being in the data may be a column in another letter case, or an outcome to simulate. Which it is
// shows only at the end, so resolving starts again with each that is found.
func Tree(tree *syntax.Model, schema Schema) (*graph.Model, error) {
	const mostRestarts = 20 // each costs a whole resolution
	warnings := respellLabels(tree, schema.Labels)
	respelt := map[string]string{}
	var absent []string
	for {
		model, err := newResolver(tree, schema, maps.Clone(respelt), absent).resolve()
		if err == nil {
			model.Warnings = append(model.Warnings, warnings...)
			return model, nil
		}
		lack, isLacking := errors.AsType[*notInData](err)
		if !isLacking {
			return nil, err
		}
		column, hasTwin := fault.CaseTwin(lack.name, schema.Columns)
		_, wasRespelt := respelt[lack.name]
		switch {
		case len(respelt)+len(absent) == mostRestarts:
			return nil, lack.refusal
		case hasTwin && !wasRespelt:
			respelt[lack.name] = column
		case schema.IsSimulation && !slices.Contains(absent, lack.name):
			schema.Columns = append(slices.Clone(schema.Columns), lack.name)
			absent = append(absent, lack.name)
		default:
			return nil, lack.refusal
		}
	}
}

// Definitions resolves formulas of data, with no law among them.
func Definitions(tree *syntax.Model, schema Schema) (_ *graph.Model, err error) {
	defer bailout.Catch(&err)
	warnings := respellLabels(tree, schema.Labels)
	r := newResolver(tree, schema, map[string]string{}, nil)
	r.readStatements()
	r.order()
	r.inferTypes()
	r.model.Warnings = warnings
	return r.model, nil
}

func respellLabels(tree *syntax.Model, spellings map[syntax.Pos]string) (warnings []fault.Warning) {
	for _, s := range tree.Statements {
		for e := range syntax.Walk(s.Left, s.Right) {
			text, isText := e.(*syntax.Text)
			if !isText || spellings[text.Pos] == "" {
				continue
			}
			warning := fault.Warn(graph.CodeLetterCase, "the label %s is read as %s, which differs only in letter case",
				fault.Quote(text.Value), fault.Quote(spellings[text.Pos]))
			if !slices.Contains(warnings, warning) {
				warnings = append(warnings, warning)
			}
			text.Value = spellings[text.Pos]
		}
	}
	return warnings
}

// notInData refuses a name left of ~ that makes sense only as an outcome.
type notInData struct {
	name    string
	refusal *fault.Error
}

func (e *notInData) Error() string { return e.refusal.Error() }

// resolver holds what the passes share. Its methods bail out.
type resolver struct {
	model  *graph.Model
	tree   *syntax.Model
	schema Schema

	isConstant map[string]bool   // of each column
	isUsed     map[string]bool   // of each column
	respelt    map[string]string // names as they were written, and the columns that they stand for
	variables  map[string]*graph.Variable
	sources    map[*graph.Variable]*source
	statements []graph.Statement

	// The names that stand on the right of some statement, and those that have an index there other than i.
	isMentioned, isIndexed map[string]bool
	// takesRowIndex holds those that are written there as x[i] or x_i, and isPerRow the parameters that have a value in each row.
	takesRowIndex map[string]bool
	isPerRow      map[*graph.Variable]bool
	inLaws        map[string]bool // the names on which some law depends; nil until it is needed
	members       map[*syntax.Statement]member
	elements      map[string][]*graph.Variable // those that are defined one by one, by the name that they share
	clocks        map[string]*graph.Clock      // by the names in their index
	isRowName     map[string]bool              // the times of clocks that are no column
	hasDerivative map[string]bool
	hasSlope      map[*graph.Variable]bool // of each formula
	formulas      map[string]syntax.Expr   // by name
	isObserved    map[*graph.Expr]bool     // of what a question takes as it is in the data
	isInLag       bool
	orders        [][]syntax.Expr
	current       *graph.Variable // whose statement is being resolved
	start         *graph.Start    // of current, if that is the statement being resolved
}

// source is the text of a variable.
type source struct {
	name         *syntax.Name // where it is first defined
	law, formula *syntax.Statement
	starts       map[*graph.Start]*syntax.Statement
}

func newResolver(tree *syntax.Model, schema Schema, respelt map[string]string, absent []string) *resolver {
	r := &resolver{
		model: &graph.Model{IsSimulation: schema.IsSimulation, Absent: absent}, tree: tree, schema: schema,
		isConstant: map[string]bool{}, isUsed: map[string]bool{}, respelt: respelt,
		variables: map[string]*graph.Variable{}, sources: map[*graph.Variable]*source{},
		elements: map[string][]*graph.Variable{}, clocks: map[string]*graph.Clock{}, isRowName: map[string]bool{},
		hasDerivative: map[string]bool{}, hasSlope: map[*graph.Variable]bool{}, orders: slices.Clone(tree.Orders),
		takesRowIndex: map[string]bool{}, isPerRow: map[*graph.Variable]bool{},
		isMentioned: map[string]bool{}, isIndexed: map[string]bool{}, members: map[*syntax.Statement]member{},
	}
	for _, name := range schema.Columns {
		r.isConstant[name] = false
	}
	for _, name := range schema.Constants {
		r.isConstant[name] = true
	}
	return r
}

func (r *resolver) readStatements() {
	r.noteMentions()
	r.define()
	r.formulas = r.formulasByName()
	r.findClocks()
	r.findPerRow()
	r.resolveStatements()
}

func (r *resolver) resolve() (_ *graph.Model, err error) {
	defer bailout.Catch(&err)
	r.readStatements()
	if r.schema.IsOpen {
		r.guessOutcomes()
	}
	r.findUnknowns()
	r.order()
	r.inferTypes()
	r.checkSteps()
	r.checkSmooths()
	r.markTransients()
	r.checkUses()
	r.checkScales()
	r.checkLists()
	r.implyBounds()
	r.resolveOrders()
	r.resolveQuestions()
	return r.model, nil
}

func fail(err error) { bailout.Fail(err) }
