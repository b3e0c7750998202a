package bayes

import (
	"context"
	"maps"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"

	"bayesd/internal/bayes/loo"
	"bayesd/internal/bayes/model"
	"bayesd/internal/bayes/vector"
	"bayesd/internal/fault"
	"bayesd/internal/parallel"
)

// LOO is a fit's expected log predictive density for rows that it has not seen, by PSIS and by WAIC.
type LOO struct {
	ELPD       float64 `json:"elpd"`
	SE         float64 `json:"se"`
	PLOO       float64 `json:"p_loo"`
	MaxParetoK float64 `json:"max_pareto_k"`
	// Unreliable lists the first rows whose Pareto k is too high.
	Unreliable []UnreliableRow `json:"high_pareto_k"`
	WAIC       WAIC            `json:"waic"`
	Outcomes   []string        `json:"outcomes"`
	Rows       int             `json:"rows"`

	pointwise []float64
}

// UnreliableRow is a row, from 1, that the fit leans on too heavily for its leaving out to be estimated.
type UnreliableRow struct {
	Outcome string  `json:"outcome"`
	Row     int     `json:"row"`
	ParetoK float64 `json:"pareto_k"`
}

// WAIC is on the scale of the ELPD; multiply by −2 for a deviance.
type WAIC struct {
	ELPD  float64 `json:"elpd"`
	SE    float64 `json:"se"`
	PWAIC float64 `json:"p_waic"`
}

// heldOut is one row of some outcomes that have the same number of rows, which are left out together.
type heldOut struct {
	outcomes []model.Observed
	row      int
}

// scored are the outcomes whose prediction is judged: all but a predictor that is modelled in order to impute it.
func scored(examiner *model.Examiner) []model.Observed {
	return slices.DeleteFunc(slices.Clone(examiner.Outcomes), func(o model.Observed) bool { return o.IsPredictor })
}

func rowsToHoldOut(outcomes []model.Observed) (rows []heldOut) {
	byLength := map[int][]model.Observed{}
	for _, o := range outcomes {
		byLength[len(o.Values)] = append(byLength[len(o.Values)], o)
	}
	for _, o := range outcomes {
		together := byLength[len(o.Values)]
		for row := 0; together[0].Variable == o.Variable && row < len(o.Values); row++ {
			if slices.ContainsFunc(together, func(o model.Observed) bool { return !math.IsNaN(o.Values[row]) }) {
				rows = append(rows, heldOut{together, row})
			}
		}
	}
	return rows
}

// checkSupport refuses an outcome in which one row alone holds back an end of the support, as the greatest does under
// Uniform(0, top). Without that row the posterior would spread where no draw is, which no reweighting can show, and the Pareto k
// does not see it.
func checkSupport(examiner *model.Examiner, o model.Observed) error {
	// A normal that is cut at its mode has 4.8% of its draws within a tenth of an sd of the cut, and one cut 3 sd out has 0.05%.
	const near = 0.1
	rowsAt := map[float64][]int{} // by the least clearance, which rows that tie have in common
	for row, y := range o.Values {
		if math.IsNaN(y) {
			continue
		}
		ends, err := examiner.Clearances(o, row)
		if err != nil || ends == nil {
			return err
		}
		for _, clearance := range ends {
			if least := slices.Min(clearance); least < near*stat.StdDev(clearance, nil) {
				rowsAt[least] = append(rowsAt[least], row)
			}
		}
	}
	for _, least := range slices.Sorted(maps.Keys(rowsAt)) {
		if rows := rowsAt[least]; len(rows) == 1 {
			return fault.At("/model", "leaving out row %d of %s would move an end of its range, which is a parameter, and loo cannot be estimated from one fit then; "+
				"judge the model by its checks, or by predictions of rows that you hold back", rows[0]+1, fault.Quote(o.Name))
		}
	}
	return nil
}

// crossValidate takes one row at a time, so its memory is that of the rows plus that of the draws.
func (r *Result) crossValidate(ctx context.Context, examiner *model.Examiner, outcomes []model.Observed) error {
	rows, draws := rowsToHoldOut(outcomes), r.Draws.Count()
	if len(rows) == 0 {
		return fault.At("/data", "leaving rows out needs an outcome with some rows observed")
	}
	for _, o := range outcomes {
		if err := checkSupport(examiner, o); err != nil {
			return err
		}
	}
	points := make([]loo.Point, len(rows))
	err := parallel.WithState(ctx, len(rows), func() *loo.Smoother { return loo.NewSmoother(draws) }, func(smoother *loo.Smoother, i int) error {
		sum := make([]float64, draws)
		for _, o := range rows[i].outcomes {
			if !math.IsNaN(o.Values[rows[i].row]) {
				logLikelihood, err := examiner.LogLikelihood(o, rows[i].row)
				if err != nil {
					return err
				}
				vector.AddScaled(sum, 1, logLikelihood)
			}
		}
		points[i] = smoother.Point(sum)
		return nil
	})
	if err != nil {
		return err
	}

	const mostListed = 100
	l := &LOO{Rows: len(rows), MaxParetoK: math.Inf(-1)}
	waic, unreliable := make([]float64, len(rows)), 0
	for i, p := range points {
		l.pointwise, waic[i] = append(l.pointwise, p.ELPD), p.LPPD-p.Variance
		l.PLOO, l.WAIC.PWAIC, l.MaxParetoK = l.PLOO+p.LPPD-p.ELPD, l.WAIC.PWAIC+p.Variance, max(l.MaxParetoK, p.ParetoK)
		if !(p.ParetoK <= loo.TrustedK(draws)) {
			if unreliable++; unreliable <= mostListed {
				l.Unreliable = append(l.Unreliable, UnreliableRow{rows[i].outcomes[0].Name, rows[i].row + 1, p.ParetoK})
			}
		}
	}
	l.ELPD, l.SE = loo.Total(l.pointwise)
	l.WAIC.ELPD, l.WAIC.SE = loo.Total(waic)
	for _, o := range outcomes {
		l.Outcomes = append(l.Outcomes, o.Name)
	}
	if r.LOO = l; unreliable > 0 {
		var named []string
		for _, row := range l.Unreliable[:min(unreliable, 10)] {
			named = append(named, strconv.Itoa(row.Row))
		}
		r.Warnings = append(r.Warnings, fault.Warn("high_pareto_k",
			"the Pareto k of %d of %d rows is above %.2g, so loo is optimistic for them, as for row %s; they are outliers or nearly alone in their groups, and a likelihood with heavier tails may suit them",
			unreliable, len(rows), loo.TrustedK(draws), fault.List(named, "and")))
	}
	return nil
}
