package design

import (
	"cmp"
	"slices"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/lower"
	"bayesd/internal/fault"
)

// Frame says what each parameter is, as an expression of some program's inputs. Its scopes then lower the model's statements to
// expressions of those inputs. The methods of both may bail out.
type Frame struct {
	design *Design
	// wholes holds every element of each parameter, and of each formula met so far that does not vary by row.
	wholes map[*graph.Variable]*ir.Expr
}

// NewFrame has no parameters yet.
func (d *Design) NewFrame() *Frame { return &Frame{d, map[*graph.Variable]*ir.Expr{}} }

// Set gives a parameter its elements, or an outcome its imputed values. It must come before they are used.
func (f *Frame) Set(v *graph.Variable, whole *ir.Expr) { f.wholes[v] = whole }

// Whole is every element of a variable that does not vary by row.
func (f *Frame) Whole(v *graph.Variable) *ir.Expr {
	if f.wholes[v] == nil {
		f.wholes[v] = v.Unlinked(f.Scope(v, nil).Lower(v.Formula))
	}
	return f.wholes[v]
}

// Scope is the positions at which a statement is evaluated: elements of its owner if that has an axis, and otherwise rows.
type Scope struct {
	Owner *graph.Variable
	Size  int

	frame  *Frame
	data   *Data
	picked []int32 // the rows or elements; nil for all
	byRow  map[*graph.Variable]*ir.Expr
	// branchWork is shared by the branches of a choice and of all those within it, and is nil outside one.
	branchWork *int
}

// Scope is of some of the owner's rows or elements, or of all if picked is nil.
func (f *Frame) Scope(owner *graph.Variable, picked []int32) *Scope {
	s := &Scope{Owner: owner, frame: f, data: f.design.Data, picked: picked, byRow: map[*graph.Variable]*ir.Expr{}}
	switch {
	case picked != nil:
		s.Size = len(picked)
	case owner.Axis != nil:
		s.Size = f.design.Size(owner)
	default:
		s.Size = f.design.Rows(owner)
	}
	return s
}

// Row is the row, or the element, at a position.
func (s *Scope) Row(position int) int { return rowAt(s.picked, position) }

// Lower is e at each position.
func (s *Scope) Lower(e *graph.Expr) *ir.Expr { return lower.Expr(e, s) }

// Law is the owner's distribution at each position, with every argument that is data checked.
func (s *Scope) Law() dist.Conditional {
	law := s.Owner.Law
	if s.Owner.Role != graph.Outcome {
		law = law.Generative()
	}
	d := lower.Law(law, s)
	low, high := d.Support()
	if low == nil || high == nil || !low.IsConstant() || !high.IsConstant() {
		return d
	}
	for i := range max(low.Len, high.Len) {
		if low.At(i) > high.At(i) || low.At(i) == high.At(i) && !law.Family().Discrete {
			fail(law.Errorf("%s can take no value: its lower bound, %s, is not below its upper bound, %s",
				fault.Quote(s.Owner.Name), fault.Number(low.At(i)), fault.Number(high.At(i))))
		}
	}
	return d
}

// Known is part of lower.Environment. It knows the expressions of data alone.
func (s *Scope) Known(e *graph.Expr) *ir.Expr {
	s.charge(e)
	if s.isConstant(e) {
		return s.constant(e)
	}
	if condition := conditionOf(e); !condition.IsRandom && (e.IsComparison() || e.IsChoice()) && s.Owner.Axis == nil {
		s.data.RequirePresent(condition, s.picked) // an imputed value would get no gradient from it
	}
	if e.Calls("/") && s.isConstant(e.Args[1]) {
		if i := slices.Index(s.Lower(e.Args[1]).Values, 0); i >= 0 {
			fail(s.ErrorAt(e.Args[1], i, "%s is 0, and line %d divides by it", e.Args[1], e.Line))
		}
	}
	return nil
}

