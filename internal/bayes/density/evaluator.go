package density

import (
	"slices"

	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/vector"
)

// tileRows is how many rows a loop takes at a time. A column of a tile is then 4 KiB, so that about a dozen fit a
// level-1 cache. A smaller tile would spend more of its time on calling steps.
const tileRows = 512

// register is where a node keeps its value, and the derivative of the density with respect to it.
// A constant or a setting has no adjoint.
type register struct {
	value, adjoint []float64
	slope          []float64 // the derivatives of a function, by argument and then row
	scratch        []float64 // for a function's kernel
}

// Evaluator runs a program. It holds all the memory that a run needs, and is for one goroutine.
type Evaluator struct {
	// Inputs are read by Run, which sets Gradient.
	Inputs, Gradient []float64

	adjoints []float64
	steps    []func()
	density  float64
	outputs  []register
}

// Run returns the log density at Inputs.
func (e *Evaluator) Run() float64 {
	clear(e.adjoints)
	for _, step := range e.steps {
		step()
	}
	return e.density
}

// Output is the value of the i-th output in the last run.
func (e *Evaluator) Output(i int) []float64 { return e.outputs[i].value }

// NewEvaluator binds the program's operations to fresh memory.
func (p *Program) NewEvaluator() *Evaluator {
	s := p.plan
	e := &Evaluator{Inputs: vector.Unshared(p.inputs)}
	b := binder{registers: make([]register, len(p.nodes)), tiled: make([]bool, len(p.nodes))}
	e.adjoints = b.allocate(s.shared, p.inputs, func(n *node) int { return n.length })
	e.Gradient = e.adjoints[:p.inputs]
	for _, n := range p.nodes {
		switch n.op {
		case ir.OpConstant:
			b.registers[n.id].value = n.values
		case ir.OpInput:
			value, adjoint := e.Inputs[n.offset:][:n.length], e.Gradient[n.offset:][:n.length]
			b.registers[n.id] = register{value: value, adjoint: adjoint}
			if n.isSetting {
				b.registers[n.id].adjoint = nil
			}
		case ir.OpAdd, ir.OpMul, ir.OpUnary, ir.OpCall, ir.OpGather, ir.OpConcat, ir.OpScatter, ir.OpBlock:
			// These are computed, and get their registers from allocate.
		default:
			panic(unknownOp(n.op))
		}
	}

	forward, backward := b.bindAll(s.shared)
	total := b.registers[p.total.id]
	e.steps = forward
	e.steps = append(e.steps, func() {
		e.density = total.value[0]
		for i := range total.adjoint {
			total.adjoint[i] = 1
		}
	})
	for _, l := range s.loops {
		e.steps = append(e.steps, b.bindLoop(l, &e.density)...)
	}
	if len(p.sums) > 0 || !p.total.isConstant() {
		e.steps = append(e.steps, backward...)
	}
	for _, n := range p.outputs {
		e.outputs = append(e.outputs, b.registers[n.id])
	}
	return e
}

// binder turns nodes into steps that hold their slices, so that running them looks nothing up.
type binder struct {
	registers []register
	tiled     []bool // the register holds only the current tile
	// The rows of the current tile. Outside a loop, to is 0.
	from, to int
}

// allocate gives each node a register of rows(n) elements. It returns all their adjoints as one slice, so that one
// call clears them. The slice begins with spare elements for the caller's use.
func (b *binder) allocate(nodes []*node, spare int, rows func(*node) int) (adjoints []float64) {
	size := spare
	for _, n := range nodes {
		if n.op != ir.OpInput {
			size += rows(n)
		}
	}
	values, adjoints := vector.Unshared(size), vector.Unshared(size)
	next := spare
	for _, n := range nodes {
		if n.op == ir.OpInput {
			continue
		}
		end := next + rows(n)
		r := register{value: values[next:end:end], adjoint: adjoints[next:end:end]}
		if n.op == ir.OpUnary || n.op == ir.OpCall {
			r.slope = vector.Unshared(rows(n) * len(n.args))
		}
		r.scratch = vector.Unshared(rows(n) * n.scratchPerRow())
		b.registers[n.id] = r
		next = end
	}
	return adjoints
}

// view is the register of n, cut to the current tile.
func (b *binder) view(n *node) register {
	r := b.registers[n.id]
	if b.to == 0 || n.length == 1 {
		return r
	}
	from, to := b.from, b.to
	if b.tiled[n.id] {
		from, to = 0, to-from
	}
	r.value = r.value[from:to]
	if r.adjoint != nil {
		r.adjoint = r.adjoint[from:to]
	}
	return r
}

func (b *binder) bindAll(nodes []*node) (forward, backward []func()) {
	for _, n := range nodes {
		if n.op != ir.OpInput {
			f, g := b.bind(n)
			forward = append(forward, f)
			backward = append(backward, g)
		}
	}
	slices.Reverse(backward)
	return forward, backward
}

func (b *binder) bindLoop(l loop, density *float64) []func() {
	adjoints := b.allocate(l.nodes, 0, func(*node) int { return min(l.rows, tileRows) })
	for _, n := range l.nodes {
		b.tiled[n.id] = true
	}
	var steps []func()
	for b.from = 0; b.from < l.rows; b.from += tileRows {
		b.to = min(b.from+tileRows, l.rows)
		forward, backward := b.bindAll(l.nodes)
		steps = append(steps, func() { clear(adjoints) })
		steps = append(steps, forward...)
		for _, s := range l.sums {
			steps = append(steps, b.bindSum(s, density))
		}
		steps = append(steps, backward...)
	}
	b.from, b.to = 0, 0
	return steps
}

// EvaluatorBytes is about the memory that an Evaluator takes: its registers, and its steps for every tile.
func (p *Program) EvaluatorBytes() int {
	// A value takes three float64s: itself, its adjoint and its slope. The other two are rough allowances for
	// closures, and for the cache lines that their scratch takes.
	const perValue, perStep, perPart = 3 * 8, 700, 200
	s := p.plan
	bytes := 16 * p.inputs
	for _, n := range s.shared {
		bytes += (perValue+8*n.scratchPerRow())*n.length + perStep + perPart*len(n.parts)
		if n.block != nil {
			bytes += n.block.Bytes
		}
	}
	for _, l := range s.loops {
		tiles := l.rows/tileRows + 1
		for _, n := range l.nodes {
			bytes += (perValue+8*n.scratchPerRow())*min(l.rows, tileRows) + tiles*(perStep+perPart*len(n.parts))
		}
		bytes += tiles * perStep * len(l.sums)
	}
	return bytes
}
