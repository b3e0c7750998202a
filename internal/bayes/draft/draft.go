// Package draft takes a table with the names of an outcome and its predictors, and gives a first regression, for its owner to edit.
//
// It chooses a family (outcome.go) and a term for each column, and leaves the rest to the formula that those make. guess.go chooses
// the columns too, where none is named, and forecast.go writes the rows that carry a date on, by the steps of calendar.go.
package draft

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"bayesd/internal/bayes"
	"bayesd/internal/fault"
	"bayesd/internal/table"
)

// Regression is an outcome and what predicts it.
type Regression struct {
	Outcome    string   `json:"outcome"`
	Predictors []string `json:"predictors"`
	// Groups get pooled effects, whatever they hold and whether or not they are among the Predictors.
	Groups []string `json:"groups"`
	Family Family   `json:"family"`
	// Event is the value of a Binary outcome whose chance is modelled.
	Event string `json:"event,omitzero"`
	// Horizon is how many steps to forecast, if a predictor holds dates.
	Horizon *int `json:"horizon,omitzero"`
}

// Draft is a formula, and the model in the full notation that it stands for.
type Draft struct {
	Formula string `json:"formula"`
	Model   string `json:"model"`
	// Regression has the choices that were left open filled in.
	Regression
	// Values are those of the outcome that could be the Event.
	Values []string `json:"values,omitzero"`
	// Forecast is a CSV of the rows to predict.
	Forecast string          `json:"forecast,omitzero"`
	Warnings []fault.Warning `json:"warnings"`
}

// Write drafts the regression.
func Write(ctx context.Context, data *table.Table, r Regression) (_ *Draft, err error) {
	if r.Outcome == "" {
		if r, err = guess(ctx, data, r); err != nil {
			return nil, err
		}
	}
	y, err := readColumn(data, r.Outcome, "/outcome")
	if err != nil {
		return nil, err
	}
	d := &Draft{Regression: Regression{Outcome: y.Name, Family: r.Family, Event: r.Event}, Values: y.possibleEvents()}
	left, err := d.settleOutcome(y)
	if err != nil {
		return nil, err
	}
	predictors, err := readPredictors(ctx, data, r, y)
	if err != nil {
		return nil, err
	}
	d.writeFormula(left, predictors)
	reading, err := bayes.Check(ctx, d.Formula, data)
	if err != nil {
		return nil, err
	}
	d.Model, d.Warnings = reading.Model+"\n", reading.Warnings
	for _, c := range append([]column{y}, predictors...) {
		if doubt := c.Doubt(); doubt != "" {
			d.Warnings = append(d.Warnings, fault.Warn("looks_like_dates", "column %s: %s", fault.Quote(c.Name), doubt))
		}
	}
	return d, d.writeForecast(y, predictors, r.Horizon)
}

// readPredictors gives the predictors, and after them the groups that are not among those.
func readPredictors(ctx context.Context, data *table.Table, r Regression, y column) (predictors []column, err error) {
	for i, name := range slices.Concat(r.Predictors, r.Groups) {
		pointer := fmt.Sprint("/predictors/", i)
		if i >= len(r.Predictors) {
			if pointer = fmt.Sprint("/groups/", i-len(r.Predictors)); slices.Contains(r.Predictors, name) {
				continue
			}
		}
		x, err := readColumn(data, name, pointer)
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return nil, err
		}
		if x.Column == y.Column || slices.ContainsFunc(predictors, func(c column) bool { return c.Column == x.Column }) {
			return nil, fault.At(pointer, "%s is in the model already", fault.Quote(name))
		}
		x.isGroup = x.needsPooling() || slices.Contains(r.Groups, name)
		if (x.labels != nil || x.isGroup) && x.distinct() == x.Len() {
			return nil, x.Errorf(-1, "every row has a label of its own, so their effects could not be told from noise")
		}
		predictors = append(predictors, x)
	}
	return predictors, nil
}

func (d *Draft) writeFormula(left string, predictors []column) {
	var terms, imputations []string
	for _, x := range predictors {
		d.Predictors = append(d.Predictors, x.Name)
		if x.isGroup {
			d.Groups, terms = append(d.Groups, x.Name), append(terms, "(1 | "+x.spelt+")")
			continue
		}
		terms = append(terms, x.spelt)
		if x.labels == nil && x.gaps > 0 && !x.isZeroOrOne() {
			imputations = append(imputations, fmt.Sprintf("\n%s ~ Normal(mean(%[1]s), sd(%[1]s))", x.spelt))
		}
	}
	d.Formula = left + " ~ " + cmp.Or(strings.Join(terms, " + "), "1") + d.Family.option() + strings.Join(imputations, "")
}
