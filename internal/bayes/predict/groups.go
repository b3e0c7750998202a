package predict

import (
	"cmp"
	"slices"
	"strconv"

	"bayesd/internal/bayes/bailout"
	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/budget"
	"bayesd/internal/fault"
)

// element is the one that a reference names, in this row.
func (r row) element(e *graph.Expr) *ir.Expr {
	switch {
	case e.Args == nil:
	case r.isByState(e.Args):
		return r.byState(e)
	default:
		r.label, r.labelledBy = r.labelOf(e, e.Args), e.Args
	}
	return r.labelled(e)
}

// labelled is the element of a reference's variable that has the row's label.
func (r row) labelled(e *graph.Expr) *ir.Expr {
	v, key := e.Variable, element{e.Variable, r.label}
	if r.known[key] != nil {
		return r.known[key]
	}
	if r.label == "" { // the reference of a contrast
		return ir.Number(0)
	}
	seen, isSeen := r.rows.elementOf[v.Axis][r.label]
	if fitted := r.fittedDraws(v, int(seen)); isSeen && fitted != nil && r.holdsAsFitted(v, int(seen)) {
		return ir.Draws(fitted)
	}
	switch {
	case !isSeen && v.Axis.IsFixed():
		fail(r.unseenLabel(e))
	case v.Role == graph.Derived:
		r.known[key] = v.Link.Undo(r.value(v.Formula))
	case v.IsChain() && !isSeen && r.isFittedStep(v.Clock):
		fail(r.respeltStep(v))
	case v.IsChain():
		r.known[key] = r.nextInChain(v)
	case v.IsSmooth():
		r.known[key] = r.atNewPoint(v)
	case r.isMeasured(v):
		r.known[key] = r.measured(v)
	case v.HasPopulation():
		name := design.ElementName(v, r.label)
		r.known[key] = r.draw(v.Law, r.stream(name, 0))
		if !isSeen && !v.IsPerRow() && !v.IsOfSteps {
			r.noteNewLabel(name)
		}
	default:
		fail(r.unseenLabel(e))
	}
	return r.known[key]
}

// fittedDraws are those of the element with the row's label, or nil if the fit keeps none.
func (r row) fittedDraws(v *graph.Variable, element int) []float64 {
	if r.rows.layout.IsReported(v) {
		return r.draws[r.rows.layout.First(v)+element]
	}
	return r.carry[design.ElementName(v, r.label)]
}

// holdsAsFitted reports whether the draws of a group that the fit has seen answer for this row. Those of a formula do not if the row
// has other predictors for it. Those of a parameter do not if the row measures it anew.
func (r row) holdsAsFitted(v *graph.Variable, element int) bool {
	if r.rows.fitted != nil && len(r.rows.isChanged) == 0 || !r.isDefinedHere(v) {
		return true
	}
	r.rows.mutex.Lock()
	defer r.rows.mutex.Unlock()
	if r.rows.measurements[v] != nil && r.rows.areRows(v) && r.rows.fitted == nil {
		return false
	}
	for _, e := range r.rows.givenPredictors(v) {
		digests := r.rows.layout.Learned.Groups[v.Name].Digests[e.Text()]
		isChanged := r.rows.dependsOnChange(e)
		switch {
		case !isChanged && (r.rows.fitted != nil || v.IsChain()):
		case !r.rows.data.IsPresent(e, r.index), digests != nil && digests[element] == r.rows.data.Digest(e, r.index):
		case v.Role == graph.Derived && (digests != nil || r.rows.needOf(v.Formula).absent == ""):
			return false
		case digests == nil && !isChanged:
			r.rows.data.Warn("fitted_effect", "the fit is too old to know what %s was in each group, so %s keeps its fitted value; "+
				"fit again if that may have changed", e, fault.Clip(v.Name))
		default:
			fail(r.rows.data.ErrorInRow(e, r.index, "%s is not what it was for the group %s when %s was fitted, so that effect does not apply; "+
				"give the row a new label for a new group like it, or leave the column out. To ask what a change would do to this group, "+
				"make the effect a formula, as in a[g] = m + b * x + tau * z[g]", e, fault.Quote(r.label), fault.Clip(v.Name)))
		}
	}
	return true
}