func conditionOf(e *graph.Expr) *graph.Expr {
	if e.IsChoice() {
		return e.Args[0]
	}
	return e
}

// isConstant reports whether e depends on no parameter, and on no imputed value.
func (s *Scope) isConstant(e *graph.Expr) bool {
	return !e.IsRandom && (s.Owner.Role != graph.Outcome || !s.frame.design.imputes(e))
}

// charge stops work that is no longer wanted, or is out of bounds. Each branch of a choice lowers anew the formulas that it names,
// so a chain of choices can double the work with every link.
func (s *Scope) charge(e *graph.Expr) {
	const leastCells = 10_000 // what an expression costs, however few its rows
	s.data.CheckContext()
	if s.branchWork == nil {
		return
	}
	*s.branchWork += max(s.Size, leastCells)
	if *s.branchWork > MaxCells {
		const wording = "the branches of ifelse within ifelse multiply into too many formulas; multiply by the condition instead, as in (x > 0) * a"
		fail(e.Errorf(wording).WithKind(fault.TooLarge))
	}
}

// constant is an expression of data at each position, where it must be finite.
func (s *Scope) constant(e *graph.Expr) *ir.Expr {
	values := s.data.Values(e)
	var rows []int32
	if e.ByRow {
		rows = s.rows(e, values.Len, values.At)
	}
	s.data.RequirePresent(e, rows)
	s.data.RequireFinite(e, rows)
	if rows == nil {
		return values
	}
	return s.data.paid(values.Gather(rows))
}

// Reference is part of lower.Environment.
func (s *Scope) Reference(e *graph.Expr) *ir.Expr {
	v := e.Variable
	switch {
	case v.Role == graph.Outcome:
		return s.filled(v)
	case v.ByRow || v.Role == graph.Computed:
		if s.byRow[v] == nil {
			s.byRow[v] = v.Unlinked(s.Lower(v.Formula))
		}
		return s.byRow[v]
	case v.Axis == nil || e.Args == nil && s.picked == nil:
		return s.frame.Whole(v)
	case e.Args == nil:
		return s.frame.Whole(v).Gather(s.picked)
	}
	codes := s.frame.design.codes[v.Axis][graph.IndexKey(e.Args)]
	var rows []int32
	if e.ByRow {
		rows = s.rows(e, len(codes), func(row int) float64 { return float64(codes[row]) })
	}
	for _, index := range e.Args {
		s.data.RequirePresent(index, rows)
	}
	if rows != nil {
		codes = Pick(codes, rows)
	}
	return s.data.paid(s.frame.Whole(v).Gather(codes))
}

// Choice is part of lower.Environment. Each branch is evaluated only at positions that choose it, since it may be undefined at
// the others. Those borrow such a position, and are then multiplied by zero.
func (s *Scope) Choice(e *graph.Expr) *ir.Expr {
	condition := s.Lower(e.Args[0])
	if !condition.IsConstant() {
		return ir.Select.Of(condition, s.Lower(e.Args[1]), s.Lower(e.Args[2]))
	}
	sum := ir.Number(0)
	work := cmp.Or(s.branchWork, new(int))
	for branch, value := range e.Args[1:] {
		isChosen := ir.Zip(condition, ir.Number(0), func(x, _ float64) float64 { return graph.Indicator((x != 0) == (branch == 0)) })
		borrowed := slices.Index(isChosen.Values, 1)
		switch {
		case borrowed < 0:
			continue
		case !slices.Contains(isChosen.Values, 0):
			return s.Lower(value)
		}
		picked := make([]int32, isChosen.Len)
		for i := range picked {
			picked[i] = int32(s.Row(borrowed))
			if isChosen.Values[i] == 1 {
				picked[i] = int32(s.Row(i))
			}
		}
		inner := s.frame.Scope(s.Owner, picked)
		inner.branchWork = work
		sum = sum.Add(s.data.paid(isChosen).Mul(inner.Lower(value)))
	}
	return sum
}

