package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func linearKernels() {
	const vectors = 4
	kernel("sum", "(x []float64) float64", func() {
		x, length := leading("x")
		sums := zeros(vectors)
		sweep(length, []int{vectors}, func(b block) {
			sums[:b.vectors].fused(build.VADDPD, sums, b.of(x))
		})
		build.Store(total(sums), build.ReturnIndex(0))
	})
	kernel("dot", "(x, y []float64) float64", func() {
		x, length := leading("x")
		sums := products(length, vectors, x, following("y", length))
		build.Store(total(sums[0]), build.ReturnIndex(0))
	})
	kernel("addScaled", "(dst []float64, a float64, x []float64)", func() {
		dst, length := leading("dst")
		x := following("x", length)
		a := broadcast(build.Load(build.Param("a"), build.XMM()))
		sweep(length, []int{vectors}, func(b block) { b.store(dst, b.of(dst).loaded().addProduct(a, b.of(x))) })
	})
	kernel("mul", "(dst, x, y []float64)", func() {
		dst, length := leading("dst")
		x, y := following("x", length), following("y", length)
		sweep(length, []int{vectors}, func(b block) { b.store(dst, mul(b.of(x), b.of(y))) })
	})
	kernel("addProduct", "(dst, x, y []float64)", func() {
		dst, length := leading("dst")
		x, y := following("x", length), following("y", length)
		sweep(length, []int{vectors}, func(b block) { b.store(dst, b.of(dst).loaded().addProduct(b.of(x), b.of(y))) })
	})
	kernel("combine", "(dst []float64, base float64, weights []float64, columns [][]float64)", combine)
	kernel("dots", "(dst, x []float64, columns [][]float64)", dots)
}

// combine keeps a block of rows in registers across all the columns, and stores it once.
func combine() {
	dst, length := leading("dst")
	weights, count := leading("weights")
	columns := checkedColumns(count, length)
	base := broadcast(build.Load(build.Param("base"), build.XMM()))
	sweep(length, []int{8, 4, 2}, func(b block) {
		sums := base.copies(b.vectors)
		weight, header := clone(weights), clone(columns)
		repeat(clone(count), 1, func() {
			sums.addProduct(broadcast(operand.Mem{Base: weight}), b.of(nextColumn(header)))
			build.ADDQ(operand.U8(numberSize), weight)
		})
		b.store(dst, sums)
	})
}

// dots takes the columns in groups, which share their loads of x.
func dots() {
	dst, count := leading("dst")
	x, length := leading("x")
	header := checkedColumns(count, length)
	for _, size := range []int{4, 2, 1} {
		repeat(count, size, func() {
			group := make([]reg.Register, size)
			for k := range group {
				group[k] = nextColumn(header)
			}
			for k, sums := range products(length, min(4, 8/size), x, group...) {
				build.VMOVSD(total(sums), operand.Mem{Base: dst, Disp: k * numberSize})
			}
			build.ADDQ(operand.U8(size*numberSize), dst)
		})
	}
}

// products gives, for each column, partial sums of its dot product with x.
func products(length reg.Register, vectors int, x reg.Register, columns ...reg.Register) []pack {
	sums := make([]pack, len(columns))
	for k := range sums {
		sums[k] = zeros(vectors)
	}
	sweep(length, []int{vectors}, func(b block) {
		rows := b.of(x).loaded()
		for k, column := range columns {
			sums[k][:b.vectors].addProduct(rows, b.of(column))
		}
	})
	return sums
}

// total adds up every lane of a power of two of vectors.
func total(sums pack) reg.Register {
	for len(sums) > 1 {
		sums = add(sums[:len(sums)/2], sums[len(sums)/2:])
	}
	vector := sums[0].(reg.VecVirtual)
	pair := upperHalf(vector)
	second := build.XMM()
	build.VADDPD(vector.AsX(), pair, pair)
	build.VUNPCKHPD(pair, pair, second)
	build.VADDSD(second, pair, pair)
	return pair
}

func broadcast(x operand.Op) pack { return each(1, build.VBROADCASTSD, pack{x}) }

// checkedColumns loads the parameter columns. It checks them all before anything is written,
// since the twin starts afresh.
func checkedColumns(count, length reg.Register) reg.Register {
	columns := following("columns", count)
	header := clone(columns)
	repeat(clone(count), 1, func() {
		requireLength(operand.Mem{Base: header, Disp: 8}, length)
		build.ADDQ(operand.U8(headerSize), header)
	})
	return columns
}

// nextColumn loads the pointer in a slice header, and moves on to the next header.
func nextColumn(header reg.Register) reg.Register {
	column := build.GP64()
	build.MOVQ(operand.Mem{Base: header}, column)
	build.ADDQ(operand.U8(headerSize), header)
	return column
}
