package density

import (
	"math"
	"slices"

	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/vector"
)

// bind returns the steps that compute a node's value, and pass its adjoint on to its arguments.
func (b *binder) bind(n *node) (forward, backward func()) {
	out := b.view(n)
	switch n.op {
	case ir.OpAdd:
		if n.length == 1 {
			return b.bindScalarSum(n, out)
		}
		return b.bindCombination(n, out)
	case ir.OpMul:
		return b.bindMul(n, out)
	case ir.OpUnary:
		return bindUnary(n.unary, out, b.view(n.args[0]))
	case ir.OpCall:
		return b.bindCall(n, out)
	case ir.OpGather:
		return bindGather(n.index[b.from:][:len(out.value)], out, b.registers[n.args[0].id])
	case ir.OpScatter:
		return bindScatter(n.index, out, b.registers[n.args[0].id].orScratch())
	case ir.OpConcat:
		return b.bindConcat(n, out)
	case ir.OpBlock:
		return b.bindBlock(n, out)
	case ir.OpConstant, ir.OpInput:
		panic("density: a constant or an input has no steps")
	default:
		panic(unknownOp(n.op))
	}
}

// multiplier is the k × scalar of a part, with the places of the scalar's value and adjoint.
type multiplier struct {
	k              float64
	value, adjoint *float64
}

func (b *binder) multiplierOf(p part) multiplier {
	if p.scalar == nil {
		return multiplier{p.k, new(1.0), &vector.Unshared(1)[0]}
	}
	r := b.registers[p.scalar.id].orScratch()
	return multiplier{p.k, &r.value[0], &r.adjoint[0]}
}

// orScratch gives a constant an adjoint that nothing reads.
func (r register) orScratch() register {
	if r.adjoint == nil {
		r.adjoint = vector.Unshared(len(r.value))
	}
	return r
}

type multipliers []multiplier

func (f multipliers) sum() float64 {
	sum := 0.0
	for i := range f {
		sum += f[i].k * *f[i].value
	}
	return sum
}

func (f multipliers) propagate(adjoint float64) {
	for i := range f {
		*f[i].adjoint += f[i].k * adjoint
	}
}

func (b *binder) bindScalarSum(n *node, out register) (forward, backward func()) {
	var terms multipliers
	for _, p := range n.parts {
		terms = append(terms, b.multiplierOf(p))
	}
	value, adjoint := &out.value[0], &out.adjoint[0]
	return func() { *value = terms.sum() }, func() { terms.propagate(*adjoint) }
}

// bindCombination computes a linear combination of columns. The parts that are the same in every row add up to its
// base, and each of the others scales one column.
func (b *binder) bindCombination(n *node, out register) (forward, backward func()) {
	type atom struct {
		part    int
		adjoint []float64
	}
	var (
		base, scaled multipliers
		columns      [][]float64
		atoms        []atom
		variableBase bool
	)
	// The parts whose scalars need a derivative come first.
	withScalars := 0
	for _, withScalar := range []bool{true, false} {
		withScalars = len(scaled)
		for _, p := range n.parts {
			column := p.column
			if p.atom != nil {
				column = p.atom
			}
			switch {
			case (p.scalar != nil) != withScalar:
			case column == nil:
				base = append(base, b.multiplierOf(p))
				variableBase = variableBase || withScalar
			default:
				r := b.view(column)
				if r.adjoint != nil {
					atoms = append(atoms, atom{len(scaled), r.adjoint})
				}
				scaled = append(scaled, b.multiplierOf(p))
				columns = append(columns, r.value)
			}
		}
	}
	weights := vector.Unshared(len(scaled))
	dots := vector.Unshared(withScalars)
	return func() {
			for j := range weights {
				weights[j] = scaled[j].k * *scaled[j].value
			}
			vector.Combine(out.value, base.sum(), weights, columns)
		}, func() {
			if variableBase {
				base.propagate(vector.Sum(out.adjoint))
			}
			if len(dots) > 0 {
				vector.Dots(dots, out.adjoint, columns)
			}
			for j, dot := range dots {
				*scaled[j].adjoint += scaled[j].k * dot
			}
			for _, a := range atoms {
				vector.AddScaled(a.adjoint, weights[a.part], out.adjoint)
			}
		}
}

// bindMul sees to it that a zero of a constant column cancels even an infinite factor, as a weight of 0 must.
func (b *binder) bindMul(n *node, out register) (forward, backward func()) {
	multiply, backward := bindProduct(out, b.view(n.args[0]), b.view(n.args[1]))
	constant := slices.IndexFunc(n.args, (*node).isConstant)
	if constant < 0 {
		return multiply, backward
	}
	weights := b.view(n.args[constant]).value
	if !slices.Contains(weights, 0) {
		return multiply, backward
	}
	return func() {
		multiply()
		if !math.IsNaN(vector.Sum(out.value)) {
			return
		}
		for i, weight := range weights {
			if weight == 0 {
				out.value[i] = 0
			}
		}
	}, backward
}

func bindProduct(out, x, y register) (forward, backward func()) {
	if len(out.value) == 1 {
		value, adjoint := &out.value[0], &out.adjoint[0]
		a := &x.value[0]
		da := &x.orScratch().adjoint[0]
		b := &y.value[0]
		db := &y.orScratch().adjoint[0]
		return func() { *value = *a * *b }, func() {
			*da += *adjoint * *b
			*db += *adjoint * *a
		}
	}
	return func() { vector.Mul(out.value, x.value, y.value) }, func() {
		if x.adjoint != nil {
			vector.AddProduct(x.adjoint, out.adjoint, y.value)
		}
		if y.adjoint != nil {
			vector.AddProduct(y.adjoint, out.adjoint, x.value)
		}
	}
}

