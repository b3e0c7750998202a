package regression

import (
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"bayesd/internal/bayes/bailout"
	"bayesd/internal/bayes/design"
	"bayesd/internal/fault"
)

// R gives NA for a coefficient whose column is a sum of others. Here its prior lets the fit go on, so a warning must say so.

const codeCollinear = "collinear_terms"

// Beyond these, the check would take longer than many fits, and is not made.
const (
	mostColumnsChecked  = 500
	mostProductsChecked = 200_000_000
)

func (p *predictor) warnOfCollinear() {
	coefficients := slices.DeleteFunc(slices.Clone(p.coefficients), func(c coefficient) bool { return !p.canCheck(c) })
	rows := design.RowsWhere(len(p.isDropped), func(row int) bool { return !p.isDropped[row] })
	hasWarned := slices.ContainsFunc(p.warnings, func(w fault.Warning) bool { return w.Code == codeCollinear })
	if hasWarned || len(rows) == 0 || len(rows)*len(coefficients)*len(coefficients)/2 > mostProductsChecked {
		return
	}
	var names []string
	var terms []termColumns
	for _, c := range coefficients {
		t := p.columnsOf(c, rows, len(names))
		if names, terms = append(names, t.names...), append(terms, t); len(names) > mostColumnsChecked {
			return
		}
	}
	var redundant []string
	for _, column := range redundantColumns(p.crossProducts(terms, rows, len(names))) {
		redundant = append(redundant, names[column])
	}
	if redundant != nil {
		p.warnings = append(p.warnings, fault.Warn(codeCollinear, "the data cannot tell %s from the terms before, so only the priors "+
			"share out their effect; predictions for rows like the fitted ones still hold, but to read the coefficients, leave a term out",
			fault.Some(redundant, fault.Quote)))
	}
}

// canCheck leaves out powers, which for numbers far from 0 are collinear but for their last digits, though the fit tells them apart.
// It leaves columns of the wrong length to be refused.
func (p *predictor) canCheck(c coefficient) bool {
	for _, exponent := range c.powers {
		if exponent > 1 {
			return false
		}
	}
	return !slices.ContainsFunc(c.term, func(v *variable) bool { return v.rows() != len(p.isDropped) })
}

// termColumns are a term's part of the model matrix, which has at most one entry in each row.
type termColumns struct {
	names []string
	// columnIn has the place of each row's entry, and −1 where a contrast is at its reference.
	columnIn []int16
	slopes   term
	centres  []float64
}

// columnsOf numbers them from the first given. It stops when there are too many.
func (p *predictor) columnsOf(c coefficient, rows []int32, first int) termColumns {
	t := termColumns{columnIn: make([]int16, len(rows)), slopes: c.term.of(slope)}
	for _, x := range t.slopes {
		// Centring keeps the digits, and leaves the model as it is if that has the rest of the term.
		rest, centre := slices.DeleteFunc(slices.Clone(c.term), func(v *variable) bool { return v == x }), 0.0
		if slices.ContainsFunc(p.side.terms, rest.equals) {
			centre = stat.Mean(slices.DeleteFunc(slices.Clone(x.numbers), math.IsNaN), nil)
		}
		t.centres = append(t.centres, centre)
	}
	factors := c.term.of(factor)
	references, labels := make([]string, len(factors)), make([]string, len(factors))
	for k, f := range factors {
		if c.isContrast[f] {
			references[k] = p.levelsOf(f)[0]
		}
	}
	columnOf := map[string]int16{}
	for i, row := range rows {
		isReference := false
		for k, f := range factors {
			labels[k] = design.LabelAt(*f.labels, int(row))
			isReference = isReference || labels[k] == references[k]
		}
		cell := strings.Join(labels, ",")
		column, isKnown := columnOf[cell]
		switch {
		case isReference:
			column = -1
		case len(t.names) > mostColumnsChecked:
			return t
		case !isKnown:
			column = int16(first + len(t.names))
			columnOf[cell], t.names = column, append(t.names, strings.TrimSuffix(c.name+"["+cell+"]", "[]"))
		}
		t.columnIn[i] = column
	}
	return t
}

// crossProducts is the lower triangle of XᵀX.
func (p *predictor) crossProducts(terms []termColumns, rows []int32, columns int) [][]float64 {
	products := make([][]float64, columns)
	for i := range products {
		products[i] = make([]float64, i+1)
	}
	entries := make([]float64, len(terms))
	for i, row := range rows {
		bailout.Check(p.ctx.Err())
		for k, t := range terms {
			if t.columnIn[i] < 0 {
				continue
			}
			entries[k] = 1
			for j, x := range t.slopes {
				entries[k] *= x.numbers[row] - t.centres[j]
			}
			for j := range k + 1 {
				if other := terms[j].columnIn[i]; other >= 0 {
					products[t.columnIn[i]][other] += entries[k] * entries[j]
				}
			}
		}
	}
	return products
}

// redundantColumns are those of which the earlier ones leave nothing. It overwrites the products with their Cholesky factor.
func redundantColumns(products [][]float64) (redundant []int) {
	const leastShare = 1e-10 // of a column's sum of squares; rounding leaves less
	for i, row := range products {
		for j, earlier := range products[:i] {
			row[j] = (row[j] - floats.Dot(row[:j], earlier[:j])) / earlier[j]
		}
		left := row[i] - floats.Dot(row[:i], row[:i])
		if left <= leastShare*row[i] {
			redundant, left = append(redundant, i), math.Inf(1) // so that no later column draws on it
		}
		row[i] = math.Sqrt(left)
	}
	return redundant
}
