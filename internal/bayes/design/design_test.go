package design_test

import (
	"math"
	"sync"
	"testing"

	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/modeltest"
	"bayesd/internal/bayes/posterior"
	"bayesd/internal/bayes/resolve"
)

// Each chunk's header is its data. The model is compiled too, since a Frame checks the rows only when it is asked for them.
func TestModelsInFiles(t *testing.T) {
	modeltest.Run(t, "testdata/*.txt", func(t *testing.T, c modeltest.Chunk) {
		data := modeltest.Table(t, c.Header)
		model, err := resolve.Model(c.Text, resolve.SchemaOf(data))
		if err != nil {
			t.Fatalf("%s\nis refused without its data: %v", c.Text, err)
		}
		d, err := design.Bind(t.Context(), model, data)
		if err == nil {
			_, err = posterior.Compile(d, posterior.ForSampling)
		}
		c.Check(t, err)
	})
}

type ratings struct {
	columns    string
	categories int
}

// The number of cutpoints comes from the data, so it is what a binding would be most tempted to write into the model.
func TestOneModelBindsToManyTables(t *testing.T) {
	const text = "k ~ OrderedLogit(b * x, cut); b ~ Normal(0, 1); cut ~ Normal(0, 2)"
	model, err := resolve.Model(text, resolve.Schema{Columns: []string{"k", "x"}})
	if err != nil {
		t.Fatal(err)
	}
	cases := []ratings{
		{`{"k": [1, 2, 3, 2], "x": [-1, 0, 2, 0.5]}`, 3},
		{`{"k": [5, 1, 4, 2, 3, 5], "x": [1, -2, 0, 0.3, 1, 3]}`, 5},
		{`{"k": [2, 1], "x": [1, 2]}`, 2},
	}
	bindAndCheck := func(c ratings) func() {
		data := modeltest.Table(t, c.columns)
		return func() {
			d, err := design.Bind(t.Context(), model, data)
			if err != nil {
				t.Error(err)
				return
			}
			checkOrderedLogit(t, d, c.categories)
		}
	}
	for _, c := range cases {
		bindAndCheck(c)()
	}
	var group sync.WaitGroup
	for i := range 4 * len(cases) {
		group.Go(bindAndCheck(cases[i%len(cases)]))
	}
	group.Wait()
}

func checkOrderedLogit(t *testing.T, d *design.Design, categories int) {
	p, err := posterior.Compile(d, posterior.ForMode)
	if err != nil {
		t.Error(err)
		return
	}
	if p.Dimension != categories {
		t.Errorf("%d categories have %d parameters, want a slope and %d cutpoints", categories, p.Dimension, categories-1)
		return
	}
	coordinates := make([]float64, p.Dimension)
	for i := range coordinates {
		coordinates[i] = 0.4 - 0.3*float64(i)
	}
	target := p.NewTarget()
	draws := d.NewDraws(1)
	target.Store(coordinates, draws, 0, nil)

	logNormal := func(x, sd float64) float64 { return -x*x/(2*sd*sd) - math.Log(sd*math.Sqrt(2*math.Pi)) }
	slope := draws[0][0]
	want := logNormal(slope, 1)
	cuts := []float64{math.Inf(-1)}
	for _, cut := range draws[1:] {
		cuts = append(cuts, cut[0])
		want += logNormal(cut[0], 2)
	}
	cuts = append(cuts, math.Inf(1))
	ks, _ := d.Data.Column("k").Numbers()
	xs, _ := d.Data.Column("x").Numbers()
	for row, k := range ks {
		atMost := func(k float64) float64 { return 1 / (1 + math.Exp(slope*xs[row]-cuts[int(k)])) }
		want += math.Log(atMost(k) - atMost(k-1))
	}
	if got := target.Gradient(coordinates, make([]float64, p.Dimension)); !(math.Abs(got-want) <= 1e-10) {
		t.Errorf("%d categories: log density %v, want %v", categories, got, want)
	}
}
