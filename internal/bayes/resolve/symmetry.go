package resolve

import (
	"cmp"
	"slices"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/syntax"
)

// States are exchangeable if swapping them, along with the parameters that they choose, leaves the density as it was. That holds if
// their own probabilities are treated alike, if what they choose among differs only in parameters that have like priors, and if no
// law uses those parameters in any other way.

// findSymmetries looks at each discrete unknown, and at each mixture.
func (r *resolver) findSymmetries() {
	var inputs []*graph.Expr
	for _, v := range r.model.Variables {
		inputs = append(inputs, v.Inputs()...)
	}
	var inLaws []*graph.Expr
	graph.Reach(func(e *graph.Expr) bool {
		inLaws = append(inLaws, e)
		return e.IsRandom
	}, inputs...)

	for _, v := range r.model.Variables {
		if v.Role == graph.Unknown {
			o := newOrbits()
			r.addSymmetry(o, o.ofUnknown(v, inLaws), inLaws)
		}
		if v.Role != graph.Outcome {
			continue
		}
		if mixture := v.Law.Within(dist.MixtureForm); mixture != nil {
			o := newOrbits()
			r.addSymmetry(o, o.ofMixture(mixture), inLaws)
		}
	}
}

// orbits gathers the parameters that go with the states. Its methods report whether what they were given treats the states alike.
type orbits struct {
	graph.Symmetry
	states int
	// keys are those that could number the states, and isAccounted the references that swap along with them.
	keys        []key
	isAccounted map[*graph.Expr]bool
	isMember    map[*graph.Variable]bool
	steps       int
}

// key has an element for each state, and the texts that name them. Those are nil if only the data could say.
type key struct {
	at       syntax.Pos
	elements []graph.Element
	texts    []syntax.Expr
}

func newOrbits() *orbits {
	return &orbits{isAccounted: map[*graph.Expr]bool{}, isMember: map[*graph.Variable]bool{}}
}

func (o *orbits) ofMixture(mixture *graph.Law) bool {
	o.states = len(mixture.Inners)
	first := mixture.Inners[0].Tree()
	for _, component := range mixture.Inners {
		isAlike := func(a, b *graph.Law) bool { return a.Form == b.Form }
		if !slices.EqualFunc(component.Tree(), first, isAlike) || len(component.Expressions()) != len(mixture.Inners[0].Expressions()) {
			return false
		}
	}
	for i := range mixture.Inners[0].Expressions() {
		var options []*graph.Expr
		for _, component := range mixture.Inners {
			options = append(options, component.Expressions()[i])
		}
		if !o.addOptions(options) {
			return false
		}
	}
	return o.addProbabilities(mixture.Args)
}

func (o *orbits) ofUnknown(z *graph.Variable, inLaws []*graph.Expr) bool {
	o.isMember[z] = true
	o.states = 2
	lowest := 0.0
	if z.Law.Family() == dist.SoftmaxFamily {
		o.states, lowest = len(z.Law.Args), 1
	}
	for _, l := range z.Laws() {
		isBernoulli := l.Family() == dist.BinomialFamily && len(l.Args) == 1
		switch {
		case l.Inners != nil:
			return false
		case isBernoulli && (l.Args[0].Literal() == 0.5 || o.addShare(l.Args[0])):
		case l.Family() == dist.SoftmaxFamily && (o.addTransitions(z, l.Args) || o.addProbabilities(l.Args)):
		default:
			return false
		}
	}
	isAlike := true
	for _, e := range inLaws {
		switch {
		case o.isAccounted[e] || len(e.Args) == 0:
		case e.Kind == graph.Reference && o.isState(e.Args[len(e.Args)-1], z):
			_, shift := e.Args[len(e.Args)-1].State()
			o.addRun(e, lowest+shift)
		case e.Kind == graph.Pick && o.isState(e.Args[0], z):
			isAlike = isAlike && len(e.Args) == 1+o.states && o.addOptions(e.Args[1:])
		case e.IsChoice() && lowest == 0 && e.Args[0].Variable == z:
			o.isAccounted[e.Args[0]] = true
			isAlike = isAlike && o.addOptions([]*graph.Expr{e.Args[2], e.Args[1]})
		}
	}
	return isAlike
}

