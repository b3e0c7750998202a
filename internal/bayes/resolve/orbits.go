package resolve

import (
	"slices"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/syntax"
)

// orbits gathers the parameters that go with some states. Its methods report whether what they were given treats the states alike.
type orbits struct {
	graph.Symmetry
	// unknown is the variable whose states they are, from the lowest. It is nil for a mixture.
	unknown *graph.Variable
	lowest  float64
	// keys are those that could number the states, and isAccounted the references that swap along with them.
	keys        []key
	spareKeys   []key // which serve only if an order names them
	isAccounted map[*graph.Expr]bool
	isMember    map[*graph.Variable]bool
	firstLabels map[*graph.Axis]float64 // of the runs
	steps       int
}

// key has an element for each state, and the texts that name them. Those are nil if no order statement could.
type key struct {
	at       syntax.Pos
	elements []graph.Element
	texts    []syntax.Expr
}

func newOrbits(states int, places []int) *orbits {
	return &orbits{
		Symmetry:    graph.Symmetry{States: states, Places: places},
		isAccounted: map[*graph.Expr]bool{},
		isMember:    map[*graph.Variable]bool{},
		firstLabels: map[*graph.Axis]float64{},
	}
}

// hasTime counts a step. Formulas that share their parts could otherwise take for ever.
func (o *orbits) hasTime() bool {
	const mostSteps = 100_000
	o.steps++
	return o.steps <= mostSteps
}

// isClosed reports whether the laws use what is swapped in no way that has not been accounted for.
func (o *orbits) isClosed(inLaws []*graph.Expr) bool {
	return all(inLaws, func(e *graph.Expr) bool {
		v := e.Variable
		if !o.isMember[v] || o.isAccounted[e] {
			return true
		}
		firstLabel, isRun := o.firstLabels[v.Axis]
		if !isRun || len(e.Args) > 1 {
			return false
		}
		if e.Args == nil {
			return e.Kind == graph.Reference // element by element
		}
		label := e.Args[0].Literal()
		return label >= firstLabel && all(o.Places, func(place int) bool { return label != firstLabel+float64(place) })
	})
}

// addIndexed takes any expression, and acts on those that the unknown indexes.
func (o *orbits) addIndexed(e *graph.Expr) bool {
	switch {
	case o.isAccounted[e] || len(e.Args) == 0:
	case e.Kind == graph.Reference && o.isState(e.Args[len(e.Args)-1]):
		_, shift := e.Args[len(e.Args)-1].State()
		return o.addRun(e, o.lowest+shift)
	case e.Kind == graph.Pick && o.isState(e.Args[0]):
		return len(e.Args) == 1+o.States && o.addOptions(e.Args[1:])
	}
	return true
}

// isState reports whether an index is the unknown, and if so accounts for it.
func (o *orbits) isState(index *graph.Expr) bool {
	if state, _ := index.State(); state != o.unknown {
		return false
	}
	o.account(index)
	return true
}

func (o *orbits) account(e *graph.Expr) {
	graph.Reach(func(inner *graph.Expr) bool {
		o.isAccounted[inner] = true
		return true
	}, e)
}

// addRun takes a reference to a variable with an element for each state.
func (o *orbits) addRun(e *graph.Expr, firstLabel float64) bool {
	axis := e.Variable.Axis
	o.isAccounted[e] = true
	if known, isKnown := o.firstLabels[axis]; isKnown {
		return known == firstLabel
	}
	o.firstLabels[axis] = firstLabel
	for _, v := range axis.Members {
		if o.isMember[v] || v.Role == graph.Unknown {
			return false
		}
		o.isMember[v] = true
		if v.Role != graph.Parameter {
			continue
		}
		o.Runs = append(o.Runs, v)
		k := key{at: e.Pos}
		for _, place := range o.Places {
			k.elements = append(k.elements, graph.Element{Variable: v, Place: place})
			if len(e.Args) == 1 {
				label := &syntax.Number{Value: firstLabel + float64(place)}
				k.texts = append(k.texts, &syntax.Index{Base: syntax.NameOf(v.Name), Indexes: []syntax.Expr{label}})
			}
		}
		if v.IsJoint() && (v.Law.Family() != dist.DirichletFamily || !o.areAlike(v.Law.Args)) {
			return false
		}
		if v.IsJoint() {
			o.spareKeys = append(o.spareKeys, k)
		} else if firstLabel >= 0 {
			o.keys = append(o.keys, k)
		}
	}
	return true
}

// areAlike takes an expression for each state, of which those that are swapped must be written alike.
func (o *orbits) areAlike(list []*graph.Expr) bool {
	return len(list) == o.States && all(o.Places, func(k int) bool { return list[k].Text() == list[o.Places[0]].Text() })
}

func areAlike(list []*graph.Expr) bool {
	return all(list, func(e *graph.Expr) bool { return e.Text() == list[0].Text() })
}

