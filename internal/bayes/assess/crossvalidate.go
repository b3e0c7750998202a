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
	LeftOut    string          `json:"left_out"`

	pointwise, counts []float64
	question          Question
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

// Scored are the outcomes whose prediction is judged: all but a predictor that is modelled in order to impute it.
func Scored(outcomes []design.Observed) []design.Observed {
	return slices.DeleteFunc(slices.Clone(outcomes), func(o design.Observed) bool { return o.IsImputed })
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
	rows, groups, err := unitsToHoldOut(fit, outcomes)
	if err != nil {
		return nil, nil, err
	}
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
	err = parallel.WithState(ctx, len(rows), newSmoother, func(smoother *loo.Smoother, i int) error {
		logLikelihood, err := rows[i].logLikelihood(fit)
		if err == nil {
			points[i] = smoother.Point(logLikelihood)
		}
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	l := total(rows, points)
	l.question = questionOf(fit.Design().Model, outcomes, groups)
	l.LeftOut = l.question.String()
	for _, o := range outcomes {
		l.Outcomes = append(l.Outcomes, o.Variable.Name)
	}
	return l, l.listUnreliable(rows, points, loo.TrustedK(fit.Draws())), nil
}

// LogLikelihood is that of each row or group that CrossValidate leaves out, in each draw.
func LogLikelihood(ctx context.Context, fit *predict.InSample, outcomes []design.Observed) ([][]float64, error) {
	rows, _, err := unitsToHoldOut(fit, outcomes)
	if err != nil {
		return nil, err
	}
	all := make([][]float64, len(rows))
	return all, parallel.For(ctx, len(rows), func(i int) (err error) {
		all[i], err = rows[i].logLikelihood(fit)
		return err
	})
}

func total(rows []heldOut, points []loo.Point) *LOO {
	l := &LOO{Rows: len(points), MaxParetoK: math.Inf(-1)}
	var waic []float64
	for i, p := range points {
		count := rows[i].count
		l.pointwise = append(l.pointwise, p.ELPD)
		l.counts = append(l.counts, count)
		waic = append(waic, p.LPPD-p.Variance)
		l.PLOO = l.PLOO + count*p.LPPD - count*p.ELPD
		l.WAIC.PWAIC += count * p.Variance
		l.MaxParetoK = max(l.MaxParetoK, p.ParetoK)
	}
	l.ELPD, l.SE = loo.Total(l.pointwise, l.counts)
	l.WAIC.ELPD, l.WAIC.SE = loo.Total(waic, l.counts)
	return l
}

// Pointwise is the ELPD of each row, with the number of times that it counts.
func (l *LOO) Pointwise() (elpds, counts []float64) { return l.pointwise, l.counts }

// Question is the one that it answers.
func (l *LOO) Question() Question { return l.question }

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
