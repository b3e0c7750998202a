package contract

import (
	"math"
	"testing"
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
