package main

import (
	"errors"
	"fmt"
	"strings"
)

// cost is what one request takes of a fresh server.
type cost struct{ seconds, gradients, megabytes float64 }

const repeats = 3

// measure gives the median time of a few fresh servers, and the greatest of their peaks. A request that is meant
// to be refused need not converge.
func measure(binary, model, data string, refused bool) (cost, error) {
	var c cost
	var times []float64
	for range repeats {
		server, err := startServer(binary)
		if err != nil {
			return c, err
		}
		fit := server.converged
		if refused {
			fit = server.fit
		}
		reply, err := fit([2]string{"model", model}, [2]string{"data", data})
		c.gradients, c.megabytes, times = reply.Diagnostics.Gradients, max(c.megabytes, server.peakMegabytes()), append(times, reply.seconds)
		if server.stop(); err != nil {
			return c, err
		}
	}
	c.seconds = median(times)
	return c, nil
}

// regression is a linear predictor of x1 to xk, and its priors.
func regression(k int) (predictor, priors string) {
	var sum, statements strings.Builder
	for j := 1; j <= k; j++ {
		fmt.Fprintf(&sum, " + b%d * x%d", j, j)
		fmt.Fprintf(&statements, "\nb%d ~ Normal(0, 1)", j)
	}
	return "a" + sum.String(), "\na ~ Normal(0, 2)" + statements.String()
}

func measureScaling(binary string) error {
	return errors.Join(moreRows(binary), moreGroups(binary), moreRatings(binary), millionRows(binary))
}

// tenfold measures a model at a size and at ten times that.
func tenfold(binary, what, model string, size int, data func(source, int) dataset) (small, large cost, err error) {
	costs := make([]cost, 2)
	for i, n := range []int{size, 10 * size} {
		if costs[i], err = measure(binary, model, data(newSource(), n).csv(), false); err != nil {
			return small, large, err
		}
		c := costs[i]
		fmt.Printf("%9d %-30s %7.2f s %8.0f gradients %8.1f µs each %6.0f MB\n", n, what, c.seconds, c.gradients, 1e6*c.seconds/c.gradients, c.megabytes)
	}
	return costs[0], costs[1], nil
}

func moreRows(binary string) error {
	predictor, priors := regression(4)
	small, large, err := tenfold(binary, "rows, logistic", "y ~ Bernoulli(p)\nlogit(p) = "+predictor+priors, 10_000, func(s source, rows int) dataset {
		return simulate(rows, nil, func(int) row {
			r := row{}
			r["y"] = s.successes(1, s.predictors(r, 4, 0.5))
			return r
		})
	})
	fmt.Printf("10× the rows: %.1f× the time, %.1f× the memory\n\n", large.seconds/small.seconds, large.megabytes/small.megabytes)
	return err
}

func moreGroups(binary string) error {
	const model = "y ~ Bernoulli(p)\nlogit(p) = a[g] + b * x1\na[g] ~ Normal(m, tau)\nm ~ Normal(0, 2)\nb ~ Normal(0, 1)\ntau ~ Exponential(1)"
	small, large, err := tenfold(binary, "groups of 10, varying intercepts", model, 500, func(s source, groups int) dataset {
		effects := s.normals(groups, 0.3, 0.8)
		return simulate(10*groups, nil, func(i int) row {
			r := row{"g": float64(i % groups)}
			r["y"] = s.successes(1, effects[i%groups]+s.predictors(r, 1, 0))
			return r
		})
	})
	fmt.Printf("10× the groups: %.1f× the time of a gradient, %.1f× the memory\n\n",
		large.seconds/large.gradients/(small.seconds/small.gradients), large.megabytes/small.megabytes)
	return err
}

func moreRatings(binary string) error {
	const model = "y ~ x1 + (1 | rater) + (1 | item)"
	_, _, err := tenfold(binary, "ratings, crossed", model, 7500, func(s source, ratings int) dataset {
		raters, items := s.normals(ratings/25, 0, 0.3), s.normals(ratings/75, 0, 0.5)
		return simulate(ratings, nil, func(int) row {
			rater, item := s.IntN(len(raters)), s.IntN(len(items))
			r := row{"rater": float64(rater), "item": float64(item)}
			r["y"] = s.normal(3+raters[rater]+items[item]+s.predictors(r, 1, 0), 1.2)
			return r
		})
	})
	fmt.Println()
	return err
}

// millionRows times reading alone by a request that is refused once all ten columns have been parsed: its outcome
// is no count.
func millionRows(binary string) error {
	s := newSource()
	data := simulate(1_000_000, nil, func(int) row {
		r := row{}
		r["y"] = s.normal(s.predictors(r, 9, 0.5), 1)
		return r
	}).csv()
	predictor, priors := regression(9)
	reading, readErr := measure(binary, "y ~ Poisson(exp("+predictor+"))"+priors, data, true)
	fitting, fitErr := measure(binary, "y ~ Normal("+predictor+", sigma)\nsigma ~ Exponential(1)"+priors, data, false)
	fmt.Printf("1,000,000 rows by 10 (%d MB), normal: read in %.2f s, fitted in %.2f s (%.2f×), %.0f MB\n",
		len(data)/1e6, reading.seconds, fitting.seconds, fitting.seconds/reading.seconds, fitting.megabytes)
	return errors.Join(readErr, fitErr)
}
