package tape

import (
	"math"

	"bayesd/internal/bayes/ir"
)

// Machine runs a tape, and is for one goroutine.
//
// Going forwards: Bind once, and at each position Seek, set Leaves, run Forward and read each Root.
// Going backwards: at each position Seed the roots, run Reverse, TakeLeafAdjoint of each leaf and Flush; then Finish once.
type Machine struct {
	// Leaves are read by Forward.
	Leaves []float64

	tape             *Tape
	values, adjoints []float64
	columns          []column
	row              []float64 // the arguments of a call
}

// column is an argument that differs between positions.
type column struct {
	arg    int
	values []float64
}

// NewMachine gives the tape its registers.
func (t *Tape) NewMachine() *Machine {
	arity := 0
	for _, f := range t.calls {
		arity = max(arity, len(f.args))
	}
	values := make([]float64, t.size())
	return &Machine{
		Leaves: values[:t.leaves], tape: t, values: values, adjoints: make([]float64, t.size()),
		columns: make([]column, 0, len(t.Args)), row: make([]float64, arity),
	}
}

// Bind takes the values of the tape's Args. Those of length 1 are loaded here, once for all positions.
func (m *Machine) Bind(args [][]float64) {
	m.columns = m.columns[:0]
	for k, arg := range args {
		if len(arg) == 1 {
			m.values[len(m.Leaves)+k] = arg[0]
		} else {
			m.columns = append(m.columns, column{k, arg})
		}
	}
}

// Seek loads the other arguments at a position.
func (m *Machine) Seek(position int) {
	for _, c := range m.columns {
		m.values[len(m.Leaves)+c.arg] = c.values[position]
	}
}

// Root is the value of the i-th root in the last forward run.
func (m *Machine) Root(i int) float64 { return m.values[m.tape.roots[i]] }

// times is ir.Times, which differs from the plain product only where that is NaN.
func times(x, y float64) float64 {
	if p := x * y; !math.IsNaN(p) {
		return p
	}
	return ir.Times(x, y)
}

// Forward computes the roots, and writes RecordLen slopes to record.
func (m *Machine) Forward(record []float64) {
	v, instructions := m.values, m.tape.instructions
	results := v[len(v)-len(instructions):][:len(instructions)]
	for i := range instructions {
		switch in := &instructions[i]; in.op {
		case productSum:
			x, y := v[in.x], v[in.y]
			record[in.slope], record[in.slope+1] = y, x
			results[i] = times(x, y) + v[in.z]
		case product:
			x, y := v[in.x], v[in.y]
			record[in.slope], record[in.slope+1] = y, x
			results[i] = times(x, y)
		case add:
			results[i] = v[in.x] + v[in.y]
		case square:
			x := v[in.x]
			results[i], record[in.slope] = x*x, 2*x
		case unary:
			results[i], record[in.slope] = in.unary.At(v[in.x])
		case function:
			results[i] = m.call(&m.tape.calls[in.x], record[in.slope:])
		}
	}
}

func (m *Machine) call(f *call, slopes []float64) float64 {
	row := m.row[:len(f.args)]
	for k, register := range f.args {
		row[k] = m.values[register]
	}
	return f.function.At(row, slopes[:len(row)], f.wanted)
}

// Seed adds to the adjoint of the i-th root.
func (m *Machine) Seed(i int, adjoint float64) { m.adjoints[m.tape.roots[i]] += adjoint }

// Reverse passes the seeds back to the leaves and the arguments. Of the forward run it needs only the record.
func (m *Machine) Reverse(record []float64) {
	a, instructions := m.adjoints, m.tape.instructions
	results := a[len(a)-len(instructions):][:len(instructions)]
	for i := len(instructions) - 1; i >= 0; i-- {
		adjoint := results[i]
		if adjoint == 0 {
			continue // a masked branch, whose slopes may be junk
		}
		results[i] = 0
		switch in := &instructions[i]; in.op {
		case productSum:
			a[in.z] += adjoint
			fallthrough
		case product:
			a[in.x] += times(adjoint, record[in.slope])
			a[in.y] += times(adjoint, record[in.slope+1])
		case add:
			a[in.x] += adjoint
			a[in.y] += adjoint
		case square, unary:
			a[in.x] += times(adjoint, record[in.slope])
		case function:
			f := &m.tape.calls[in.x]
			for k, register := range f.args {
				if f.wanted[k] {
					a[register] += times(adjoint, record[int(in.slope)+k])
				}
			}
		}
	}
}

// TakeLeafAdjoint returns what has reached the i-th leaf, and clears it.
func (m *Machine) TakeLeafAdjoint(i int) float64 {
	adjoint := m.adjoints[i]
	m.adjoints[i] = 0
	return adjoint
}

// Flush moves what has reached the arguments that are columns into their adjoints, at a position.
func (m *Machine) Flush(position int, adjoints [][]float64) {
	reached := m.adjoints[len(m.Leaves):]
	for _, c := range m.columns {
		if adjoint := adjoints[c.arg]; adjoint != nil {
			adjoint[position] += reached[c.arg]
		}
		reached[c.arg] = 0
	}
}

// Finish moves what has reached the arguments of length 1, from all positions, into their adjoints.
func (m *Machine) Finish(adjoints [][]float64) {
	for k, adjoint := range adjoints {
		if len(adjoint) == 1 {
			adjoint[0] += m.adjoints[len(m.Leaves)+k]
		}
	}
	clear(m.adjoints)
}
