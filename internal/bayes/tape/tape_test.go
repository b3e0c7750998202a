package tape

import (
	"math"
	"testing"

	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/ir/irtest"
)

func TestEveryInstruction(t *testing.T) {
	x, y, a := ir.Input(0, 1), ir.Input(1, 1), ir.Input(2, 1)
	shared := x.Mul(y)
	root := shared.Add(ir.Sin.Of(shared)).Add(a.Mul(x.Square())).Add(y.Pow(a))
	inputs := []float64{0.7, 1.3, 2.1}
	tape := Compile([]*ir.Expr{x, y}, []*ir.Expr{root})
	m, record, adjoints := tape.NewMachine(), make([]float64, tape.RecordLen), [][]float64{{0}}
	m.Bind([][]float64{inputs[2:]})
	copy(m.Leaves, inputs)
	m.Forward(record)
	if got, want := m.Root(0), irtest.Value(root, 0, inputs); !irtest.Near(got, want, 1e-14) {
		t.Errorf("the value is %v, want %v", got, want)
	}
	m.Seed(0, 1)
	m.Reverse(record)
	got := []float64{m.TakeLeafAdjoint(0), m.TakeLeafAdjoint(1), 0}
	m.Finish(adjoints)
	got[2] = adjoints[0][0]
	for i, want := range irtest.Gradient(root, 0, inputs) {
		if !irtest.Near(got[i], want, 1e-14) {
			t.Errorf("slope %d is %v, want %v", i, got[i], want)
		}
	}
}

func TestHoistsAndShares(t *testing.T) {
	x, hoisted := ir.Placeholder(3), ir.Input(0, 2).Exp().Gather([]int32{0, 1, 0})
	root := x.Mul(hoisted)
	for range 40 {
		root = root.Add(root)
	}
	tape := Compile([]*ir.Expr{x}, []*ir.Expr{root, hoisted})
	if len(tape.Args) != 1 || tape.Args[0] != hoisted || len(tape.instructions) != 41 {
		t.Errorf("%d arguments and %d instructions, want 1 and 41", len(tape.Args), len(tape.instructions))
	}
}

func TestMaskHidesJunk(t *testing.T) {
	x, mask := ir.Placeholder(2), ir.Column([]float64{1, 0})
	tape := Compile([]*ir.Expr{x}, []*ir.Expr{mask.Mul(ir.Sqrt.Of(x)).Add(x)})
	m, record := tape.NewMachine(), make([]float64, tape.RecordLen)
	m.Bind([][]float64{mask.Values})
	m.Seek(1)
	for _, junk := range []float64{-1, math.Inf(1)} {
		m.Leaves[0] = junk
		m.Forward(record)
		m.Seed(0, 1)
		m.Reverse(record)
		if slope := m.TakeLeafAdjoint(0); m.Root(0) != junk || slope != 1 {
			t.Errorf("at %v: value %v and slope %v", junk, m.Root(0), slope)
		}
	}
}

func BenchmarkPredatorAndPrey(b *testing.B) {
	x, y := ir.Placeholder(1), ir.Placeholder(1)
	tape := Compile([]*ir.Expr{x, y}, []*ir.Expr{x.Mul(y.Scale(-2).Plus(1)), y.Mul(x.Scale(3).Plus(-4))})
	m, record := tape.NewMachine(), make([]float64, tape.RecordLen)
	m.Bind([][]float64{{-2}, {1}, {3}, {-4}})
	copy(m.Leaves, []float64{1, 2})
	for b.Loop() {
		m.Forward(record)
		m.Seed(0, 1)
		m.Seed(1, 1)
		m.Reverse(record)
	}
}
