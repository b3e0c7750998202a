package resolve

import (
	"slices"

	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/graph"
)

// A swap of states may do more to a probability than exchange it for another. It takes p to 1 − p, and so logit p to its negative.

// addOwnLaw takes a law of the unknown itself.
func (o *orbits) addOwnLaw(l *graph.Law) bool {
	if lowest, count := writtenStates(l); lowest != o.lowest || count != o.States {
		return false
	}
	switch isScores := l.Form.Convert == nil; {
	case l.Family() == dist.DiscreteUniformFamily:
		return true
	case l.Family() == dist.BinomialFamily:
		return o.addChanceOfOne(l.Args[0])
	case l.Args[0].Kind == graph.Pick && o.isState(l.Args[0].Args[0]):
		return o.addTransitions(l.Args)
	case !isScores && o.States == 2 && isComplement(l.Args[1], l.Args[0]):
		return o.addChanceOfOne(l.Args[0]) && o.addTwin(complementOf(l.Args[1]))
	case !isScores && o.States == 2 && isComplement(l.Args[0], l.Args[1]):
		return o.addChanceOfOne(l.Args[1]) && o.addTwin(complementOf(l.Args[0]))
	case isScores && o.States == 2 && l.Args[0].Literal() == 0:
		return o.addOdd(l.Args[1])
	case isScores && o.States == 2 && l.Args[1].Literal() == 0:
		return o.addOdd(l.Args[0])
	}
	return o.addChances(l.Args)
}

// addChances takes the probabilities of the states, whose parameters are not chosen to number them.
func (o *orbits) addChances(p []*graph.Expr) bool {
	keys := len(o.keys)
	isAlike := o.addOptions(p)
	o.keys, o.spareKeys = o.keys[:keys], append(o.spareKeys, o.keys[keys:]...)
	return isAlike
}

// addChanceOfOne takes the probability of one of two states. In a chain, each state's chance of staying must swap with the other's.
func (o *orbits) addChanceOfOne(p *graph.Expr) bool {
	if e := p.Unaliased(); e.Parameter() != nil && len(e.Args) == 1 && o.isState(e.Args[0]) {
		_, shift := e.Args[0].State()
		keys := len(o.keys)
		isRun := len(e.Variable.Axis.Members) == 1 && areMirrored(e.Variable.Law, e.Variable.Law) && o.addRun(e, o.lowest+shift)
		o.keys, o.Shares = o.keys[:keys], append(o.Shares, e.Variable)
		return isRun
	}
	switch options := o.inEachState(p); {
	case options == nil:
		return false
	case options[0] == options[1]:
		return o.addShare(p)
	case complementOf(options[0]) != nil:
		return o.addChances([]*graph.Expr{complementOf(options[0]), options[1]})
	default:
		leaving := &graph.Expr{Pos: p.Pos, Kind: graph.Call, Function: graph.Operators["-"], Args: []*graph.Expr{number(1, p.Pos), options[0]}}
		return o.addChances([]*graph.Expr{leaving, options[1]})
	}
}

// addTransitions takes the P[z[t-1]] of a chain. Its rows' priors must agree on staying, and on every way of leaving.
func (o *orbits) addTransitions(shares []*graph.Expr) bool {
	rows := shares[0].Args[1:]
	if len(rows) != o.States || !all(rows, func(row *graph.Expr) bool { return row.Variable.IsJoint() }) {
		return false
	}
	var staying, leaving []*graph.Expr
	var set []*graph.Variable
	for from, row := range rows {
		for to, concentration := range row.Variable.Law.Args {
			if from == to {
				staying = append(staying, concentration)
			} else {
				leaving = append(leaving, concentration)
			}
		}
		set = append(set, row.Variable)
	}
	for _, share := range shares {
		o.account(share)
	}
	o.Runs, o.Sets = append(o.Runs, set...), append(o.Sets, set)
	return areAlike(staying) && areAlike(leaving) && o.enrol(set...)
}

// complementOf is the p of 1 − p, and nil for anything else.
func complementOf(e *graph.Expr) *graph.Expr {
	if e = e.Unaliased(); e.Calls("-") && e.Args[0].Literal() == 1 {
		return e.Args[1]
	}
	return nil
}

func isComplement(e, of *graph.Expr) bool {
	return complementOf(e) != nil && complementOf(e).Text() == of.Text()
}

// addTwin accounts for an expression that is written like one that has been taken.
func (o *orbits) addTwin(e *graph.Expr) bool {
	for inner := range graph.Walk(e) {
		o.isAccounted[inner] = true
	}
	return true
}

