package model

import (
	"cmp"
	"slices"

	"bayesd/internal/bayes/ir"
	"bayesd/internal/fault"
)

// lowering turns a bound model's expressions into formulas of given parameters.
type lowering struct {
	*Bound
	// wholes holds every element of each parameter, and of each derived quantity met so far that
	// does not vary by row.
	wholes map[*Variable]*ir.Expr
}

// scope is where an expression is evaluated: in rows of the data, or in elements of a group.
type scope struct {
	*lowering
	owner  *Variable // whose statement it is; if it has groups, the positions are its elements
	size   int
	picked []int32 // the rows or elements; nil for all
	memo   map[*Variable]*ir.Expr
	// branchWork is shared by the branches of an ifelse and of all those within it, and is nil outside one.
	branchWork *int
}

func (l *lowering) scope(owner *Variable, picked []int32) *scope {
	s := &scope{lowering: l, owner: owner, picked: picked, size: len(picked), memo: map[*Variable]*ir.Expr{}}
	switch {
	case picked != nil:
	case owner.group != nil:
		s.size = l.Memory.size(owner)
	default:
		s.size = max(l.extents[owner].rows, 1)
	}
	return s
}

// whole is every element of a variable that does not vary by row.
func (l *lowering) whole(v *Variable) *ir.Expr {
	if l.wholes[v] == nil {
		l.wholes[v] = v.unlinked(l.scope(v, nil).lower(v.formula))
	}
	return l.wholes[v]
}

// lower is e at each position of the scope. A nil e gives nil.
func (s *scope) lower(e *expr) *ir.Expr {
	if e == nil {
		return nil
	}
	s.charge(e)
	switch {
	case !e.random && s.owner.Role == Outcome && s.imputes(e):
		return s.lowerImputed(e)
	case !e.random:
		s.data.requirePresent(e)
		return s.constant(e)
	case e.kind == kindVariable:
		return s.variable(e)
	case e.isCall("ifelse"):
		return s.choose(e)
	}
	args := make([]*ir.Expr, len(e.args))
	for i, arg := range e.args {
		args[i] = s.lower(arg)
	}
	if e.isCall("/") && args[1].IsConstant() {
		if i := slices.Index(args[1].Values, 0); i >= 0 {
			fail(s.errorAt(e.args[1], i, "%s is 0, and line %d divides by it", e.args[1], e.Line))
		}
	}
	return e.function.apply(args)
}

// charge stops work that is no longer wanted, or is out of bounds: each branch of an ifelse lowers anew
// the formulas that it names, so a chain of them can double the work with every link.
func (s *scope) charge(e *expr) {
	s.data.checkContext()
	if s.branchWork == nil {
		return
	}
	const leastCells = 10_000 // what a formula costs, however few its rows
	if *s.branchWork += max(s.size, leastCells); *s.branchWork > MaxCells {
		fail(e.Errorf("the branches of ifelse within ifelse multiply into too many formulas; multiply by the condition instead, as in (x > 0) * a").WithKind(fault.TooLarge))
	}
}

// constant is an expression of data at each position, where it must be finite.
func (s *scope) constant(e *expr) *ir.Expr {
	values := s.data.values(e)
	if !e.byRow {
		s.data.requireFinite(e, nil)
		return values
	}
	if s.owner.group != nil {
		s.data.requireFinite(e, nil)
	}
	rows := s.rows(e, values.Len, func(a, b int) bool { return values.At(a) == values.At(b) })
	if s.data.requireFinite(e, rows); rows == nil {
		return values
	}
	return s.data.paid(values.Gather(rows))
}

func (s *scope) variable(e *expr) *ir.Expr {
	v := e.variable
	switch {
	case v.byRow || v.Role == Computed:
		if s.memo[v] == nil {
			s.memo[v] = v.unlinked(s.lower(v.formula))
		}
		return s.memo[v]
	case v.group == nil || e.args == nil && s.picked == nil:
		return s.whole(v)
	case e.args == nil:
		return s.whole(v).Gather(s.picked)
	}
	codes := s.codes[v.group][indexKey(e.args)]
	if e.byRow {
		if rows := s.rows(e, len(codes), func(a, b int) bool { return codes[a] == codes[b] }); rows != nil {
			codes = pick(codes, rows)
		}
	}
	return s.data.paid(s.whole(v).Gather(codes))
}

