// Package regression takes a model's tree and a table, and writes out any regression formula in it, such as y ~ x + (1 | g), in the
// full notation.
//
// Expand's passes, in order:
//
//  1. This file finds the formulas, and tells them from slips in the full notation.
//  2. terms.go multiplies out each right side into terms, which are products of variables.
//  3. variables.go asks the data what each variable holds, and levels.go gives labels the order that is asked for.
//  4. outcome.go writes the likelihood of a family (families.go). predictor.go writes each linear predictor with its priors, with
//     elements.go, and groups.go the effects that vary by group.
//  5. collinear.go warns of coefficients that the data cannot tell apart, and strays.go refuses priors that would miss the formula.
//
// Coefficients mean what R's do. Their default priors are written in the means and sds of the data, and are about the coefficients
// that centred variables would have, so that neither units nor origins change the fit.
package regression

import (
	"context"
	"slices"

	"bayesd/internal/bayes/bailout"
	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/resolve"
	"bayesd/internal/bayes/syntax"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// Expansion is a model in the full notation, with the schema to resolve it against.
type Expansion struct {
	Tree     *syntax.Model
	Schema   resolve.Schema
	Warnings []fault.Warning
}

// Expand leaves a model with no formula as it is. The schema is the table's.
func Expand(ctx context.Context, tree *syntax.Model, data *table.Table, schema resolve.Schema) (_ Expansion, err error) {
	defer bailout.Catch(&err)
	formulas, others := separate(tree, schema)
	if len(formulas) == 0 {
		return Expansion{Tree: tree, Schema: schema}, nil
	}
	w := newWriter(&reader{ctx: ctx, data: data, schema: schema, statements: others}, formulas[0].Left.Position())
	w.respell(formulas)
	w.regression(formulas)
	written := w.written()
	w.refuseStrays(written)
	expanded := &syntax.Model{Statements: append(written, w.statements...), Orders: tree.Orders}
	return Expansion{expanded, w.schema, w.warnings}, nil
}

// separate keeps the order of both.
func separate(tree *syntax.Model, schema resolve.Schema) (formulas, others []syntax.Statement) {
	if tree.Alist || !slices.ContainsFunc(tree.Statements, func(s syntax.Statement) bool { return looksLikeFormula(s, schema) }) {
		return nil, tree.Statements
	}
	isParameter, isInALaw := parametersOf(tree.Statements, schema), map[string]bool{}
	for _, s := range tree.Statements {
		if s.Random && !looksLikeFormula(s, schema) {
			for _, name := range namesIn(s.Right) {
				isInALaw[name] = !isColumn(schema, name)
			}
		}
	}
	for _, s := range tree.Statements {
		isSlip := slices.ContainsFunc(namesIn(s.Right), func(name string) bool { return isParameter[name] }) ||
			slices.ContainsFunc(namesIn(s.Left), func(name string) bool { return isInALaw[name] })
		if name, isName := s.Right.(*syntax.Name); isName && dist.Lookup(name.Text) != nil && !isColumn(schema, name.Text) {
			isSlip = true
		}
		if s.IsFormula || looksLikeFormula(s, schema) && !isSlip {
			formulas = append(formulas, s)
		} else {
			others = append(others, s)
		}
	}
	return formulas, others
}

// looksLikeFormula holds for a statement with a ~ that has no distribution on its right, nor what may be one that is misspelt.
func looksLikeFormula(s syntax.Statement, schema resolve.Schema) bool {
	if s.IsFormula || !s.Random {
		return s.IsFormula
	}
	if call, isCall := s.Right.(*syntax.Call); isCall && graph.Functions[call.Name] == nil && !isTermFunction(call.Name) {
		_, isMisspelt := fault.Nearest(call.Name, dist.Names())
		names := namesIn(call)
		if isMisspelt || len(names) == 0 || slices.ContainsFunc(names, func(name string) bool { return !isColumn(schema, name) }) {
			return false
		}
	}
	for e := range syntax.Walk(s.Left, s.Right) {
		switch e := e.(type) {
		case *syntax.Index:
			return false
		case *syntax.Call:
			if dist.Lookup(e.Name) != nil {
				return false
			}
		}
	}
	return true
}

// parametersOf finds the names that have a prior, or a formula of one that has.
func parametersOf(statements []syntax.Statement, schema resolve.Schema) map[string]bool {
	usedBy := map[string][]string{}
	var waiting []string
	for _, s := range statements {
		for _, name := range definedBy(s) {
			if s.Random && !looksLikeFormula(s, schema) && !isColumn(schema, name) {
				waiting = append(waiting, name)
			}
			for _, used := range namesIn(s.Right) {
				if !s.Random {
					usedBy[used] = append(usedBy[used], name)
				}
			}
		}
	}
	isParameter := map[string]bool{}
	for ; len(waiting) > 0; waiting = waiting[1:] {
		if name := waiting[0]; !isParameter[name] {
			isParameter[name] = true
			waiting = append(waiting, usedBy[name]...)
		}
	}
	return isParameter
}

func isColumn(schema resolve.Schema, name string) bool {
	_, hasTwin := fault.CaseTwin(name, schema.Columns)
	return hasTwin || slices.Contains(schema.Columns, name)
}

// definedBy are the names on a statement's left, but for its index.
func definedBy(s syntax.Statement) []string {
	left := s.Left
	for e := range syntax.Walk(left) {
		if index, isIndex := e.(*syntax.Index); isIndex {
			return namesIn(index.Base)
		}
	}
	return namesIn(left)
}

func namesIn(e syntax.Expr) (names []string) {
	for part := range syntax.Walk(e) {
		if name, isName := part.(*syntax.Name); isName {
			names = append(names, name.Text)
		}
	}
	return names
}

func fail(at syntax.Expr, format string, args ...any) {
	bailout.Fail(at.Position().Errorf(format, args...))
}

func show(e syntax.Expr) string { return fault.Clip(syntax.Print(e)) }