// isState reports whether an index is z, and if so accounts for it.
func (o *orbits) isState(index *graph.Expr, z *graph.Variable) bool {
	if state, _ := index.State(); state != z {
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

// addRun takes a reference to a variable with an element for each state, whose labels count from the lowest.
func (o *orbits) addRun(e *graph.Expr, lowest float64) {
	o.isAccounted[e] = true
	for _, v := range e.Variable.Axis.Members {
		if v.Role != graph.Parameter || o.isMember[v] {
			o.isMember[v] = true
			continue
		}
		o.isMember[v] = true
		o.Runs = append(o.Runs, v)
		k := key{at: e.Pos}
		for state := range o.states {
			k.elements = append(k.elements, graph.Element{Variable: v, Place: state})
			if len(e.Args) == 1 {
				label := &syntax.Number{Value: lowest + float64(state)}
				k.texts = append(k.texts, &syntax.Index{Base: syntax.NameOf(v.Name), Indexes: []syntax.Expr{label}})
			}
		}
		if v.Law.Family() != dist.DirichletFamily && lowest >= 0 {
			o.keys = append(o.keys, k)
		}
	}
}

// addOptions takes an expression for each state.
func (o *orbits) addOptions(options []*graph.Expr) bool {
	const mostSteps = 10_000 // formulas that share their parts could otherwise take for ever
	first := options[0]
	all := func(holds func(k int, e *graph.Expr) bool) bool {
		for k, e := range options {
			if !holds(k, e) {
				return false
			}
		}
		return true
	}
	across := func(part func(*graph.Expr) *graph.Expr) (parts []*graph.Expr) {
		for _, e := range options {
			parts = append(parts, part(e))
		}
		return parts
	}
	o.steps++
	switch v := first.Variable; {
	case all(func(_ int, e *graph.Expr) bool { return e.Text() == first.Text() }):
		return true
	case o.steps > mostSteps || !all(func(_ int, e *graph.Expr) bool { return e.Kind == first.Kind && e.Function == first.Function }):
		return false
	case first.Kind == graph.Call:
		for i := range first.Args {
			if !o.addOptions(across(func(e *graph.Expr) *graph.Expr { return e.Args[i] })) {
				return false
			}
		}
		return true
	case first.Kind != graph.Reference || !all(func(_ int, e *graph.Expr) bool { return e.Variable.Role == v.Role }):
		return false
	case all(func(k int, e *graph.Expr) bool {
		return e.Variable == v && len(e.Args) == 1 && e.Args[0].Literal() == float64(k+1)
	}):
		for _, e := range options {
			o.addRun(e, 1)
		}
		return !slices.ContainsFunc(v.Axis.Indexes, func(index []*graph.Expr) bool { return !(index[0].Literal() >= 1) })
	case !all(func(_ int, e *graph.Expr) bool {
		return graph.IndexKey(e.Args) == graph.IndexKey(first.Args) && e.Variable.Starts == nil
	}):
		return false
	case v.Role == graph.Derived && all(func(_ int, e *graph.Expr) bool { return e.Variable.Link == v.Link }):
		for _, e := range options {
			o.isAccounted[e], o.isMember[e.Variable] = true, true
		}
		return o.addOptions(across(func(e *graph.Expr) *graph.Expr { return e.Variable.Formula }))
	case v.Role == graph.Parameter && all(func(_ int, e *graph.Expr) bool { return e.Variable.Law.Text() == v.Law.Text() }):
		return o.addSet(options, true)
	}
	return false
}

// addSet takes a reference to a parameter for each state.
func (o *orbits) addSet(options []*graph.Expr, mayBeKey bool) bool {
	var set []*graph.Variable
	k := key{at: options[0].Pos}
	for _, e := range options {
		o.isAccounted[e] = true
		set = append(set, e.Variable)
		k.elements = append(k.elements, graph.Element{Variable: e.Variable})
		k.texts = append(k.texts, e.Syntax())
	}
	if slices.ContainsFunc(o.Sets, func(known []*graph.Variable) bool { return slices.Equal(known, set) }) {
		return true
	}
	for i, v := range set {
		if o.isMember[v] || slices.Contains(set[:i], v) {
			return false
		}
		o.isMember[v] = true
	}
	o.Sets = append(o.Sets, set)
	if options[0].Args != nil && options[0].Args[0].Literal() != 1 {
		k.texts = nil
	}
	if mayBeKey {
		o.keys = append(o.keys, k)
	}
	return true
}

// addProbabilities takes those of the states: equal numbers, shares with a symmetric Dirichlet prior, or p and 1 − p.
func (o *orbits) addProbabilities(p []*graph.Expr) bool {
	if v := p[0].Variable; v != nil && v.Role == graph.Parameter && v.Law.Family() == dist.DirichletFamily {
		return areAlike(v.Law.Args) && len(v.Law.Args) == len(p) && o.addOptions(p)
	}
	for k := range p {
		if other := p[1-min(k, 1)]; len(p) == 2 && p[k].Calls("-") && p[k].Args[0].Literal() == 1 && p[k].Args[1].Text() == other.Text() {
			o.isAccounted[p[k].Args[1]] = true
			return o.addShare(other)
		}
	}
	return areAlike(p)
}

func areAlike(list []*graph.Expr) bool {
	return !slices.ContainsFunc(list, func(e *graph.Expr) bool { return e.Text() != list[0].Text() })
}

// addShare takes the probability of one of two states.
func (o *orbits) addShare(p *graph.Expr) bool {
	v := p.Variable
	if v == nil || v.Role != graph.Parameter || v.Axis != nil || v.Law.Inners != nil {
		return false
	}
	lower, upper := v.Law.LiteralBounds()
	isBeta := v.Law.Family() == dist.BetaFamily && v.Law.Form.Convert == nil && areAlike(v.Law.Args)
	if !isBeta && (v.Law.Family() != dist.UniformFamily || lower+upper != 1) {
		return false
	}
	if !o.isMember[v] {
		o.Shares = append(o.Shares, v)
	}
	o.isAccounted[p], o.isMember[v] = true, true
	return true
}

// addTransitions takes the P[z[t-1]] of a chain. Its rows' priors must agree on staying, and on every way of leaving.
func (o *orbits) addTransitions(z *graph.Variable, shares []*graph.Expr) bool {
	first := shares[0]
	if first.Kind != graph.Pick || len(first.Args) != 1+o.states || !o.isState(first.Args[0], z) {
		return false
	}
	var staying, leaving []*graph.Expr
	for from, row := range first.Args[1:] {
		for to, concentration := range row.Variable.Law.Args {
			if from == to {
				staying = append(staying, concentration)
			} else {
				leaving = append(leaving, concentration)
			}
		}
		o.Runs = append(o.Runs, row.Variable)
	}
	for _, share := range shares {
		o.account(share)
	}
	return areAlike(staying) && areAlike(leaving) && o.addSet(first.Args[1:], false)
}

// addSymmetry numbers the states by the order that the model gives them, or else by the first parameter that they choose.
func (r *resolver) addSymmetry(o *orbits, isAlike bool, inLaws []*graph.Expr) {
	isStray := func(e *graph.Expr) bool {
		isElementwise := e.Variable != nil && e.Variable.Axis != nil && e.Args == nil && e.Variable.Role != graph.Unknown
		return o.isMember[e.Variable] && !o.isAccounted[e] && !isElementwise
	}
	if !isAlike || len(o.keys) == 0 || slices.ContainsFunc(inLaws, isStray) {
		return
	}
	m := r.model
	chosen := slices.MinFunc(o.keys, func(a, b key) int {
		return cmp.Or(cmp.Compare(len(b.texts), len(a.texts)), cmp.Compare(a.at.Line, b.at.Line), cmp.Compare(a.at.Column, b.at.Column))
	})
	involves := func(order []*graph.Expr) bool {
		return slices.ContainsFunc(order, func(e *graph.Expr) bool { return o.isMember[e.Variable] })
	}
	switch i := slices.IndexFunc(m.Orders, involves); {
	case i < 0 && chosen.texts != nil:
		m.OrderStatements = append(m.OrderStatements, chosen.texts)
	case i >= 0:
		isIt := func(k key) bool {
			return slices.EqualFunc(k.texts, m.Orders[i], func(text syntax.Expr, e *graph.Expr) bool { return syntax.Print(text) == e.Text() })
		}
		k := slices.IndexFunc(o.keys, isIt)
		if k < 0 || slices.ContainsFunc(m.Orders[i+1:], involves) {
			return
		}
		chosen = o.keys[k]
		m.Orders = slices.Delete(m.Orders, i, i+1)
	}
	o.Key = chosen.elements
	m.Symmetries = append(m.Symmetries, &o.Symmetry)
}
