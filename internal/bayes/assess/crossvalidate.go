package assess

import (
	"context"
	"maps"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"

	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/loo"
	"bayesd/internal/bayes/predict"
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
	outcomes []design.Observed
	row      int
}

// Scored are the outcomes whose prediction is judged: all but a predictor that is modelled in order to impute it.
func Scored(outcomes []design.Observed) []design.Observed {
	return slices.DeleteFunc(slices.Clone(outcomes), func(o design.Observed) bool { return o.IsImputed })
}

func rowsToHoldOut(outcomes []design.Observed) (rows []heldOut) {
	byLength := map[int][]design.Observed{}
	for _, o := range outcomes {
		byLength[len(o.Values)] = append(byLength[len(o.Values)], o)
	}
	for _, o := range outcomes {
		together := byLength[len(o.Values)]
		for row := 0; together[0].Variable == o.Variable && row < len(o.Values); row++ {
			if slices.ContainsFunc(together, func(o design.Observed) bool { return !math.IsNaN(o.Values[row]) }) {
				rows = append(rows, heldOut{together, row})
			}
		}
	}
	return rows
}

// checkSupport refuses an outcome in which one row alone holds back an end of the support, as the greatest does under
// Uniform(0, top). Without that row the posterior would spread where no draw is, which no reweighting can show, and the Pareto k
// does not see it.
func checkSupport(fit *predict.InSample, o design.Observed) error {
	// A normal that is cut at its mode has 4.8% of its draws within a tenth of an sd of the cut, and one cut 3 sd out has 0.05%.
	const near = 0.1
	rowsAt := map[float64][]int{} // by the least clearance, which rows that tie have in common
	for row, y := range o.Values {
		if math.IsNaN(y) {
			continue
		}
		ends, err := fit.DistancesToBounds(o, row)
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
			return fault.At("/model", "leaving out row %d of %s would move an end of its range, which is a parameter, "+
				"and loo cannot be estimated from one fit then; judge the model by its checks, or by predictions of rows that you hold back",
				rows[0]+1, fault.Quote(o.Variable.Name))
		}
	}
	return nil
}

// CrossValidate estimates how well some outcomes would be predicted in each row, were that row left out.
func CrossValidate(ctx context.Context, fit *predict.InSample, outcomes []design.Observed) (*LOO, []fault.Warning, error) {
	rows := rowsToHoldOut(outcomes)
	if len(rows) == 0 {
		return nil, nil, fault.At("/data", "leaving rows out needs an outcome with some rows observed")
	}
	for _, o := range outcomes {
		if err := checkSupport(fit, o); err != nil {
			return nil, nil, err
		}
	}
	points := make([]loo.Point, len(rows))
	newSmoother := func() *loo.Smoother { return loo.NewSmoother(fit.Draws()) }
	err := parallel.WithState(ctx, len(rows), newSmoother, func(smoother *loo.Smoother, i int) error {
		logLikelihood, err := rows[i].logLikelihood(fit)
		if err == nil {
			points[i] = smoother.Point(logLikelihood)
		}
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	l := total(points)
	for _, o := range outcomes {
		l.Outcomes = append(l.Outcomes, o.Variable.Name)
	}
	return l, l.listUnreliable(rows, points, loo.TrustedK(fit.Draws())), nil
}

func (h heldOut) logLikelihood(fit *predict.InSample) ([]float64, error) {
	sum := make([]float64, fit.Draws())
	for _, o := range h.outcomes {
		if math.IsNaN(o.Values[h.row]) {
			continue
		}
		logLikelihood, err := fit.LogLikelihood(o, h.row)
		if err != nil {
			return nil, err
		}
		vector.AddScaled(sum, 1, logLikelihood)
	}
	return sum, nil
}

func total(points []loo.Point) *LOO {
	l := &LOO{Rows: len(points), MaxParetoK: math.Inf(-1), pointwise: make([]float64, len(points))}
	waic := make([]float64, len(points))
	for i, p := range points {
		l.pointwise[i] = p.ELPD
		waic[i] = p.LPPD - p.Variance
		l.PLOO = l.PLOO + p.LPPD - p.ELPD
		l.WAIC.PWAIC += p.Variance
		l.MaxParetoK = max(l.MaxParetoK, p.ParetoK)
	}
	l.ELPD, l.SE = loo.Total(l.pointwise)
	l.WAIC.ELPD, l.WAIC.SE = loo.Total(waic)
	return l
}

// Pointwise is the ELPD of each row.
func (l *LOO) Pointwise() []float64 { return l.pointwise }

func (l *LOO) listUnreliable(rows []heldOut, points []loo.Point, trustedK float64) []fault.Warning {
	const mostListed, mostNamed = 100, 10
	var named []string
	count := 0
	for i, p := range points {
		if p.ParetoK <= trustedK {
			continue
		}
		count++
		if count <= mostListed {
			l.Unreliable = append(l.Unreliable, UnreliableRow{rows[i].outcomes[0].Variable.Name, rows[i].row + 1, p.ParetoK})
		}
		if count <= mostNamed {
			named = append(named, strconv.Itoa(rows[i].row+1))
		}
	}
	if count == 0 {
		return nil
	}
	return []fault.Warning{fault.Warn("high_pareto_k",
		"the Pareto k of %d of %d rows is above %.2g, so loo is optimistic for them, as for row %s; "+
			"they are outliers or nearly alone in their groups, and a likelihood with heavier tails may suit them",
		count, len(rows), trustedK, fault.List(named, "and"))}
}