// addOptions takes an expression for each of the states that are swapped.
func (o *orbits) addOptions(options []*graph.Expr) bool {
	first := options[0]
	switch {
	case areAlike(options):
		return true
	case !o.hasTime():
		return false
	case len(options) == 2 && (complementOf(options[0]) == nil) != (complementOf(options[1]) == nil):
		return o.addOpposites(options[0], options[1])
	case !all(options, func(e *graph.Expr) bool { return e.Kind == first.Kind && e.Function == first.Function }):
		return false
	case first.Kind == graph.Call:
		return all(upTo(len(first.Args)), func(i int) bool {
			return o.addOptions(across(options, func(e *graph.Expr) *graph.Expr { return e.Args[i] }))
		})
	}
	return first.Kind == graph.Reference && o.addReferences(options)
}

func across(options []*graph.Expr, part func(*graph.Expr) *graph.Expr) (parts []*graph.Expr) {
	for _, e := range options {
		parts = append(parts, part(e))
	}
	return parts
}

func (o *orbits) addReferences(options []*graph.Expr) bool {
	first, v := options[0], options[0].Variable
	isOwnElement := func(k int) bool {
		e := options[k]
		return e.Variable == v && len(e.Args) == 1 && e.Args[0].Literal() == float64(o.Places[k]+1)
	}
	isOfSameKind := func(e *graph.Expr) bool {
		other := e.Variable
		return other.Role == v.Role && other.Link == v.Link && other.Starts == nil && areSameIndex(e, first)
	}
	switch {
	case all(upTo(len(options)), isOwnElement):
		return all(options, func(e *graph.Expr) bool { return o.addRun(e, 1) }) && isNumberedFromOne(v.Axis, o.Places)
	case !all(options, isOfSameKind):
		return false
	case v.Role == graph.Derived:
		for _, e := range options {
			o.isAccounted[e], o.isMember[e.Variable] = true, true
		}
		return o.addOptions(across(options, func(e *graph.Expr) *graph.Expr { return e.Variable.Formula }))
	}
	return v.Role == graph.Parameter && all(options, func(e *graph.Expr) bool { return e.Variable.Law.Text() == v.Law.Text() }) && o.addSet(options)
}

// areSameIndex reports whether two references pick the same elements, whatever the states are.
func areSameIndex(a, b *graph.Expr) bool {
	return graph.IndexKey(a.Args) == graph.IndexKey(b.Args) && !slices.ContainsFunc(a.Args, isRandom) && areSameGroups(a.Variable.Axis, b.Variable.Axis)
}

// areSameGroups reports whether two axes are indexed alike, and so have the same elements.
func areSameGroups(a, b *graph.Axis) bool {
	if a == nil || b == nil {
		return a == b
	}
	keysOf := func(axis *graph.Axis) (keys []string) {
		for _, index := range axis.Indexes {
			keys = append(keys, graph.IndexKey(index))
		}
		slices.Sort(keys)
		return slices.Compact(keys)
	}
	return a.Labels != nil && slices.Equal(a.Labels, b.Labels) || slices.Equal(keysOf(a), keysOf(b))
}

// isNumberedFromOne reports whether an axis's elements in some places are sure to be labelled 1 more than those.
func isNumberedFromOne(axis *graph.Axis, places []int) bool {
	isUsed := func(place int) bool {
		return slices.ContainsFunc(axis.Indexes, func(index []*graph.Expr) bool { return index[0].Literal() == float64(place+1) })
	}
	isFromOne := func(index []*graph.Expr) bool { return index[0].Literal() >= 1 }
	return all(axis.Indexes, isFromOne) && all(upTo(slices.Max(places)), isUsed)
}

// addSet takes a reference to a parameter for each state.
func (o *orbits) addSet(options []*graph.Expr) bool {
	var set []*graph.Variable
	k := key{at: options[0].Pos}
	for _, e := range options {
		o.isAccounted[e] = true
		set = append(set, e.Variable)
		k.elements = append(k.elements, graph.Element{Variable: e.Variable})
		k.texts = append(k.texts, e.Syntax())
	}
	isTheSet := func(known []*graph.Variable) bool { return slices.Equal(known, set) }
	if slices.ContainsFunc(o.Sets, isTheSet) {
		return !slices.Contains(o.Shares, set[0])
	}
	if !o.enrol(set...) {
		return false
	}
	o.Sets = append(o.Sets, set)
	if options[0].Args != nil && options[0].Args[0].Literal() != 1 {
		k.texts = nil
	}
	o.keys = append(o.keys, k)
	return true
}

// enrol makes members of some variables, and reports whether none was one already.
func (o *orbits) enrol(variables ...*graph.Variable) bool {
	for _, v := range variables {
		if o.isMember[v] {
			return false
		}
		o.isMember[v] = true
	}
	return true
}
