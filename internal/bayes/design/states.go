package design

import (
	"math"
	"slices"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// MaxStates bounds those of one discrete unknown, and the combinations of those that are summed out together.
const MaxStates = 20_000

// States are the whole numbers that a discrete unknown may be.
type States struct {
	Lowest float64
	Count  int
}

// At is the k-th, from 0.
func (s States) At(k int) float64 { return s.Lowest + float64(k) }

// States are those of a discrete unknown, or of an outcome that is summed out where it is missing.
func (d *Design) States(v *graph.Variable) States {
	base := v.Law.Base()
	lowest, highest := 0.0, math.Inf(1)
	switch family := base.Form.Family; {
	case family == dist.SoftmaxFamily:
		lowest, highest = 1, float64(len(base.Args))
	case family == dist.DiscreteUniformFamily:
		lowest, _ = d.rangeOf(base.Args[0])
		_, highest = d.rangeOf(base.Args[1])
	case family == dist.BinomialFamily && len(base.Args) == 1:
		highest = 1
	case family == dist.BinomialFamily:
		_, highest = d.rangeOf(base.Args[0])
	}
	if _, highs := v.Law.Ends(); highs != nil {
		_, bound := d.rangeOf(highs[0])
		highest = min(highest, math.Floor(bound))
	}
	switch count := highest - lowest + 1; {
	case count > MaxStates:
		fail(v.Law.Errorf("%s has %s possible values, and at most %d can be summed over",
			fault.Quote(v.Name), fault.Number(count), MaxStates).WithKind(fault.TooLarge))
	case !(count >= 1):
		fail(v.Law.Errorf("%s can take no value, since its lower bound is above its upper bound", fault.Quote(v.Name)))
	}
	return States{lowest, int(highest-lowest) + 1}
}

// SeenStates are an outcome's in each row, and NaN where it is missing. Its categories, if it has any, count from 1.
func (d *Design) SeenStates(v *graph.Variable) *ir.Expr {
	if d.Categories(v) == nil {
		return d.Data.Values(v.Formula)
	}
	codes := d.Data.labels(v.Formula).Codes
	states := make([]float64, len(codes))
	for row, code := range codes {
		states[row] = float64(code + 1)
		if code < 0 {
			states[row] = math.NaN()
		}
	}
	return d.Data.paid(ir.Column(states))
}

// rangeOf bounds an expression of data, or a discrete unknown.
func (d *Design) rangeOf(e *graph.Expr) (least, greatest float64) {
	if v, shift := e.State(); v != nil && e.IsRandom && e.Kind != graph.Lag {
		states := d.States(v)
		return states.Lowest + shift, states.At(states.Count-1) + shift
	}
	if e.IsRandom {
		fail(e.Errorf("the bounds of a discrete unknown must be data, or another such unknown plus a whole number"))
	}
	values := SortedPresent(d.Data.Values(e).Values)
	if len(values) == 0 {
		d.Data.RequirePresent(e, nil)
		d.Data.RequireFinite(e, nil)
	}
	return values[0], values[len(values)-1]
}

// stateLabels are those of an axis that states index: each state's, for each label of any columns before it in the index.
func (d *Design) stateLabels(axis *graph.Axis) (levels []string) {
	var first []*graph.Expr
	lowest, highest := math.Inf(1), math.Inf(-1)
	for _, index := range axis.Indexes {
		if !graph.IsStateIndex(index) {
			continue
		}
		last := len(index) - 1
		if first == nil {
			first = index
		}
		if graph.IndexKey(index[:last]) != graph.IndexKey(first[:last]) {
			fail(index[0].Errorf("%s must have the same columns before its state wherever it is used", fault.Quote(axis.Owner().Name)))
		}
		v, shift := index[last].State()
		states := d.States(v)
		lowest, highest = min(lowest, states.Lowest+shift), max(highest, states.At(states.Count-1)+shift)
	}
	for _, group := range d.groupsBeforeState(first).Levels {
		spend(d.Data.ctx, int(highest-lowest+1)*(len(group)+32), "its labels")
		for state := lowest; state <= highest; state++ {
			levels = append(levels, StateLabel(group, state))
		}
	}
	if axis.Labels != nil && !slices.Equal(axis.Labels, levels) {
		fail(first[0].Errorf("%s has %s, but is indexed here by the states %s", fault.Quote(axis.Owner().Name),
			fault.Count(len(axis.Labels), "element"), fault.Some(levels, fault.Quote)))
	}
	return levels
}

func (d *Design) groupsBeforeState(index []*graph.Expr) table.Labels {
	if len(index) == 1 {
		return table.Labels{Levels: []string{""}, Codes: []int32{0}}
	}
	return d.Data.IndexLabels(index[:len(index)-1])
}

// StateLabel is that of a state within a group, which may be empty.
func StateLabel(group string, state float64) string {
	return WithinGroup(group, table.NumberLabel(state))
}

// WithinGroup is a label within a group, which may be empty.
func WithinGroup(group, label string) string {
	if group == "" {
		return label
	}
	return group + "," + label
}

// byState is a reference whose index ends in a state.
func (s *Scope) byState(e *graph.Expr) *ir.Expr {
	d, last := s.frame.design, len(e.Args)-1
	unknown, shift := e.Args[last].State()
	if unknown == nil || !d.IsSummedOut(unknown) {
		s.data.RequirePresent(e.Args[last], nil) // an imputed value is no label
	}
	if place := s.categoryOf(e.Args[last]); place >= 0 {
		return s.inState(e, d.Categories(unknown)[place])
	}
	states, state := d.States(unknown), s.Lower(e.Args[last])
	if state.IsConstant() && state.Len == 1 {
		return s.inState(e, table.NumberLabel(state.Values[0]))
	}
	options := make([]*ir.Expr, states.Count)
	for k := range options {
		options[k] = s.inState(e, table.NumberLabel(states.At(k)+shift))
	}
	return ir.Pick(state.Plus(-states.Lowest-shift), options...)
}

// categoryOf is the place among its categories of the state that an outcome of labels is in. It is −1 if e is anything else.
func (s *Scope) categoryOf(e *graph.Expr) int {
	v := e.Variable
	if v == nil || s.frame.design.Categories(v) == nil || s.stateOf(v) == nil {
		return -1
	}
	return int(s.stateOf(v).At(0)) - 1
}

// comparedCategory is nil unless e compares a quoted label with an outcome of labels that is in a given state.
func (s *Scope) comparedCategory(e *graph.Expr) *ir.Expr {
	if !e.IsEquality() {
		return nil
	}
	for k, side := range e.Args {
		if place, quoted := s.categoryOf(side), e.Args[1-k]; place >= 0 && quoted.Kind == graph.Text {
			isEqual := s.frame.design.Categories(side.Variable)[place] == s.data.labels(quoted).Levels[0]
			return ir.Number(graph.Indicator(isEqual == e.Calls("==")))
		}
	}
	return nil
}

func (s *Scope) inState(e *graph.Expr, state string) *ir.Expr {
	d, v := s.frame.design, e.Variable
	if d.elementOf[v.Axis] == nil {
		d.elementOf[v.Axis] = d.Elements(v.Axis)
	}
	groups := d.groupsBeforeState(e.Args)
	codes := s.atPositions(e, groups.Codes, e.Args[:len(e.Args)-1])
	elements := slices.Repeat([]int32{-1}, len(groups.Levels))
	for _, code := range codes {
		if elements[code] >= 0 {
			continue
		}
		label := WithinGroup(groups.Levels[code], state)
		element, exists := d.elementOf[v.Axis][label]
		if !exists {
			fail(e.Errorf("%s has no element %s, since the data never hold that", fault.Quote(v.Name), fault.Quote(label)))
		}
		elements[code] = element
	}
	return s.data.paid(s.frame.Whole(v).Gather(Pick(elements, codes)))
}

// Reading is a discrete unknown as a statement uses it: in its own row, or so many steps earlier.
type Reading struct {
	Variable *graph.Variable
	Lag      int
}

// IsSummedOut reports whether v is a discrete unknown, or an outcome that is one where it is missing.
func (d *Design) IsSummedOut(v *graph.Variable) bool {
	return v.Role == graph.Unknown || slices.Contains(d.Summed, v)
}

// Readings lists, once each, those on which the expressions depend.
func (d *Design) Readings(roots ...*graph.Expr) (found []Reading) {
	isEntered := map[Reading]bool{}
	var enter func(e *graph.Expr, lag int)
	enter = func(e *graph.Expr, lag int) {
		if e.IsStatistic() || !e.IsRandom && len(d.Summed) == 0 {
			return
		}
		for _, arg := range e.Args {
			enter(arg, lag+e.Steps)
		}
		v := e.Variable
		if v != nil && (v.Starts != nil && v.Role == graph.Derived || v.Role == graph.Unknown && v.Axis == nil) {
			lag = 0 // a recursion reads every earlier step, and a lone unknown is the same in all
		}
		if v == nil || isEntered[Reading{v, lag}] {
			return
		}
		isEntered[Reading{v, lag}] = true
		if d.IsSummedOut(v) {
			found = append(found, Reading{v, lag})
			return
		}
		for _, part := range togetherWith(v) {
			enter(part, lag)
		}
	}
	if len(d.Summed) == 0 && !slices.ContainsFunc(d.Model.Variables, d.IsSummedOut) {
		return nil
	}
	for _, root := range roots {
		enter(root, 0)
	}
	return found
}

// togetherWith is the definitions of v and of all that is worked out along with it.
func togetherWith(v *graph.Variable) (all []*graph.Expr) {
	members := []*graph.Variable{v}
	if v.System != nil {
		members = v.System.States
	} else if v.IsRecursion() {
		members = v.Clock.Recursions
	}
	for _, member := range members {
		all = append(all, member.Definition()...)
	}
	return all
}

// ElementsOf is the element of a variable that is summed out, or of one with groups, at each position.
func (s *Scope) ElementsOf(v *graph.Variable) []int32 {
	d := s.frame.design
	switch {
	case v.Role == graph.Outcome && s.axis == nil, v.Axis != nil && v.Axis == s.axis:
		return s.Rows()
	case v.Axis == nil:
		return make([]int32, s.Size)
	}
	index := v.DefiningIndex()
	reference := &graph.Expr{Pos: s.Owner.LawPos, Kind: graph.Reference, Variable: v, Args: index}
	codes := s.atPositions(reference, d.codes[v.Axis][graph.IndexKey(index)], index)
	return slices.Repeat(codes, s.Size/len(codes))
}
