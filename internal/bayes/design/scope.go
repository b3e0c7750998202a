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

// Scope is the positions at which a statement is evaluated: elements of its owner if that has an axis, and otherwise rows.
type Scope struct {
	Owner *graph.Variable
	Size  int

	frame  *Frame
	data   *Data
	law    *graph.Law
	axis   *graph.Axis // whose elements the positions are, or nil if they are rows
	picked []int32     // the rows or elements; nil for all
	lag    int         // how many steps the rows lie before those of the statement
	byRow  map[*graph.Variable]*ir.Expr
	// branchWork is shared by the branches of a choice and of all those within it, and is nil outside one.
	branchWork *int
}

// Scope is of some of the owner's rows or elements, or of all if picked is nil.
func (f *Frame) Scope(owner *graph.Variable, picked []int32) *Scope {
	s := &Scope{Owner: owner, frame: f, data: f.design.Data, law: owner.Law, axis: owner.Axis, picked: picked, byRow: map[*graph.Variable]*ir.Expr{}}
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

// In is the same scope within another frame.
func (s *Scope) In(frame *Frame) *Scope {
	other := *s
	other.frame, other.byRow = frame, map[*graph.Variable]*ir.Expr{}
	return &other
}

// at is the scope at other positions of the same kind.
func (s *Scope) at(picked []int32) *Scope {
	other := s.In(s.frame)
	other.picked, other.Size = picked, len(picked)
	return other
}

// InRows is a scope of rows of the data, whatever the owner's are.
func (f *Frame) InRows(owner *graph.Variable, rows []int32) *Scope {
	s := f.Scope(owner, rows)
	s.axis = nil
	return s
}

// Rows are the rows, or the elements, at all the positions.
func (s *Scope) Rows() []int32 {
	if s.picked == nil {
		return RowsWhere(s.Size, func(int) bool { return true })
	}
	return s.picked
}

// Of is the values at the positions, given those of all the rows or elements.
func (s *Scope) Of(whole *ir.Expr) *ir.Expr {
	if s.picked == nil {
		return whole
	}
	return whole.Gather(s.picked)
}

// Written is the law that holds at the positions: the owner's, or that of one of its starts.
func (s *Scope) Written() *graph.Law { return s.law }

// Row is the row, or the element, at a position.
func (s *Scope) Row(position int) int { return rowAt(s.picked, position) }

// Lower is e at each position.
func (s *Scope) Lower(e *graph.Expr) *ir.Expr { return lower.Expr(e, s) }

// Law is the owner's distribution at each position, with every argument that is data checked.
func (s *Scope) Law() dist.Conditional {
	law := s.law
	if s.Owner.Role != graph.Outcome {
		law = law.Generative()
	}
	d := lower.Law(law, s)
	low, high := d.Support()
	if low == nil || high == nil || !low.IsConstant() || !high.IsConstant() || s.hasEndsByState() {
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

// hasEndsByState reports whether the support depends on a discrete unknown. A state that rules a value out is then no mistake.
func (s *Scope) hasEndsByState() bool {
	if s.frame.states == nil {
		return false
	}
	lows, highs := s.law.Ends()
	ends := slices.Concat(lows, highs)
	for _, l := range s.law.Tree() {
		for i, arg := range l.Args {
			if l.Argument(i).Domain.MustBeData() {
				ends = append(ends, arg)
			}
		}
	}
	return s.frame.design.Readings(ends...) != nil
}

// Known is part of lower.Environment. It knows the expressions of data alone.
func (s *Scope) Known(e *graph.Expr) *ir.Expr {
	s.charge(e)
	if s.isConstant(e) {
		return s.constant(e)
	}
	if holds := s.comparedCategory(e); holds != nil {
		return holds
	}
	if condition := conditionOf(e); !condition.IsRandom && (e.IsComparison() || e.IsChoice()) && s.axis == nil &&
		s.frame.design.Readings(condition) == nil && !condition.HasLag {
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
	return !e.IsRandom && (s.axis != nil || !e.ByRow && s.Owner.Role != graph.Outcome || !s.frame.design.imputes(e))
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
	switch state := s.stateOf(v); {
	case state != nil && s.frame.design.Categories(v) != nil:
		fail(e.Errorf("%s holds labels and is missing in some rows, so can only stand last in an index, or be compared with a quoted label",
			fault.Quote(v.Name)))
	case state != nil:
		return state
	case v.Role == graph.Outcome:
		return s.filled(v)
	case v.Role == graph.Derived && v.Starts != nil:
		return s.data.paid(s.frame.Whole(v).Gather(s.rowsOfData(e, s.frame.design.Rows(v))))
	case v.ByRow || v.Role == graph.Computed:
		if s.byRow[v] == nil {
			s.byRow[v] = v.Link.Undo(s.Lower(v.Formula))
		}
		return s.byRow[v]
	case v.Axis == nil:
		return s.frame.Whole(v)
	case e.Args == nil:
		return s.Of(s.frame.Whole(v))
	case !s.isConstant(e.Args[len(e.Args)-1]):
		return s.byState(e)
	}
	codes := s.frame.design.codes[v.Axis][graph.IndexKey(e.Args)]
	return s.data.paid(elementsOrZero(s.frame.Whole(v), s.atPositions(e, codes, e.Args)))
}

// elementsOrZero is 0 where there is no element, as for the reference label of a contrast.
func elementsOrZero(whole *ir.Expr, elements []int32) *ir.Expr {
	if !slices.Contains(elements, -1) {
		return whole.Gather(elements)
	}
	elements, exists := slices.Clone(elements), make([]float64, len(elements))
	for i, element := range elements {
		elements[i], exists[i] = max(element, 0), graph.Indicator(element >= 0)
	}
	return whole.Gather(elements).Mul(ir.Column(exists))
}

// stateOf is nil unless the frame has v in a given state.
func (s *Scope) stateOf(v *graph.Variable) *ir.Expr {
	if v.Role == graph.Unknown && v.Axis == nil {
		if state := s.frame.states[Reading{Variable: v}]; state != nil {
			return s.Of(state)
		}
	}
	return s.frame.states[Reading{v, s.lag}]
}

// atPositions takes the codes of an index in each row, or one for all, to the positions. It refuses a row that has none.
func (s *Scope) atPositions(e *graph.Expr, codes []int32, index []*graph.Expr) []int32 {
	var rows []int32
	if slices.ContainsFunc(index, func(part *graph.Expr) bool { return part.ByRow }) {
		rows = s.rows(e, len(codes), func(row int) float64 { return float64(codes[row]) })
	}
	for _, part := range index {
		s.data.RequirePresent(part, rows)
	}
	if rows == nil {
		return codes
	}
	return Pick(codes, rows)
}

// rowsOfData has a row for each position: for an element, the first of its group's.
func (s *Scope) rowsOfData(e *graph.Expr, rows int) []int32 {
	if s.axis == nil {
		return s.Rows()
	}
	return s.rows(e, rows, func(int) float64 { return 0 })
}

// Lag is part of lower.Environment.
func (s *Scope) Lag(e *graph.Expr) *ir.Expr {
	steps := s.data.Steps(e.Clock)
	earlier := slices.Clone(s.rowsOfData(e, len(steps.Previous)))
	for i, row := range earlier {
		earlier[i] = int32(steps.Back(int(row), e.Steps))
		if earlier[i] < 0 {
			fail(s.data.ErrorInRow(e, int(row), "%s has no value, since no row has that step", e))
		}
	}
	before := s.at(earlier)
	before.axis, before.lag = nil, s.lag+e.Steps
	before.branchWork = cmp.Or(s.branchWork, new(int)) // a lag too lowers anew the formulas that it names
	return before.Lower(e.Args[0])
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
		inner := s.at(picked)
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
	if s.axis == nil {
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
		case cmp.Compare(valueIn(int(first[element])), valueIn(row)) != 0:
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
	if s.axis != nil && e.ByRow {
		label := s.frame.design.Labels(s.Owner)[s.Row(position)]
		return e.Errorf("in the group %s, "+format, append([]any{fault.Quote(label)}, args...)...)
	}
	return s.data.ErrorInRow(e, s.Row(position), format, args...)
}
