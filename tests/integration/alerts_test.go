package integration

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"bayesd/internal/bayes/dist"
)

func TestAlertsNameIncidents(t *testing.T) {
	const counts = "[7,3,4,4,8,5,5,5,6,5,8,5000]"
	sizes := "[" + strings.Repeat("9000,", 11) + "9000]"
	s := start(t)
	for path, request := range map[string]string{
		"/v1/anomaly/poisson":  `{"history":{"counts":` + counts + `},"current":{"counts":500}}`,
		"/v1/anomaly/binomial": `{"history":{"successes":` + counts + `,"trials":` + sizes + `},"current":{"successes":500,"trials":9000}}`,
	} {
		got := s.answer(path, request)
		incidents := decodeAt[[]map[string]float64](t, got, "/incidents")
		if len(incidents) != 1 || incidents[0]["period"] != 12 || !(math.Abs(incidents[0]["expected"]-60.5/11) < 0.2) {
			t.Errorf("%s: %v", path, incidents)
		}
		if got.at("/warnings/0/code") != "past_incidents" || !(decodeAt[float64](t, got, "/current/0/at_least") < 0.001) {
			t.Errorf("%s: %s", path, got.body)
		}
		requireText(t, wordsOf(t, s.accepting(svg, path, request)), "incident off the scale", "95% interval", "period 12")
		requireText(t, string(s.accepting("text/plain", path, request).body), "at_least", "5000")
	}
}

func TestRefusedAlertsAndPools(t *testing.T) {
	const units = `{"units":[{"name":"a","data":{"counts":4}},{"name":"b","data":{"counts":9,"exposures":900}},{"name":"c","data":{"counts":1}}]}`
	checkRefusals(t, []refusal{
		{"/v1/pool/poisson", units, 422, "/units/0/data/exposures", "units[0] and units[2]"},
		{"/v1/anomaly/poisson", `{"history":{"counts":[1,2]},"current":{"counts":1,"exposures":9}}`, 422, "/history/exposures", "same unit"},
		{
			"/v1/anomaly/binomial", `{"history":{"successes":[1,5],"trials":[4,4]},"current":{"successes":1,"trials":4}}`,
			422, "/history/successes/1", "cannot come from",
		},
	})
}

// countsOf writes a family's data, with each row's count drawn at its own probability.
func countsOf(t testing.TB, rng *rand.Rand, family string, sizes []float64, probability func() float64) string {
	counts := make([]float64, len(sizes))
	for i, size := range sizes {
		if family == "poisson" {
			counts[i] = dist.Poisson{Rate: size * probability()}.Rand(rng)
		} else {
			counts[i] = dist.Binomial{Trials: size, Prob: min(probability(), 1)}.Rand(rng)
		}
	}
	format := map[string]string{"poisson": `{"counts":%s,"exposures":%s}`, "binomial": `{"successes":%s,"trials":%s}`}[family]
	return fmt.Sprintf(format, encode(t, counts), encode(t, sizes))
}

func varying(rng *rand.Rand, mean, cv float64) func() float64 {
	return func() float64 { return dist.Gamma{Shape: 1 / (cv * cv), Rate: 1 / (cv * cv * mean)}.Rand(rng) }
}

func sizesNear(rng *rand.Rand, usual float64, rows int) (sizes []float64) {
	for range rows {
		sizes = append(sizes, math.Round(usual*(0.5+rng.Float64())))
	}
	return sizes
}

func TestPoolingCoversNoisyMonths(t *testing.T) {
	if testing.Short() {
		t.Skip("a long simulation")
	}
	const leagues, units = 15, 40
	for family, quantity := range map[string]string{"poisson": "rate", "binomial": "probability"} {
		for _, c := range []struct {
			months int
			noise  float64
		}{{12, 0.001}, {12, 0.1}, {12, 0.4}, {3, 0.4}} {
			t.Run(fmt.Sprint(family, c), func(t *testing.T) {
				t.Parallel()
				s, rng, covered, widened := start(t), rand.New(rand.NewPCG(2, 5)), 0, 0
				for range leagues {
					truths, list := make([]float64, units), make([]string, units)
					for i := range units {
						truths[i] = varying(rng, 0.02, 0.3)()
						data := countsOf(t, rng, family, sizesNear(rng, 1e4, c.months), varying(rng, truths[i], c.noise))
						list[i] = fmt.Sprintf(`{"name":"%d","data":%s}`, i, data)
					}
					got := s.answer("/v1/pool/"+family, `{"units":[`+strings.Join(list, ",")+`]}`)
					for i, truth := range truths {
						interval := decodeAt[map[string]float64](t, got, fmt.Sprintf("/units/%d/summary/%s/interval", i, quantity))
						if interval["lower"] <= truth && truth <= interval["upper"] {
							covered++
						}
					}
					if strings.Contains(string(got.body), "widened") {
						widened++
					}
				}
				coverage := float64(covered) / (leagues * units)
				t.Logf("coverage %.3f; %d of %d leagues widened", coverage, widened, leagues)
				if isNoisy := c.noise > 0.01; !(coverage >= 0.92) || (isNoisy && widened < leagues) || (!isNoisy && widened > 1) {
					t.Fail()
				}
			})
		}
	}
}

