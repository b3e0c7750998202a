package density

import (
	"slices"

	"bayesd/internal/bayes/ir"
)

// schedule is the order of a program's work. The shared nodes are computed whole. Each loop then
// runs forwards and backwards over a tile of rows at a time, so that its intermediate columns stay
// in the cache however many rows there are. Last, the shared nodes run backwards.
type schedule struct {
	shared []*node
	loops  []loop
}

// loop is the sums of one length, and the nodes that only they need.
type loop struct {
	rows  int
	nodes []*node
	sums  []sum
}

func (p *Program) schedule() schedule {
	needed, shared := make([]bool, len(p.nodes)), make([]bool, len(p.nodes))
	for _, root := range append([]*node{p.total}, p.outputs...) {
		needed[root.id], shared[root.id] = true, true
	}
	for _, s := range p.sums {
		for _, factor := range s.factors() {
			needed[factor.id] = true
		}
	}
	for _, n := range slices.Backward(p.nodes) {
		if !needed[n.id] {
			continue
		}
		byRow := n.isElementwise() || n.op == ir.OpGather
		shared[n.id] = shared[n.id] || n.length == 1 || !byRow
		for _, arg := range n.args {
			needed[arg.id] = true
			shared[arg.id] = shared[arg.id] || shared[n.id] || !n.isElementwise()
		}
	}

	var s schedule
	loopOf := func(rows int) *loop {
		i := slices.IndexFunc(s.loops, func(l loop) bool { return l.rows == rows })
		if i < 0 {
			i = len(s.loops)
			s.loops = append(s.loops, loop{rows: rows})
		}
		return &s.loops[i]
	}
	for _, n := range p.nodes {
		switch {
		case !needed[n.id] || n.isConstant():
		case shared[n.id]:
			s.shared = append(s.shared, n)
		default:
			l := loopOf(n.length)
			l.nodes = append(l.nodes, n)
		}
	}
	for _, sum := range p.sums {
		l := loopOf(sum.atom.length)
		l.sums = append(l.sums, sum)
	}
	return s
}

func (s schedule) all() []*node {
	nodes := slices.Clone(s.shared)
	for _, l := range s.loops {
		nodes = append(nodes, l.nodes...)
	}
	return nodes
}