func bindUnary(u *ir.Unary, out, x register) (forward, backward func()) {
	x = x.orScratch()
	if len(out.value) == 1 {
		value := &out.value[0]
		adjoint := &out.adjoint[0]
		slope := &out.slope[0]
		arg := &x.value[0]
		argAdjoint := &x.adjoint[0]
		return func() { *value, *slope = u.At(*arg) }, func() { *argAdjoint += *adjoint * *slope }
	}
	forward = func() { u.Column(out.value, out.slope, x.value) }
	backward = func() { vector.AddProduct(x.adjoint, out.adjoint, out.slope) }
	return forward, backward
}

func (b *binder) bindCall(n *node, out register) (forward, backward func()) {
	arity := len(n.args)
	rows := len(out.value)
	args := make([]register, arity)
	columns := make([][]float64, arity)
	wanted := make([]bool, arity)
	for k, arg := range n.args {
		args[k] = b.view(arg)
		columns[k], wanted[k] = args[k].value, args[k].adjoint != nil
	}
	backward = func() {
		for k, arg := range args {
			switch slope := out.slope[k*rows:]; {
			case !wanted[k]:
			case len(arg.adjoint) == 1:
				arg.adjoint[0] += vector.Dot(out.adjoint, slope)
			default:
				vector.AddProduct(arg.adjoint, out.adjoint, slope)
			}
		}
	}
	if kernel := n.function.Kernel; kernel != nil {
		return func() { kernel(out.value, out.slope[:arity*rows], out.scratch, columns) }, backward
	}
	row, slopes := vector.Unshared(arity), vector.Unshared(arity)
	return func() {
		for i := range out.value {
			for k, column := range columns {
				row[k] = column[min(i, len(column)-1)]
			}
			out.value[i] = n.function.At(row, slopes, wanted)
			for k, slope := range slopes {
				out.slope[k*rows+i] = slope
			}
		}
	}, backward
}

// bindGather computes source[index]. Where the index has long runs of one element, as in rows sorted by group, the
// backward step sums each run first. Row by row, each addition would have to wait for the last to be stored.
func bindGather(index []int32, out, source register) (forward, backward func()) {
	// The value is a judgement: over shorter runs, a call of vector.Sum for each costs more than it saves.
	const leastMeanRun = 8
	forward = func() { vector.Gather(out.value, source.value, index) }
	if source.adjoint == nil {
		return forward, func() {}
	}
	var ends []int
	for row := range index {
		if row+1 == len(index) || index[row+1] != index[row] {
			ends = append(ends, row+1)
		}
	}
	if len(ends)*leastMeanRun > len(index) {
		return forward, func() { vector.AddScattered(source.adjoint, out.adjoint, index) }
	}
	return forward, func() {
		start := 0
		for _, end := range ends {
			source.adjoint[index[start]] += vector.Sum(out.adjoint[start:end])
			start = end
		}
	}
}

func bindScatter(index []int32, out, x register) (forward, backward func()) {
	forward = func() {
		clear(out.value)
		vector.AddScattered(out.value, x.value, index)
	}
	backward = func() {
		for row, element := range index {
			x.adjoint[row] += out.adjoint[element]
		}
	}
	return forward, backward
}

func (b *binder) bindConcat(n *node, out register) (forward, backward func()) {
	var pieces []register
	for _, arg := range n.args {
		pieces = append(pieces, b.registers[arg.id].orScratch())
	}
	return func() {
			rest := out.value
			for _, piece := range pieces {
				rest = rest[copy(rest, piece.value):]
			}
		}, func() {
			rest := out.adjoint
			for _, piece := range pieces {
				vector.AddScaled(piece.adjoint, 1, rest)
				rest = rest[len(piece.adjoint):]
			}
		}
}

func (b *binder) bindBlock(n *node, out register) (forward, backward func()) {
	args, adjoints := make([][]float64, len(n.args)), make([][]float64, len(n.args))
	for k, arg := range n.args {
		args[k], adjoints[k] = b.registers[arg.id].value, b.registers[arg.id].adjoint
	}
	kernel := n.block.New()
	return func() { kernel.Forward(out.value, args) }, func() { kernel.Backward(out.value, out.adjoint, args, adjoints) }
}

// ones are the weights of a sum that has none.
var ones = func() (column [tileRows]float64) {
	for i := range column {
		column[i] = 1
	}
	return column
}()

// bindSum adds a tile of a sum to the density. Its adjoint is known to be 1, so the same step goes backwards.
func (b *binder) bindSum(s sum, density *float64) func() {
	atom := b.view(s.atom).orScratch()
	f := b.multiplierOf(s)
	weights := ones[:]
	if s.column != nil {
		weights = b.view(s.column).value
	}
	return func() {
		total := vector.Dot(atom.value, weights)
		if math.IsNaN(total) {
			total = sumOfWeighted(atom.value, weights)
		}
		scale := f.k * *f.value
		*density += scale * total
		*f.adjoint += f.k * total
		vector.AddScaled(atom.adjoint, scale, weights)
	}
}

// sumOfWeighted is a dot product without the rows of no weight, which mergeRows can drop only from an elementwise atom.
func sumOfWeighted(values, weights []float64) (total float64) {
	for i, value := range values {
		if weights[i] != 0 {
			total += weights[i] * value
		}
	}
	return total
}
