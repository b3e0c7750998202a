package contract

import (
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/go-json-experiment/json"
)

func TestAppend(t *testing.T) {
	type Extra struct {
		Count int `json:"extra"`
	}
	type pair struct {
		Name  string    `member:"name"`
		Value []float64 `member:"value"`
	}
	type reply struct {
		Absent *float64 `json:"absent,omitzero"`
		Null   *bool    `json:"null"`
		*Extra
		Pairs []pair `json:"pairs"`
	}
	for want, value := range map[string]reply{
		`{"null":null,"pairs":{}}`: {},
		`{"absent":0,"null":true,"extra":3,"pairs":{"z\"\n":[null,null,0,1e-7,1000000],"a�":[]}}`: {
			new(0.0), new(true), &Extra{3},
			[]pair{{"z\"\n", []float64{math.NaN(), math.Inf(-1), math.Copysign(0, -1), 1e-7, 1e6}}, {"a\xff", nil}},
		},
	} {
		if got := string(Append(nil, value)); got != want {
			t.Errorf("got %s\nwant %s", got, want)
		}
	}
}

func TestDrawsReadBackExactly(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	chain := []float64{0, 3, -0.5, 1e300, -1.2345678901234567e-6, -1.2345678901234567e-300}
	for power := -7; power <= 17; power++ {
		ten := math.Pow10(power)
		chain = append(chain, ten, math.Nextafter(ten, 0), math.Nextafter(ten, 2*ten))
		for range 2000 {
			chain = append(chain, ten*rng.NormFloat64())
		}
	}
	longest := slices.Repeat([]float64{-1.2345678901234567e-6}, 50)
	want := map[string][][]float64{"a[\"]": {chain, chain[:5]}, "b": {longest}, "c": {{}}}
	var draws Draws
	for _, name := range slices.Sorted(maps.Keys(want)) {
		draws = append(draws, QuantityDraws{name, want[name]})
	}
	var got map[string][][]float64
	if err := json.Unmarshal(Append([]byte(" "), draws), &got); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("the draws changed: %v", err)
	}
}

func BenchmarkAppendDraw(b *testing.B) {
	text, x := make([]byte, 0, longestDraw), 0.1
	for b.Loop() {
		x += 1e-7
		AppendDraw(text, x)
	}
}
