package model

// guessOutcomes says, where there are no data to, which names left of ~ are observed.
func (r *resolver) guessOutcomes() {
	hasColumn := finder(func(e *expr) bool { return e.kind == kindColumn })
	hasVariable := finder(func(e *expr) bool { return e.kind == kindVariable && e.variable.law != nil })
	summarised := r.summarised()
	for _, v := range r.With(Parameter) {
		if summarised[v] && v.group == nil {
			v.Role, v.formula = Outcome, r.column(v.Name, v.name.Pos)
			continue
		}
		if v.indexText != nil || !hasVariable(v.law.args...) {
			continue
		}
		regression := v.group == nil && hasColumn(v.law.args[0]) && hasVariable(v.law.args[0])
		if regression || !r.mentioned[v.Name] || v.law.form.Family.Discrete {
			v.Role, v.formula = Outcome, r.column(v.Name, v.name.Pos)
		}
	}
}

// summarised holds the x of each standardize(x) and the like, which only a column can be.
func (r *resolver) summarised() map[*Variable]bool {
	found := map[*Variable]bool{}
	for _, v := range r.Variables {
		for e := range walk(v.expressions()...) {
			if e.kind == kindCall && statisticsUsed[e.function.name] != nil && e.args[0].kind == kindVariable {
				found[e.args[0].variable] = true
			}
		}
	}
	return found
}

// finder returns a search of expressions, and of the formulas that they name, which enters each
// formula once over all its calls.
func finder(matches func(*expr) bool) func(...*expr) bool {
	found := map[*Variable]bool{}
	var search func(...*expr) bool
	search = func(roots ...*expr) bool {
		for e := range walk(roots...) {
			if _, entered := found[e.variable]; e.kind == kindVariable && !entered {
				found[e.variable] = false // a cycle is refused later
				found[e.variable] = search(e.variable.formula)
			}
			if matches(e) || found[e.variable] {
				return true
			}
		}
		return false
	}
	return search
}
