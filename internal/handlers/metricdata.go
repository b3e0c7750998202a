package handlers

import (
	"math"
	"slices"

	"bayesd/internal/bayes/compare"
	"bayesd/internal/bayes/conjugate"
	"bayesd/internal/contract"
	"bayesd/internal/fault"
)

// The data of an experiment's metrics as they travel: by user, or as the sums that SQL gives. The schema lets only one form through.

type measurementData struct {
	normalData
	Sum        float64  `json:"sum"`
	SumSquares *float64 `json:"sum_squares"`
	Estimate   float64  `json:"estimate"`
	SE         float64  `json:"se"`
}

func (d measurementData) isEstimate() bool { return d.SE > 0 }

func (d measurementData) sample() (conjugate.Sample, error) {
	if d.SumSquares == nil {
		return d.normalData.sample(), nil
	}
	sample, err := conjugate.SampleOfSums(d.N, d.Sum, *d.SumSquares, "/data/sum_squares")
	if err == nil && d.N > 1 && sample.SumSquares == 0 && d.Sum != 0 {
		err = fault.At("/data/sum_squares", "these sums leave the values no variation; "+
			"if they were rounded, give them with all their digits, or else give n, mean and sd")
	}
	return sample, err
}

func (d measurementData) units() float64 {
	if d.isEstimate() {
		return math.NaN()
	}
	return d.normalData.units()
}

type salesData struct {
	Values     contract.Numbers `json:"values"`
	Visitors   float64          `json:"visitors"`
	Buyers     float64          `json:"buyers"`
	Sum        float64          `json:"sum"`
	SumSquares float64          `json:"sum_squares"`
}

func (d salesData) units() float64 { return d.Visitors + float64(len(d.Values)) }

func (d salesData) sales() (sales compare.Sales, err error) {
	sales.Visitors = d.units()
	switch {
	case d.Values != nil:
		sales.Spending = conjugate.SampleOf(slices.DeleteFunc(slices.Clone(d.Values), func(x float64) bool { return x == 0 }))
	case d.Buyers > d.Visitors:
		err = fault.At("/data/buyers", "%s buyers cannot come from %s visitors; visitors counts those who bought too",
			fault.Number(d.Buyers), fault.Number(d.Visitors))
	case (d.Buyers == 0) != (d.Sum == 0):
		err = fault.At("/data/sum", "%s buyers cannot have spent %s; a buyer is a visitor who spent more than 0",
			fault.Number(d.Buyers), fault.Number(d.Sum))
	case d.SumSquares > d.Sum*d.Sum*(1+conjugate.SumsRounding):
		err = fault.At("/data/sum_squares", "amounts that add up to %s have squares that add up to at most %.6g, not %s; "+
			"give the sum of each buyer's amount squared",
			fault.Number(d.Sum), d.Sum*d.Sum, fault.Number(d.SumSquares))
	case d.Buyers > 0:
		sales.Spending, err = conjugate.SampleOfSums(d.Buyers, d.Sum, d.SumSquares, "/data/sum_squares")
	}
	return sales, err
}

type pairData struct {
	Y     contract.Numbers `json:"y"`
	X     contract.Numbers `json:"x"`
	N     float64          `json:"n"`
	SumY  float64          `json:"sum_y"`
	SumX  float64          `json:"sum_x"`
	SumYY float64          `json:"sum_yy"`
	SumXX float64          `json:"sum_xx"`
	SumXY float64          `json:"sum_xy"`
}

func (d pairData) units() float64 { return d.N + float64(len(d.Y)) }

func (d pairData) pairs() (compare.Pairs, error) {
	if d.Y != nil {
		return compare.PairsOf(d.Y, d.X)
	}
	return compare.Sums{N: d.N, Y: d.SumY, X: d.SumX, YY: d.SumYY, XX: d.SumXX, XY: d.SumXY}.Pairs()
}
