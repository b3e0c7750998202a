package curve_test

import (
	"math"
	"slices"
	"testing"

	"bayesd/internal/bayes/curve"
	"bayesd/internal/table"
)

func seriesOf(t *testing.T, model string, newData *table.Table, columns ...*table.Column) *curve.Series {
	t.Helper()
	s, err := fitOf(t, model, newData, columns...).Series(t.Context(), newData)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestASeriesIsOneStepAheadAndThenAForecast(t *testing.T) {
	s := seriesOf(t, "y[t] ~ Normal(0.5 * b * y[t-1], 1)"+pinned, table.New(numbers("t", 6, 5, 7)),
		numbers("t", 3, 1, 4, 2), numbers("y", 6, 2, 16, 4))
	track := s.Tracks[0]
	if !slices.Equal(track.Times, []float64{2, 3, 4}) || !slices.Equal(track.Ahead, []float64{5, 6, 7}) || track.End != 4 ||
		!slices.Contains(track.Data, curve.Dot{X: 1, Y: 2}) || track.IsSmoothed {
		t.Fatalf("fitted at %v, forecast at %v, with data %v", track.Times, track.Ahead, track.Data)
	}
	for i, mean := range []float64{1, 2, 3} {
		requireNear(t, "the fit", track.Line[i], mean, 0.001)
		requireNear(t, "the top of its band", track.Predicted[i].Interval.Upper, mean+1.96, 0.3)
	}
	for i, variance := range []float64{1, 1.25, 1.3125} {
		requireNear(t, "the forecast", track.Forecast[i].Mean, 8/math.Pow(2, float64(i)), 0.1)
		requireNear(t, "its sd", track.Forecast[i].SD, math.Sqrt(variance), 0.05)
	}
}

// The levels' precision is (3 −1; −1 2), so their means are its inverse times (0, 5).
func TestAHiddenLevelHasSeenAllTheData(t *testing.T) {
	const model = "y ~ Normal(level[t], 1); level[t] ~ Normal(level[t-1], 1); level[first] ~ Normal(0, 1)"
	track := seriesOf(t, model, nil, numbers("t", 1, 2), numbers("y", 0, 5)).Tracks[0]
	requireNear(t, "the first level", track.Line[0], 1, 0.12)
	requireNear(t, "the second", track.Line[1], 3, 0.12)
	if !track.IsSmoothed {
		t.Error("it is said to be one step ahead")
	}
}

func TestLongSeriesAreThinnedAndManyAreCounted(t *testing.T) {
	const panels, steps = 8, 1000
	var g, y []float64
	for row := range panels * steps {
		g, y = append(g, float64(row/steps)), append(y, float64(row))
	}
	s := seriesOf(t, "y[g, t] ~ Normal(b + y[g, t-1], 1)"+pinned, nil, numbers("g", g...), numbers("y", y...))
	if len(s.Tracks) != 6 || s.Hidden != 2 {
		t.Fatalf("%d tracks, and %d hidden", len(s.Tracks), s.Hidden)
	}
	for panel, track := range s.Tracks {
		if len(track.Data) != 200 || slices.Max(track.Times) < 0.99*steps {
			t.Fatalf("%d dots, up to %v", len(track.Data), slices.Max(track.Times))
		}
		for i, step := range track.Times {
			requireNear(t, "the fit", track.Line[i], float64(panel*steps)+step-1, 0.001)
		}
	}
}
