package main

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"runtime"
	"slices"
	"sync"
	"time"
)

const (
	overload     = 10 // times the capacity
	loadDuration = 2 * time.Minute
	lightRate    = 100 // exact answers and probes a second
	lightTarget  = 50 * time.Millisecond
)

// tally is what came back from one stream of calls.
type tally struct {
	sync.Mutex
	statuses  map[int]int
	latencies []time.Duration
	failures  []error
}

// offer makes calls at random times, at a mean rate a second. It does not wait for replies, so a slow server gets no less.
func offer(s *server, calls []call, rate float64) *tally {
	t, rng := &tally{statuses: map[int]int{}}, rand.New(rand.NewPCG(1, uint64(len(calls))))
	var running sync.WaitGroup
	start := time.Now()
	for due := start; due.Sub(start) < loadDuration; due = due.Add(time.Duration(rng.ExpFloat64() / rate * float64(time.Second))) {
		time.Sleep(time.Until(due))
		c, sent := calls[rng.IntN(len(calls))], time.Now()
		running.Go(func() {
			status, err := c.verify(s)
			latency := time.Since(sent)
			t.Lock()
			defer t.Unlock()
			t.statuses[status]++
			t.latencies = append(t.latencies, latency)
			if err != nil {
				t.failures = append(t.failures, err)
			}
		})
	}
	running.Wait()
	slices.Sort(t.latencies)
	return t
}

func (t *tally) quantile(p float64) time.Duration {
	return t.latencies[int(p*float64(len(t.latencies)-1))].Round(10 * time.Microsecond)
}

func (t *tally) report(name string) error {
	fmt.Printf("%s: median %v, p99 %v, longest %v", name, t.quantile(0.5), t.quantile(0.99), t.quantile(1))
	for _, status := range slices.Sorted(maps.Keys(t.statuses)) {
		fmt.Printf("; %d × %d", t.statuses[status], status)
	}
	fmt.Println()
	if t.failures != nil {
		return fmt.Errorf("%s: %d failures, the first: %w", name, len(t.failures), t.failures[0])
	}
	return nil
}

// capacity is the calls a second that an idle server answers for as many callers as it has cores.
func capacity(s *server, calls []call) (float64, error) {
	const rounds = 2
	failures, start := make([]error, runtime.GOMAXPROCS(0)), time.Now()
	var callers sync.WaitGroup
	for i := range failures {
		callers.Go(func() {
			for _, c := range slices.Repeat(calls, rounds) {
				_, err := c.verify(s)
				failures[i] = errors.Join(failures[i], err)
			}
		})
	}
	callers.Wait()
	return float64(len(failures)*rounds*len(calls)) / time.Since(start).Seconds(), errors.Join(failures...)
}

// level fails if the last third of a run lies well above the second. The first is left to queues and the heap to fill.
func level(name string, readings []float64) error {
	third := len(readings) / 3
	before, after := median(readings[third:2*third]), median(readings[2*third:])
	fmt.Printf("%s: median %.0f in the second third, %.0f in the last, %.0f at most\n", name, before, after, slices.Max(readings))
	if after > 1.25*before {
		return fmt.Errorf("%s grew", name)
	}
	return nil
}

// measureLoad takes every expected reply from another replica, so that it also shows that two agree byte for byte.
func measureLoad(binary string) error {
	heavy, light, err := expectedCalls(binary)
	if err != nil {
		return err
	}
	s, err := startServer(binary, "--memory-bytes", "512000000")
	if err != nil {
		return err
	}
	defer s.stop()
	rate, err := capacity(s, heavy)
	if err != nil {
		return err
	}
	fmt.Printf("capacity: %.1f heavy calls a second; offering %d times that, and %d light calls, for %v\n", rate, overload, lightRate, loadDuration)

	var heavyTally, lightTally *tally
	var streams sync.WaitGroup
	streams.Go(func() { heavyTally = offer(s, heavy, overload*rate) })
	streams.Go(func() { lightTally = offer(s, light, lightRate) })
	var goroutines, megabytes []float64
	for start := time.Now(); time.Since(start) < loadDuration; time.Sleep(time.Second) {
		read, readErr := s.gauges("go_goroutines", "process_resident_memory_bytes")
		goroutines, megabytes, err = append(goroutines, read[0]), append(megabytes, read[1]/1e6), errors.Join(err, readErr)
	}
	streams.Wait()

	err = errors.Join(err, heavyTally.report("heavy"), lightTally.report("light"), level("goroutines", goroutines), level("resident MB", megabytes))
	if lightTally.quantile(0.99) > lightTarget || lightTally.statuses[http.StatusOK] != len(lightTally.latencies) {
		err = errors.Join(err, fmt.Errorf("light calls should all be answered, with a p99 under %v", lightTarget))
	}
	client.CloseIdleConnections()
	time.Sleep(time.Second)
	left, readErr := s.gauges("go_goroutines", "bayesd_memory_reserved_bytes", "bayesd_queue_depth")
	fmt.Printf("afterwards: %.0f goroutines, %.0f bytes reserved, %.0f waiting; the peak was %.0f MB\n", left[0], left[1], left[2], s.peakMegabytes())
	if left[0] > 20 || left[1]+left[2] != 0 {
		err = errors.Join(err, errors.New("the server did not come to rest"))
	}
	return errors.Join(err, readErr)
}