// choose is ifelse. Each branch is evaluated only on rows that choose it, since it may be undefined on
// the others: those borrow such a row, and are then multiplied by zero.
func (s *scope) choose(e *expr) *ir.Expr {
	s.data.requirePresent(e.args[0])
	condition, sum := s.lower(e.args[0]), ir.Number(0)
	work := cmp.Or(s.branchWork, new(int))
	for branch, value := range e.args[1:] {
		chosen := ir.Zip(condition, ir.Number(0), func(x, _ float64) float64 { return indicator((x != 0) == (branch == 0)) })
		borrowed := slices.Index(chosen.Values, 1)
		switch {
		case borrowed < 0:
			continue
		case !slices.Contains(chosen.Values, 0):
			return s.lower(value)
		}
		picked := make([]int32, chosen.Len)
		for i := range picked {
			if picked[i] = int32(rowAt(s.picked, borrowed)); chosen.Values[i] == 1 {
				picked[i] = int32(rowAt(s.picked, i))
			}
		}
		inner := s.scope(s.owner, picked)
		inner.branchWork = work
		sum = sum.Add(s.data.paid(chosen).Mul(inner.lower(value)))
	}
	return sum
}

// rows is the row of the data for each position, or nil if they are one and the same. An element stands
// for all its group's rows, among which e must be the same.
func (s *scope) rows(e *expr, rows int, same func(a, b int) bool) []int32 {
	if s.owner.group == nil {
		return s.picked
	}
	key, codes := s.indexFor(e, rows)
	labels := s.Memory.Labels[s.owner.Name]
	first := slices.Repeat([]int32{-1}, len(labels))
	for row, element := range codes {
		if first[element] < 0 {
			first[element] = int32(row)
		} else if !same(int(first[element]), row) {
			fail(s.data.errorInRow(e, row, "%s differs from row %d, which has the same %s (%s); line %d describes a whole group, so needs one value for each",
				e, first[element]+1, key, fault.Quote(labels[element]), s.owner.name.Line))
		}
	}
	if absent := slices.Index(first, -1); absent >= 0 {
		fail(e.Errorf("%s has no value for the group %s, which %s never holds", e, fault.Quote(labels[absent]), key))
	}
	if s.picked != nil {
		return pick(first, s.picked)
	}
	return first
}

// indexFor says which rows belong to which of the owner's elements.
func (s *scope) indexFor(e *expr, rows int) (key string, codes []int32) {
	indexes := s.owner.group.indexes
	if s.owner.subscript != nil {
		indexes = [][]*expr{s.owner.subscript}
	}
	for _, index := range indexes {
		candidate := indexKey(index)
		if isLiteralIndex(index) || len(s.codes[s.owner.group][candidate]) != rows || candidate == key {
			continue
		}
		if key != "" {
			fail(e.Errorf("%s could go with the groups in %s or with those in %s; say which on the left, as in %s[%[2]s]", e, fault.Clip(key), fault.Clip(candidate), fault.Clip(s.owner.Name)))
		}
		key = candidate
	}
	if key == "" {
		fail(e.Errorf("%s has %s, but no column that indexes %s has that many; give it a value in each row of the data", e, count(rows, "row"), fault.Quote(s.owner.Name)))
	}
	return fault.Clip(key), s.codes[s.owner.group][key]
}

// errorAt refuses the value of e at a position.
func (s *scope) errorAt(e *expr, position int, format string, args ...any) *fault.Error {
	position = rowAt(s.picked, position)
	if s.owner.group != nil && e.byRow {
		return e.Errorf("in the group %s, "+format, append([]any{fault.Quote(s.Memory.Labels[s.owner.Name][position])}, args...)...)
	}
	return s.data.errorInRow(e, position, format, args...)
}
