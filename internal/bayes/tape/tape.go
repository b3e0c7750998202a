// Package tape takes elementwise expressions of some unknown leaves, such as the state of a recursion, and gives a flat list
// of scalar instructions, which a Machine runs forwards and backwards at one position.
//
// Whatever does not depend on the leaves is hoisted. It becomes an argument of the block that owns the tape, so that package
// density computes it for whole columns.
package tape

import (
	"fmt"

	"bayesd/internal/bayes/ir"
)

// Tape is immutable. Its registers hold the leaves, then the Args, then the result of each instruction.
type Tape struct {
	// Args are the largest subexpressions that do not depend on the leaves.
	Args []*ir.Expr
	// RecordLen is the number of slopes that a forward run records for the reverse run.
	RecordLen int

	leaves       int
	roots        []int32
	instructions []instruction
	calls        []call
}

type opcode uint8

const (
	add        opcode = iota // x + y
	product                  // x·y
	productSum               // x·y + z, which saves a dispatch in the commonest pair
	square                   // x²
	unary                    // unary(x)
	function                 // calls[x]
)

// instruction has registers in x, y and z, and in slope the place of its first slope in a record.
type instruction struct {
	op             opcode
	x, y, z, slope int32
	unary          *ir.Unary
}

type call struct {
	function *ir.Function
	args     []int32
	wanted   []bool
}

type compiler struct {
	*Tape
	varies    map[*ir.Expr]bool // with the leaves
	uses      map[*ir.Expr]int
	registers map[*ir.Expr]int32
}

// Compile makes the tape of the roots. It panics if they depend on a leaf other than elementwise.
func Compile(leaves, roots []*ir.Expr) *Tape {
	c := compiler{&Tape{leaves: len(leaves)}, map[*ir.Expr]bool{}, map[*ir.Expr]int{}, map[*ir.Expr]int32{}}
	for i, leaf := range leaves {
		c.registers[leaf] = int32(i)
		c.varies[leaf] = true
	}
	for _, e := range ir.Subexpressions(roots...) {
		for _, arg := range e.Args {
			c.varies[e] = c.varies[e] || c.varies[arg]
			c.uses[arg]++
		}
	}
	visited := map[*ir.Expr]bool{}
	for _, root := range roots {
		c.uses[root]++
		c.hoist(root, visited)
	}
	for _, root := range roots {
		c.roots = append(c.roots, c.emit(root))
	}
	return c.Tape
}

// hoist gives a register to each largest part of e that does not vary.
func (c *compiler) hoist(e *ir.Expr, visited map[*ir.Expr]bool) {
	if _, placed := c.registers[e]; placed || visited[e] {
		return
	}
	visited[e] = true
	if !c.varies[e] {
		c.registers[e] = int32(c.size())
		c.Args = append(c.Args, e)
		return
	}
	for _, arg := range e.Args {
		c.hoist(arg, visited)
	}
}

// emit returns the register of e, after adding any instructions that it needs.
func (c *compiler) emit(e *ir.Expr) int32 {
	if register, placed := c.registers[e]; placed {
		return register
	}
	in, slopes := c.instructionOf(e)
	in.slope = int32(c.RecordLen)
	c.RecordLen += slopes
	c.registers[e] = int32(c.size())
	c.instructions = append(c.instructions, in)
	return c.registers[e]
}

func (c *compiler) instructionOf(e *ir.Expr) (in instruction, slopes int) {
	switch e.Op {
	case ir.OpAdd:
		for k, term := range e.Args {
			if term.Op == ir.OpMul && c.varies[term] && c.uses[term] == 1 {
				return instruction{op: productSum, x: c.emit(term.Args[0]), y: c.emit(term.Args[1]), z: c.emit(e.Args[1-k])}, 2
			}
		}
		return instruction{op: add, x: c.emit(e.Args[0]), y: c.emit(e.Args[1])}, 0
	case ir.OpMul:
		return instruction{op: product, x: c.emit(e.Args[0]), y: c.emit(e.Args[1])}, 2
	case ir.OpUnary:
		if e.Unary == ir.Square {
			return instruction{op: square, x: c.emit(e.Args[0])}, 1
		}
		return instruction{op: unary, x: c.emit(e.Args[0]), unary: e.Unary}, 1
	case ir.OpCall:
		f := call{function: e.Function}
		for _, arg := range e.Args {
			f.args = append(f.args, c.emit(arg))
			f.wanted = append(f.wanted, !arg.IsConstant())
		}
		c.calls = append(c.calls, f)
		return instruction{op: function, x: int32(len(c.calls) - 1)}, len(f.args)
	default:
		panic(fmt.Sprintf("tape: operation %d of the state is not elementwise", e.Op))
	}
}

// size is the number of registers.
func (t *Tape) size() int { return t.leaves + len(t.Args) + len(t.instructions) }

// Cost is about the arithmetic operations of a forward and a reverse run, with the moves of their operands.
func (t *Tape) Cost() int {
	const perRegister, perFunction = 6, 20
	cost := perRegister * t.size()
	for _, in := range t.instructions {
		if in.op == unary || in.op == function {
			cost += perFunction
		}
	}
	return cost
}

// Bytes is about the memory of a Machine, without its records.
func (t *Tape) Bytes() int { return 16*t.size() + 40*len(t.Args) }
