// Package scan takes assignments to the elements of a state, each of which may read the elements assigned before it, and gives
// the final state as an expression. That makes recursions such as GARCH, adstock and the errors of ARMA.
package scan

import (
	"cmp"
	"slices"

	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/tape"
)

// Piece assigns Value, position by position, to the elements Targets of the state.
type Piece struct {
	Targets []int32
	// Value is as long as Targets, or of length 1. It is elementwise in the state, and in Gathers and Gathers of Gathers of it.
	Value *ir.Expr
	// Rank orders the positions among those of all pieces.
	Rank []int
}

// rule is a compiled Piece.
type rule struct {
	tape     *tape.Tape
	reads    [][]int32 // for each leaf, the element that it reads at each position
	firstArg int       // of the block
}

type assignment struct{ rule, position, target int32 }

// recursion is what the kernels of a block share.
type recursion struct {
	rules       []rule
	assignments []assignment // in order
}

// Of is the state, a placeholder, after all the assignments in increasing rank. An element is 0 until it is assigned.
func Of(state *ir.Expr, pieces []Piece) *ir.Expr {
	var r recursion
	var args []*ir.Expr
	block := &ir.Block{Name: "scan", Len: state.Len, Cost: 2 * state.Len, Bytes: 8 * state.Len}
	slopes := 0
	for p, piece := range pieces {
		leaves, reads := readsOf(state, piece)
		t := tape.Compile(leaves, []*ir.Expr{piece.Value})
		r.rules = append(r.rules, rule{t, reads, len(args)})
		args = append(args, t.Args...)
		for position, target := range piece.Targets {
			r.assignments = append(r.assignments, assignment{int32(p), int32(position), target})
		}
		slopes += len(piece.Targets) * t.RecordLen
		block.Cost += len(piece.Targets) * t.Cost()
		block.Bytes += t.Bytes()
	}
	slices.SortStableFunc(r.assignments, func(a, b assignment) int {
		return cmp.Compare(pieces[a.rule].Rank[a.position], pieces[b.rule].Rank[b.position])
	})
	block.Bytes += 8 * slopes
	block.New = func() ir.Kernel {
		k := &kernel{recursion: r, records: make([]float64, slopes), stateAdjoint: make([]float64, state.Len)}
		for _, rule := range r.rules {
			k.machines = append(k.machines, rule.tape.NewMachine())
		}
		return k
	}
	return block.Of(args...)
}

// readsOf finds where a piece reads the state, and which element each such leaf reads at each position.
func readsOf(state *ir.Expr, piece Piece) (leaves []*ir.Expr, reads [][]int32) {
	visited := map[*ir.Expr]bool{}
	var visit func(e *ir.Expr)
	visit = func(e *ir.Expr) {
		if visited[e] {
			return
		}
		visited[e] = true
		if sourceOf(e) != state {
			for _, arg := range e.Args {
				visit(arg)
			}
			return
		}
		elements := make([]int32, len(piece.Targets))
		for position := range elements {
			elements[position] = elementAt(e, int32(position))
		}
		leaves = append(leaves, e)
		reads = append(reads, elements)
	}
	visit(piece.Value)
	return leaves, reads
}

// sourceOf is e without any Gathers around it.
func sourceOf(e *ir.Expr) *ir.Expr {
	for e.Op == ir.OpGather {
		e = e.Args[0]
	}
	return e
}

// elementAt is the element of its source that e has at a position.
func elementAt(e *ir.Expr, position int32) int32 {
	if e.Len == 1 {
		position = 0
	}
	if e.Op != ir.OpGather {
		return position
	}
	return elementAt(e.Args[0], e.Index[position])
}

// own is the rule's share of a block's arguments, or of their adjoints.
func (r *rule) own(columns [][]float64) [][]float64 { return columns[r.firstArg:][:len(r.tape.Args)] }

type kernel struct {
	recursion
	machines     []*tape.Machine // by rule
	records      []float64       // of the assignments, end to end
	stateAdjoint []float64
}

func (k *kernel) Forward(state []float64, args [][]float64) {
	clear(state)
	for i, m := range k.machines {
		m.Bind(k.rules[i].own(args))
	}
	start := 0
	for _, a := range k.assignments {
		r, m := &k.rules[a.rule], k.machines[a.rule]
		for leaf, elements := range r.reads {
			m.Leaves[leaf] = state[elements[a.position]]
		}
		m.Seek(int(a.position))
		m.Forward(k.records[start:])
		state[a.target] = m.Root(0)
		start += r.tape.RecordLen
	}
}

func (k *kernel) Backward(_, outAdjoint []float64, _, adjoints [][]float64) {
	stateAdjoint := k.stateAdjoint
	copy(stateAdjoint, outAdjoint)
	start := len(k.records)
	for _, a := range slices.Backward(k.assignments) {
		r, m := &k.rules[a.rule], k.machines[a.rule]
		start -= r.tape.RecordLen
		m.Seed(0, stateAdjoint[a.target])
		stateAdjoint[a.target] = 0 // what it held before was overwritten
		m.Reverse(k.records[start:])
		for leaf, elements := range r.reads {
			stateAdjoint[elements[a.position]] += m.TakeLeafAdjoint(leaf)
		}
		m.Flush(int(a.position), adjoints[r.firstArg:])
	}
	for i, m := range k.machines {
		m.Finish(k.rules[i].own(adjoints))
	}
}
