package contract

import (
	"context"
	"encoding/binary"
	"math"
	"reflect"
	"slices"

	"bayesd/internal/parallel"
)

// Draws are the draws of a fit's quantities. They are written as an object of lists of lists, in parallel, since
// on a small model that takes as long as sampling.
type Draws []QuantityDraws

// QuantityDraws are one quantity's draws, by chain and then by iteration.
type QuantityDraws struct {
	Name   string      `member:"name"`
	Chains [][]float64 `member:"value"`
}

// longestDraw is the most bytes that a draw and its comma take: -0.0000012345678901234567,
const longestDraw = 26

func writeDraws(text []byte, v reflect.Value) []byte {
	draws, _ := reflect.TypeAssert[Draws](v)
	// Each quantity is written in a stretch of its own, and the gaps are then closed.
	pieces, size := make([][]byte, len(draws)), 0
	for i, q := range draws {
		pieces[i] = appendString(nil, q.Name)
		size += q.room(pieces[i])
	}
	text = slices.Grow(append(text, '{'), size+1)
	free := text[len(text):cap(text)]
	for i, q := range draws {
		room := q.room(pieces[i])
		pieces[i], free = append(free[:0:room], pieces[i]...), free[room:]
	}
	if err := parallel.For(context.Background(), len(draws), func(i int) error {
		pieces[i] = draws[i].appendChains(append(pieces[i], ':'))
		return nil
	}); err != nil {
		panic(err)
	}
	for i, piece := range pieces {
		if i > 0 {
			text = append(text, ',')
		}
		text = append(text, piece...)
	}
	return append(text, '}')
}

func (q QuantityDraws) room(name []byte) int {
	size := len(name) + len(":[],")
	for _, chain := range q.Chains {
		size += len("[],") + len(chain)*longestDraw
	}
	return size
}

func (q QuantityDraws) appendChains(text []byte) []byte {
	text = append(text, '[')
	for c, chain := range q.Chains {
		if c > 0 {
			text = append(text, ',')
		}
		text = append(text, '[')
		for i, x := range chain {
			if i > 0 {
				text = append(text, ',')
			}
			text = AppendDraw(text, x)
		}
		text = append(text, ']')
	}
	return append(text, ']')
}

// AppendDraw writes a number so that it reads back exactly. A draw needs about 17 digits in any case, so this gives
// all 17 rather than search for the fewest, which takes three times as long.
func AppendDraw(text []byte, x float64) []byte {
	size := math.Abs(x)
	if !(size >= 1e-5 && size < 1e15) || size == math.Trunc(size) {
		return appendFigure(text, x)
	}
	// The decimal exponent, from the binary one: 1233/4096 is log₁₀ 2.
	exponent := (int(math.Float64bits(size)>>52) - 1023) * 1233 >> 12
	if size*powersOfTen[15-exponent] >= 1e16 {
		exponent++
	}
	// The power is exact, and the product is exactly high + low, where high is whole since it is above 2⁵³.
	power := powersOfTen[16-exponent]
	high := size * power
	digits := uint64(int64(high) + int64(math.RoundToEven(math.FMA(size, power, -high))))
	if digits < 1e16 || digits >= 1e17 { // within a rounding of a power of ten
		return appendFigure(text, x)
	}

	var written [17]byte
	written[0] = '0' + byte(digits/1e16)
	binary.LittleEndian.PutUint64(written[1:], eightDigits(digits/1e8%1e8))
	binary.LittleEndian.PutUint64(written[9:], eightDigits(digits%1e8))
	if x < 0 {
		text = append(text, '-')
	}
	if exponent < 0 {
		return append(append(text, "0.00000"[:1-exponent]...), written[:]...)
	}
	return append(append(append(text, written[:exponent+1]...), '.'), written[exponent+1:]...)
}

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22}

// eightDigits spells n < 10⁸ in the bytes of a word, first digit lowest. It halves the digits three times, dividing
// all the lanes at once by multiplying and shifting.
func eightDigits(n uint64) uint64 {
	lanes := n/1e4 | n%1e4<<32
	hundreds := lanes * 10486 >> 20 & 0x7f_0000_007f
	lanes = hundreds | (lanes-100*hundreds)<<16
	tens := lanes * 103 >> 10 & 0x000f_000f_000f_000f
	return tens | (lanes-10*tens)<<8 | 0x3030_3030_3030_3030
}
