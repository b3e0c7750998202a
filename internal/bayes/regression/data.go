package regression

import (
	"context"
	"math"
	"slices"

	"bayesd/internal/bayes/bailout"
	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/resolve"
	"bayesd/internal/bayes/syntax"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// reader evaluates expressions of the data, as a fit will. Its methods may bail out.
type reader struct {
	ctx        context.Context
	data       *table.Table
	schema     resolve.Schema
	statements []syntax.Statement // the author's, but for the formulas
	warnings   []fault.Warning
	// isDropped marks the rows in which something that has been read is missing.
	isDropped []bool
	// hasGaps means that a predictor is.
	hasGaps bool
}

// contents are an expression's labels or its numbers. Without data it has neither.
type contents struct {
	labels  *table.Labels
	numbers []float64 // NaN where missing
}

func (c contents) isMissing(row int) bool {
	if c.labels != nil {
		return c.labels.Codes[row] < 0
	}
	return math.IsNaN(c.numbers[row])
}

func (c contents) rows() int {
	if c.labels != nil {
		return len(c.labels.Codes)
	}
	return len(c.numbers)
}

// distinct are its numbers, in order.
func (c contents) distinct() []float64 { return slices.Compact(design.SortedPresent(c.numbers)) }

// reading says how to take an expression.
type reading uint8

const (
	asItIs reading = iota
	asNumbers
	asLabels
)

func (r *reader) read(e syntax.Expr, how reading) (c contents) {
	if r.schema.IsOpen {
		return c
	}
	data, value := r.bind(e)
	holdsLabels := !data.IsNumeric(value)
	if value.Kind == graph.Column {
		holdsLabels = data.Column(value.Name).Holds() == table.HoldsLabels
	}
	if how == asLabels || how == asItIs && holdsLabels {
		c.labels = new(data.IndexLabels([]*graph.Expr{value}))
	} else {
		c.numbers = slices.Clone(data.Values(value).Values)
		for row := range c.numbers {
			if !data.IsPresent(value, row) {
				c.numbers[row] = math.NaN()
			} else if !(math.Abs(c.numbers[row]) < math.Inf(1)) {
				data.RequireFinite(value, []int32{int32(row)})
			}
		}
	}
	r.noteGaps(c)
	return c
}

func (r *reader) noteGaps(c contents) {
	r.isDropped = append(r.isDropped, make([]bool, max(c.rows()-len(r.isDropped), 0))...)
	for row := range c.rows() {
		if c.isMissing(row) {
			r.isDropped[row], r.hasGaps = true, true
		}
	}
}

// bind makes a model of the expression and of the author's formulas that it uses.
func (r *reader) bind(e syntax.Expr) (*design.Data, *graph.Expr) {
	own := syntax.Statement{Left: &syntax.Name{Pos: e.Position(), Text: "the term", Quoted: true}, Right: e}
	tree := &syntax.Model{Statements: []syntax.Statement{own}}
	isTaken := map[int]bool{}
	for k := 0; k < len(tree.Statements); k++ {
		for part := range syntax.Walk(tree.Statements[k].Right) {
			name, isName := part.(*syntax.Name)
			if !isName {
				continue
			}
			i := r.definitionOf(name.Text)
			if i >= 0 && !isTaken[i] {
				isTaken[i] = true
				tree.Statements = append(tree.Statements, r.statements[i])
			}
			r.requireKnown(name)
		}
	}
	schema := r.schema
	schema.Labels, schema.IsSimulation = nil, false
	d := bailout.Must(design.Bind(r.ctx, bailout.Must(resolve.Definitions(tree, schema)), r.data))
	if schema.Labels = d.Respellings(); len(schema.Labels) > 0 {
		d = bailout.Must(design.Bind(r.ctx, bailout.Must(resolve.Definitions(tree, schema)), r.data))
		r.warnings = append(r.warnings, d.Model.Warnings...)
	}
	return d.Data, d.Model.Variables[0].Formula
}

// respell gives the names in the formulas the letter case of the columns that they stand for.
func (r *reader) respell(formulas []syntax.Statement) {
	for _, s := range formulas {
		for e := range syntax.Walk(s.Left, s.Additions, s.Right) {
			name, isName := e.(*syntax.Name)
			if !isName || slices.Contains(r.schema.Columns, name.Text) || r.definitionOf(name.Text) >= 0 {
				continue
			}
			if column, hasTwin := fault.CaseTwin(name.Text, r.schema.Columns); hasTwin {
				r.warnings = append(r.warnings, fault.Warn(graph.CodeLetterCase, "%s is read as the column %s, which differs only in letter case",
					fault.Quote(name.Text), fault.Quote(column)))
				name.Text = column
			}
		}
	}
}

// definitionOf is the place of the author's formula for a name, or −1.
func (r *reader) definitionOf(name string) int {
	return slices.IndexFunc(r.statements, func(s syntax.Statement) bool { return !s.Random && slices.Contains(definedBy(s), name) })
}

func (r *reader) isKnown(name string) bool {
	_, isConstant := graph.Constants[name]
	return isConstant || isColumn(r.schema, name) || r.definitionOf(name) >= 0
}

func (r *reader) requireKnown(name *syntax.Name) {
	if r.isKnown(name.Text) {
		return
	}
	hint := fault.Suggest(name.Text, r.schema.Columns)
	if hint == "" {
		hint = "; for a label write it in quotes, and for parameters of your own write y ~ Normal(mu, sigma) and mu = …. The columns are " +
			fault.Some(r.schema.Columns, fault.Quote)
	}
	if len(r.schema.Columns) == 0 {
		hint = "; send the data with it"
	}
	fail(name, "a regression formula names only columns, and %s is not in the data%s", fault.Quote(name.Text), hint)
}
