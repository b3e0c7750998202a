package main

import (
	"context"
	"crypto/sha256"
	"encoding/csv"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"gonum.org/v1/gonum/stat"

	"bayesd/internal/bayes/summary"
	"bayesd/internal/parallel"
)

const (
	chains = 4
	draws  = 1000
	seeds  = 3
)

// timing is the least bulk or tail ESS over a fit's parameters, and its wall time with warm-up.
type timing struct{ ess, seconds float64 }

func timed(parameters map[string][][]float64, seconds float64) timing {
	t, summarizer := timing{math.Inf(1), seconds}, summary.NewSummarizer(summary.Options{}, chains, draws)
	for _, byChain := range parameters {
		s := summarizer.Diagnose(slices.Concat(byChain...))
		t.ess = min(t.ess, s.ESSBulk, s.ESSTail)
	}
	return t
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[len(sorted)/2] + sorted[(len(sorted)-1)/2]) / 2
}

// overSeeds gives the median time and the median effective draws per second.
func overSeeds(fit func(seed string) (timing, error)) (seconds, rate float64, err error) {
	var times, rates []float64
	for seed := 1; seed <= seeds; seed++ {
		t, err := fit(strconv.Itoa(seed))
		if err != nil {
			return 0, 0, err
		}
		times, rates = append(times, t.seconds), append(rates, t.ess/t.seconds)
	}
	return median(times), median(rates), nil
}

func compareWithStan(binary string, stan stan, words []string) error {
	server, err := startServer(binary)
	if err != nil {
		return err
	}
	defer server.stop()
	fmt.Printf("%-24s %9s %9s %9s %9s %7s\n", "model", "bayesd s", "ESS/s", "Stan s", "ESS/s", "ratio")
	var ratios []float64
	for _, name := range slices.Sorted(maps.Keys(datasets)) {
		if len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) }) {
			continue
		}
		ratio, err := compareOne(server, stan, name)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		ratios = append(ratios, ratio)
	}
	if stan.home != "" && ratios != nil {
		fmt.Printf("against CmdStan (%s): geometric mean %.1f, median %.1f, worst %.1f\n", stan.metric, stat.GeometricMean(ratios, nil), median(ratios), slices.Min(ratios))
	}
	return nil
}

func compareOne(server *server, stan stan, name string) (ratio float64, err error) {
	model, modelErr := os.ReadFile(filepath.Join("bench", "models", name+".txt"))
	data, dataErr := datasets[name](newSource()).json()
	if err := errors.Join(modelErr, dataErr); err != nil {
		return 0, err
	}
	seconds, rate, err := overSeeds(func(seed string) (timing, error) {
		reply, err := server.converged([2]string{"model", string(model)}, [2]string{"data", string(data)}, [2]string{"seed", seed}, [2]string{"include", "draws"})
		return timed(reply.Draws, reply.seconds), err
	})
	defer fmt.Println()
	if fmt.Printf("%-24s %9.4f %9.0f", name, seconds, rate); err != nil || stan.home == "" {
		return 0, err
	}
	stanSeconds, stanRate, err := overSeeds(func(seed string) (timing, error) { return stan.sample(name, data, seed) })
	fmt.Printf(" %9.3f %9.0f %7.1f", stanSeconds, stanRate, rate/stanRate)
	return rate / stanRate, err
}

// stan is an installation of CmdStan.
type stan struct{ home, metric, scratch string }

// compile builds a program once, in the user's cache, and returns the names that its first line says to report.
func (s stan) compile(name string) (binary string, reported []string, err error) {
	source, sourceErr := os.ReadFile(filepath.Join("bench", "models", name+".stan"))
	cache, cacheErr := os.UserCacheDir()
	if err := errors.Join(sourceErr, cacheErr); err != nil {
		return "", nil, err
	}
	firstLine, _, _ := strings.Cut(string(source), "\n")
	reported = strings.Fields(strings.TrimPrefix(firstLine, "// report:"))
	hash := sha256.Sum256(append([]byte(s.home), source...))
	binary = filepath.Join(cache, "bayesd-bench", fmt.Sprintf("m%x", hash[:8]))
	if _, err := os.Stat(binary); err == nil {
		return binary, reported, nil
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(binary), 0o755), os.WriteFile(binary+".stan", source, 0o644)); err != nil {
		return "", nil, err
	}
	return binary, reported, command("make", "-s", "-C", s.home, binary).Run()
}

// sample runs the chains as processes, as many at once as there are cores. Compiling is not timed.
func (s stan) sample(name string, data []byte, seed string) (timing, error) {
	binary, reported, err := s.compile(name)
	dataFile := filepath.Join(s.scratch, "data.json")
	if err := errors.Join(err, os.WriteFile(dataFile, data, 0o644)); err != nil {
		return timing{}, err
	}
	output := func(chain int) string { return filepath.Join(s.scratch, fmt.Sprint(chain, ".csv")) }
	start := time.Now()
	err = parallel.For(context.Background(), chains, func(chain int) error {
		c := command(binary, "sample", "algorithm=hmc", "metric="+s.metric, fmt.Sprint("id=", chain+1), "random", "seed="+seed,
			"output", "refresh=0", "file="+output(chain), "data", "file="+dataFile)
		c.Stderr = nil // it reports every rejected proposal
		return c.Run()
	})
	seconds := time.Since(start).Seconds()

	parameters := map[string][][]float64{}
	for chain := 0; chain < chains && err == nil; chain++ {
		err = readStanDraws(output(chain), reported, parameters)
	}
	if err != nil {
		return timing{}, err
	}
	return timed(parameters, seconds), nil
}

func readStanDraws(file string, reported []string, parameters map[string][][]float64) error {
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	reader := csv.NewReader(strings.NewReader(string(text)))
	reader.Comment = '#'
	records, err := reader.ReadAll()
	if err != nil {
		return err
	}
	for column, name := range records[0] {
		if base, _, _ := strings.Cut(name, "."); !slices.Contains(reported, base) {
			continue
		}
		chain := make([]float64, len(records)-1)
		for i := range chain {
			if chain[i], err = strconv.ParseFloat(records[i+1][column], 64); err != nil {
				return err
			}
		}
		parameters[name] = append(parameters[name], chain)
	}
	return nil
}