// addOpposites takes two options of which one is written 1 − q. The other is q itself, or a parameter like 1 − q: a sensitivity
// beside a specificity.
func (o *orbits) addOpposites(first, second *graph.Expr) bool {
	isFirstShort := complementOf(first) != nil
	if isFirstShort {
		first = complementOf(first)
	} else {
		second = complementOf(second)
	}
	if first.Text() == second.Text() {
		return o.addShare(first) && o.addShare(second)
	}
	a, b := first.Variable, second.Variable
	if a == nil || b == nil || a.Role != graph.Parameter || b.Role != graph.Parameter {
		return false
	}
	o.isAccounted[first], o.isAccounted[second] = true, true
	if !areSameIndex(first, second) || !areMirrored(a.Law, b.Law) || !o.enrol(a, b) {
		return false
	}
	o.Sets, o.Shares = append(o.Sets, []*graph.Variable{a, b}), append(o.Shares, a, b)
	elements := []graph.Element{{Variable: a, IsComplement: isFirstShort}, {Variable: b, IsComplement: !isFirstShort}}
	o.keys = append(o.keys, key{at: first.Pos, elements: elements})
	return true
}

// areMirrored reports whether one law is that of 1 − x where the other is that of x.
func areMirrored(a, b *graph.Law) bool {
	if a.Inners != nil || a.Form != b.Form {
		return false
	}
	if a.Family() == dist.BetaFamily && a.Form.Convert == nil {
		return a.Args[0].Text() == b.Args[1].Text() && a.Args[1].Text() == b.Args[0].Text()
	}
	lowerA, upperA := a.LiteralBounds()
	lowerB, upperB := b.LiteralBounds()
	return a.Family() == dist.UniformFamily && lowerA+upperB == 1 && upperA+lowerB == 1
}

// addShare takes the probability of one of two states, which a swap must take from 1.
func (o *orbits) addShare(p *graph.Expr) bool {
	v := p.Variable
	switch {
	case !o.hasTime():
		return false
	case p.Literal() == 0.5:
		return true
	case p.Calls("inv_logit", "logistic", "Phi"):
		return o.addOdd(p.Args[0])
	case v == nil || v.Starts != nil || slices.ContainsFunc(p.Args, isRandom):
		return false
	case v.Role == graph.Derived && v.Link == nil:
		o.isAccounted[p], o.isMember[v] = true, true
		return o.addShare(v.Formula)
	case v.Role == graph.Derived && (v.Link.Name == "logit" || v.Link.Name == "probit"):
		o.isAccounted[p], o.isMember[v] = true, true
		return o.addOdd(v.Formula)
	}
	o.isAccounted[p] = true
	return v.Role == graph.Parameter && areMirrored(v.Law, v.Law) && o.addOnce(&o.Shares, v)
}

// addOdd takes an expression whose sign a swap must change.
func (o *orbits) addOdd(e *graph.Expr) bool {
	v := e.Variable
	switch {
	case !o.hasTime():
		return false
	case e.Literal() == 0:
		return true
	case e.Calls("+", "-", graph.Negation.Name):
		return all(e.Args, o.addOdd)
	case e.Calls("*") && !e.Args[0].IsRandom:
		return o.addOdd(e.Args[1])
	case e.Calls("*", "/") && !e.Args[1].IsRandom:
		return o.addOdd(e.Args[0])
	case v == nil || v.Starts != nil || slices.ContainsFunc(e.Args, isRandom):
		return false
	case v.Role == graph.Derived && v.Link == nil:
		o.isAccounted[e], o.isMember[v] = true, true
		return o.addOdd(v.Formula)
	}
	o.isAccounted[e] = true
	return v.Role == graph.Parameter && o.addOnce(&o.Signs, v) && o.addOddLaw(v.Law)
}

// addOddLaw takes the prior of a parameter whose sign is changed.
func (o *orbits) addOddLaw(l *graph.Law) bool {
	if l.Inners != nil || l.Member != nil || l.Form.Half || !l.Family().IsSymmetric {
		return false
	}
	return all(upTo(len(l.Args)), func(i int) bool { return l.Args[i] == nil || l.Argument(i).Domain != dist.Real || o.addOdd(l.Args[i]) })
}

// addOnce reports whether a parameter is changed in no other way than that of the list.
func (o *orbits) addOnce(list *[]*graph.Variable, v *graph.Variable) bool {
	if slices.Contains(*list, v) {
		return !slices.ContainsFunc(o.Sets, func(set []*graph.Variable) bool { return slices.Contains(set, v) })
	}
	*list = append(*list, v)
	return o.enrol(v)
}

func isRandom(e *graph.Expr) bool { return e.IsRandom }
