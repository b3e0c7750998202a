package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

// A pack is one quantity for each vector of a block, in registers or memory, or a single one
// that they share. An operation is emitted for all the vectors before the next begins, which
// interleaves their chains of dependence.
type pack []operand.Op

func (p pack) at(i int) operand.Op { return p[i%len(p)] }

var constants = map[uint64]pack{}

// bits is a constant with the given pattern in every lane.
func bits(pattern uint64) pack {
	if constants[pattern] == nil {
		address := build.GLOBL(fmt.Sprintf("x%016x", pattern), build.RODATA|build.NOPTR)
		for lane := range lanes {
			build.DATA(lane*numberSize, operand.U64(pattern))
		}
		constants[pattern] = pack{address}
	}
	return constants[pattern]
}

func number(x float64) pack { return bits(math.Float64bits(x)) }

// each emits an instruction for every vector, into new registers. Operands are in Go's order.
func each(vectors int, instruction func(...operand.Op), operands ...pack) pack {
	result := make(pack, vectors)
	for i := range result {
		var ops []operand.Op
		for _, p := range operands {
			ops = append(ops, p.at(i))
		}
		result[i] = build.YMM()
		instruction(append(ops, result[i])...)
	}
	return result
}

// copies is p in new registers, which may be overwritten.
func (p pack) copies(vectors int) pack { return each(vectors, build.VMOVUPD, p) }

func (p pack) loaded() pack {
	if operand.IsMem(p[0]) {
		return p.copies(len(p))
	}
	return p
}

func binary(instruction func(...operand.Op)) func(a, b pack) pack {
	return func(a, b pack) pack { return each(max(len(a), len(b)), instruction, b, a.loaded()) }
}

// comparison sets every bit of the lanes in which a predicate of VCMPPD holds.
func comparison(predicate operand.U8) func(a, b pack) pack {
	return binary(func(ops ...operand.Op) { build.VCMPPD(predicate, ops[0], ops[1], ops[2]) })
}

var (
	add = binary(build.VADDPD)
	sub = binary(build.VSUBPD)
	mul = binary(build.VMULPD)
	div = binary(build.VDIVPD)
	// Both give their second argument if either is NaN.
	greatest = binary(build.VMAXPD)
	least    = binary(build.VMINPD)

	and     = binary(build.VANDPD)
	or      = binary(build.VORPD)
	xor     = binary(build.VXORPD)
	addBits = binary(build.VPADDQ)
	subBits = binary(build.VPSUBQ)

	equal     = comparison(0x00)
	less      = comparison(0x11)
	lessOrNaN = comparison(0x19)
)

func sqrt(x pack) pack                     { return each(len(x), build.VSQRTPD, x) }
func shiftLeft(x pack, n operand.U8) pack  { return each(len(x), build.VPSLLQ, pack{n}, x) }
func shiftRight(x pack, n operand.U8) pack { return each(len(x), build.VPSRLQ, pack{n}, x) }

func zeros(vectors int) pack {
	return each(vectors, func(ops ...operand.Op) { build.VXORPD(ops[0], ops[0], ops[0]) })
}

// choose is yes in the lanes where the sign bit of condition is set, and no in the others.
func choose(condition, yes, no pack) pack {
	blend := func(ops ...operand.Op) { build.VBLENDVPD(ops[0], ops[1], ops[2], ops[3]) }
	return each(len(condition), blend, condition.loaded(), yes, no.loaded())
}

// fused emits a fused multiply-add that overwrites p. Only b may be in memory.
func (p pack) fused(instruction func(...operand.Op), a, b pack) pack {
	for i := range p {
		instruction(b.at(i), a.at(i), p[i])
	}
	return p
}

// addProduct overwrites p with p + a·b, subProduct with p − a·b, and mulAdd with p·a + b.
func (p pack) addProduct(a, b pack) pack { return p.fused(build.VFMADD231PD, a.loaded(), b) }
func (p pack) subProduct(a, b pack) pack { return p.fused(build.VFNMADD231PD, a.loaded(), b) }
func (p pack) mulAdd(a, b pack) pack     { return p.fused(build.VFMADD213PD, a.loaded(), b) }

// mulSubFrom overwrites p with b − p·a.
func (p pack) mulSubFrom(a, b pack) pack { return p.fused(build.VFNMADD213PD, a.loaded(), b) }

// polynomial is Σ coefficients[k]·xᵏ by Horner's rule.
func polynomial(x pack, coefficients []float64) pack {
	last := len(coefficients) - 1
	sum := number(coefficients[last]).copies(len(x))
	for k := last - 1; k >= 0; k-- {
		sum.mulAdd(x, number(coefficients[k]))
	}
	return sum
}
