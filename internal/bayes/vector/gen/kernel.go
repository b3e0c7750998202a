package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	lanes      = 4  // numbers in a vector
	numberSize = 8  // bytes
	headerSize = 24 // bytes in a slice header, whose length follows its pointer

	twin = operand.LabelRef("twin")
)

// kernel emits one function. Where the CPU lacks the instructions, or an argument is too short,
// it jumps to its Go twin, which takes over the arguments and does any panicking.
func kernel(name, signature string, body func()) {
	build.TEXT(name, build.NOSPLIT, "func"+signature)
	build.Pragma("noescape")
	build.CMPB(global("accelerated"), operand.U8(0))
	build.JEQ(twin)
	body()
	build.VZEROUPPER()
	build.RET()
	build.Label(string(twin))
	// avo's JMP reaches only labels.
	build.Instruction(&ir.Instruction{Opcode: "JMP", Operands: []operand.Op{global(name + "Go")}, IsTerminal: true})
}

func global(name string) operand.Mem {
	return operand.NewDataAddr(operand.Symbol{Name: "·" + name}, 0)
}

// leading loads the pointer and the length of the slice parameter that sets the length.
func leading(name string) (start, length reg.Register) {
	return build.Load(build.Param(name).Base(), build.GP64()), build.Load(build.Param(name).Len(), build.GP64())
}

// following loads the pointer of a slice parameter that must have at least the given length.
func following(name string, length reg.Register) reg.Register {
	start, actual := leading(name)
	requireLength(actual, length)
	return start
}

func requireLength(actual operand.Op, length reg.Register) {
	build.CMPQ(actual, length)
	build.JLT(twin)
}

var labels int

func newLabel(purpose string) operand.LabelRef {
	labels++
	return operand.LabelRef(fmt.Sprint(purpose, labels))
}

func clone(r reg.Register) reg.Register {
	copied := build.GP64()
	build.MOVQ(r, copied)
	return copied
}

// repeat runs body, and takes step from left, for as long as left is at least step.
func repeat(left reg.Register, step int, body func()) {
	loop, done := newLabel("loop"), newLabel("done")
	build.CMPQ(left, operand.U8(step))
	build.JLT(done)
	build.Label(string(loop))
	body()
	build.SUBQ(operand.U8(step), left)
	build.CMPQ(left, operand.U8(step))
	build.JGE(loop)
	build.Label(string(done))
}

// sweep covers length rows with blocks: of each of the given numbers of vectors in turn, then
// of one vector, then of the one to three rows that remain.
func sweep(length reg.Register, widths []int, body func(block)) {
	row := build.GP64()
	left := clone(length)
	build.XORL(row.As32(), row.As32())
	for _, vectors := range append(widths, 1) {
		repeat(left, vectors*lanes, func() {
			body(block{row, vectors, lanes})
			build.ADDQ(operand.U8(vectors*lanes), row)
		})
	}
	done := newLabel("swept")
	build.TESTQ(left, left)
	build.JEQ(done)
	for filled := 1; filled < lanes-1; filled++ {
		longer := newLabel("longer")
		build.CMPQ(left, operand.U8(filled))
		build.JNE(longer)
		body(block{row, 1, filled})
		build.JMP(done)
		build.Label(string(longer))
	}
	body(block{row, 1, lanes - 1})
	build.Label(string(done))
}

// A block is the rows that are in registers together. A part-filled vector moves as a pair and
// a single, never under a mask or overlapping its neighbour: every kernel then loads just the
// pieces that the one before stored, which the CPU can forward without waiting for the cache.
type block struct {
	row     reg.Register
	vectors int
	filled  int // lanes in use; the rest load as zero
}

func (b block) address(column reg.Register, offset int) operand.Mem {
	return operand.Mem{Base: column, Index: b.row, Scale: numberSize, Disp: offset * numberSize}
}

// of is the block's rows of column. Whole vectors stay in memory until they are used.
func (b block) of(column reg.Register) pack {
	if b.filled == lanes {
		rows := make(pack, b.vectors)
		for i := range rows {
			rows[i] = b.address(column, i*lanes)
		}
		return rows
	}
	rows := build.YMM()
	move := "VMOVUPD"
	if b.filled == 1 {
		move = "VMOVSD"
	}
	// Spelt out because avo does not know that a narrow load sets the whole register.
	first := b.address(column, 0)
	build.Instruction(&ir.Instruction{
		Opcode: move, Operands: []operand.Op{first, rows.AsX()},
		Inputs: []operand.Op{first}, Outputs: []operand.Op{rows},
	})
	if b.filled == 3 {
		third := build.XMM()
		build.VMOVSD(b.address(column, 2), third)
		build.VINSERTF128(operand.U8(1), third, rows, rows)
	}
	return pack{rows}
}

func (b block) store(column reg.Register, rows pack) {
	for i, r := range rows {
		vector := r.(reg.VecVirtual)
		switch b.filled {
		case lanes:
			build.VMOVUPD(vector, b.address(column, i*lanes))
		case 1:
			build.VMOVSD(vector.AsX(), b.address(column, 0))
		default:
			build.VMOVUPD(vector.AsX(), b.address(column, 0))
		}
		if b.filled == 3 {
			build.VMOVSD(upperHalf(vector), b.address(column, 2))
		}
	}
}

func upperHalf(vector reg.VecVirtual) reg.VecVirtual {
	half := build.XMM()
	build.VEXTRACTF128(operand.U8(1), vector, half)
	return half
}