// Table is part of lower.Environment.
func (s *Scope) Table() lower.Table { return s.data }

// Elements is part of lower.LawEnvironment.
func (s *Scope) Elements(v *graph.Variable) []*ir.Expr {
	elements := make([]*ir.Expr, s.frame.design.Size(v))
	for i := range elements {
		elements[i] = s.frame.Whole(v).Gather([]int32{int32(i)})
	}
	return elements
}

// OutOfDomain is part of lower.LawEnvironment.
func (s *Scope) OutOfDomain(bad lower.BadArgument) {
	fail(s.ErrorAt(bad.Expr, bad.Position, "%s", bad.Complaint))
}

// rows is the row of the data for each position, or nil if they are one and the same. An element stands for all its group's rows,
// among which e must be the same.
func (s *Scope) rows(e *graph.Expr, rows int, valueIn func(row int) float64) []int32 {
	if s.Owner.Axis == nil {
		return s.picked
	}
	key, codes := s.groupsOfRows(e, rows)
	labels := s.frame.design.Labels(s.Owner)
	first := slices.Repeat([]int32{-1}, len(labels))
	for row, element := range codes {
		switch {
		case element < 0:
		case first[element] < 0:
			first[element] = int32(row)
		case valueIn(int(first[element])) != valueIn(row):
			s.requireInRows(e, []int32{first[element], int32(row)})
			fail(s.data.ErrorInRow(e, row,
				"%s differs from row %d, which has the same %s (%s); line %d describes a whole group, so needs one value for each",
				e, first[element]+1, key, fault.Quote(labels[element]), s.Owner.Line))
		}
	}
	if absent := slices.Index(first, -1); absent >= 0 {
		fail(e.Errorf("%s has no value for the group %s, which %s never holds", e, fault.Quote(labels[absent]), key))
	}
	if s.picked != nil {
		return Pick(first, s.picked)
	}
	return first
}

// requireInRows refuses an expression of data, or the index of a reference, that has no value in some rows.
func (s *Scope) requireInRows(e *graph.Expr, rows []int32) {
	for _, part := range graph.Predictors(e) {
		s.data.RequirePresent(part, rows)
	}
	if !e.IsRandom {
		s.data.RequireFinite(e, rows)
	}
}

// groupsOfRows finds the index that says which of e's rows belong to which of the owner's elements.
func (s *Scope) groupsOfRows(e *graph.Expr, rows int) (key string, codes []int32) {
	codesBy := s.frame.design.codes[s.Owner.Axis]
	indexes := s.Owner.Axis.Indexes
	if s.Owner.Subscript != nil {
		indexes = [][]*graph.Expr{s.Owner.Subscript}
	}
	for _, index := range indexes {
		candidate := graph.IndexKey(index)
		if graph.IsLiteralIndex(index) || len(codesBy[candidate]) != rows || candidate == key {
			continue
		}
		if key != "" {
			fail(e.Errorf("%s could go with the groups in %s or with those in %s; say which on the left, as in %s[%[2]s]",
				e, fault.Clip(key), fault.Clip(candidate), fault.Clip(s.Owner.Name)))
		}
		key = candidate
	}
	if key == "" {
		fail(e.Errorf("%s has %s, but no column that indexes %s has that many; give it a value in each row of the data",
			e, fault.Count(rows, "row"), fault.Quote(s.Owner.Name)))
	}
	return fault.Clip(key), codesBy[key]
}

// ErrorAt refuses the value of e at a position.
func (s *Scope) ErrorAt(e *graph.Expr, position int, format string, args ...any) *fault.Error {
	if s.Owner.Axis != nil && e.ByRow {
		label := s.frame.design.Labels(s.Owner)[s.Row(position)]
		return e.Errorf("in the group %s, "+format, append([]any{fault.Quote(label)}, args...)...)
	}
	return s.data.ErrorInRow(e, s.Row(position), format, args...)
}