func TestAWildMonthDoesNotHideABadUnit(t *testing.T) {
	s := start(t)
	for _, others := range []int{9, 30} {
		for _, wild := range []string{"30,30", "30,300", "30,1000", "30,100000", "1000,1000"} {
			units := `{"name":"bad","data":{"counts":[` + strings.Repeat("30,", 10) + wild + `]}}`
			for i := range others {
				units += fmt.Sprintf(`,{"name":%d,"data":{"counts":[%s10]}}`, i, strings.Repeat("10,", 11))
			}
			got := s.answer("/v1/pool/poisson", `{"units":[`+units+`]}`)
			if rate := decodeAt[float64](t, got, "/units/0/summary/rate/median"); !(rate > 28) {
				t.Errorf("beside %d others, with months of 30 and %s: a rate of %v", others, wild, rate)
			}
		}
	}
}

// The model treats successes and failures alike.
func TestPoolingSuccessesMirrorsPoolingFailures(t *testing.T) {
	s := start(t)
	ask := func(goal string, threshold float64, successes func(trials int) int) reply {
		var units []string
		for i := range 40 {
			units = append(units, fmt.Sprintf(`{"name":%d,"data":{"successes":%d,"trials":%d}}`, i, successes(100+7*i), 100+7*i))
		}
		const format = `{"goal":%q,"seed":1,"summary":{"thresholds":[%v],"draws":1},"units":[%s]}`
		return s.answer("/v1/pool/binomial", fmt.Sprintf(format, goal, threshold, strings.Join(units, ",")))
	}
	rare := ask("minimize", 0.125, func(trials int) int { return trials % 31 })
	common := ask("maximize", 0.875, func(trials int) int { return trials - trials%31 })
	for _, at := range []string{"/units/3/summary/probability/", "/new_unit/summary/probability/", "/population/summary/mean/"} {
		for figure, mirrored := range map[string]string{
			"mean": "mean", "mode": "mode", "draws/0": "draws/0", "interval/lower": "interval/upper", "hdi/upper": "hdi/lower",
			"thresholds/0/above": "thresholds/0/above",
		} {
			if sum := decodeAt[float64](t, rare, at+figure) + decodeAt[float64](t, common, at+mirrored); !(math.Abs(sum-1) < 1e-9) {
				t.Errorf("%s%s and its mirror image add up to %v", at, figure, sum)
			}
		}
	}
	if rare.at("/units/3/rank/median") != common.at("/units/3/rank/median") {
		t.Error("the ranks differ")
	}
}

// BenchmarkAlert sets each alert beside the plain posterior of its history. Run it with -cpu 1.
func BenchmarkAlert(b *testing.B) {
	for _, family := range []string{"poisson", "binomial"} {
		for _, c := range []struct {
			periods           int
			size, mean, noise float64
		}{{1440, 2e3, 5, 0.001}, {1440, 2e3, 50, 0.3}, {1440, 1e5, 500, 0.001}, {1440, 1e5, 500, 0.3}, {1440, 1e5, 0.002, 0.001}, {24, 2e3, 50, 0.3}, {24, 1e5, 50, 0.3}} {
			rng := rand.New(rand.NewPCG(1, 1))
			probability := varying(rng, c.mean/c.size, c.noise)
			history := countsOf(b, rng, family, sizesNear(rng, c.size, c.periods), probability)
			current := countsOf(b, rng, family, []float64{c.size}, probability)
			name := fmt.Sprintf("%s/periods=%d/size=%v/mean=%v/noise=%v", family, c.periods, c.size, c.mean, c.noise)
			b.Run(name+"/posterior", func(b *testing.B) { benchmarkPost(b, "/v1/posterior/"+family, `{"data":`+history+`}`) })
			b.Run(name+"/alert", func(b *testing.B) {
				benchmarkPost(b, "/v1/anomaly/"+family, `{"history":`+history+`,"current":`+current+`}`)
			})
		}
	}
}