// isDefinedHere reports whether the row's columns describe the element at hand, as they do a[home] and not a[away].
func (r row) isDefinedHere(v *graph.Variable) bool {
	if r.labelledBy == nil { // a question goes through the elements, with no row
		return false
	}
	r.rows.mutex.Lock()
	defer r.rows.mutex.Unlock()
	key := definedBy{v, r.labelledBy[0]}
	isDefined, isKnown := r.rows.isDefinedBy[key]
	if !isKnown {
		isDefined = graph.IndexKey(r.labelledBy) == graph.IndexKey(v.DefiningIndex())
		r.rows.isDefinedBy[key] = isDefined
	}
	return isDefined
}

// definedBy is a variable, and the first part of some index that stands for it.
type definedBy struct {
	variable *graph.Variable
	index    *graph.Expr
}

// givenPredictors are those of a variable with groups that the data give.
func (r *Rows) givenPredictors(v *graph.Variable) []*graph.Expr {
	if _, isKnown := r.predictors[v]; !isKnown {
		r.predictors[v] = slices.DeleteFunc(design.GroupPredictors(v), func(e *graph.Expr) bool {
			n := r.needOf(e)
			return n.absent != "" || n.usesPredicted
		})
	}
	return r.predictors[v]
}

func (r row) unseenLabel(e *graph.Expr) error {
	at, labels := e, r.rows.layout.Labels(e.Variable)
	if len(e.Args) == 1 {
		at = e.Args[0]
	}
	if at.Calls(graph.Contrast) {
		labels = append([]string{cmp.Or(at.Args[1].Name, at.Args[1].Text())}, labels...)
	}
	if at.FixesLabels() {
		at = at.Args[0]
	}
	if e.Variable.Axis.IsFixed() && len(e.Args) > 1 {
		return r.rows.data.ErrorInRow(at, r.index, "no fitted row has the labels %s together, so %s has no effect for them; "+
			"leave the interaction out, or pool it, as in (1 | a:b)", fault.Quote(r.label), fault.Clip(e.Variable.Name))
	}
	if e.Variable.Axis.IsFixed() {
		return r.rows.data.ErrorInRow(at, r.index, "the fit has not seen the label %s, only %s, and a fixed term has no effect for a new one%s",
			fault.Quote(r.label), fault.Some(labels, fault.Quote), fault.Suggest(r.label, labels))
	}
	return r.rows.data.ErrorInRow(at, r.index,
		"the fit has not seen the label %s, only %s, and %s has no multilevel prior to draw a new group from%s",
		fault.Quote(r.label), fault.Some(labels, fault.Quote), fault.Clip(e.Variable.Name), fault.Suggest(r.label, labels))
}

func (r row) noteNewLabel(name string) {
	const bytesPerEntry = 100
	r.rows.mutex.Lock()
	defer r.rows.mutex.Unlock()
	if !r.rows.newLabels[name] {
		bailout.Check(budget.Spend(r.rows.data.Context(), bytesPerEntry+len(name), "its new labels"))
		r.rows.newLabels[name] = true
	}
}

// labelOf is that of a reference's index, or of its first parts, in this row. A new row's own number is a label that the fit has
// not seen.
func (r row) labelOf(e *graph.Expr, index []*graph.Expr) string {
	if index[0].Kind == graph.Row && r.rows.fitted == nil {
		return "new row " + strconv.Itoa(r.index+1)
	}
	if index[0].Kind == graph.Row {
		return strconv.Itoa(r.index + 1)
	}
	r.rows.mutex.Lock()
	defer r.rows.mutex.Unlock()
	labels, isKnown := r.rows.indexes[e]
	if !isKnown {
		for _, part := range index {
			r.requireColumns(part)
		}
		labels = r.rows.data.IndexLabels(index)
		r.rows.indexes[e] = labels
	}
	for _, part := range index {
		r.rows.data.RequirePresent(part, r.alone())
	}
	return design.LabelAt(labels, r.index)
}
