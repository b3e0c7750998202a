package main

import (
	"runtime/debug"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

const (
	leastMemory = 128 << 20
	// Requests may hold requestShare of the memory. The collector keeps the process under collectorShare, and the gap
	// between the two is room for garbage, connections and errors in the estimates.
	requestShare   = 0.55
	collectorShare = 0.8
)

// limitMemory tells the collector of the process's limit, which is the least of those that apply unless one is given, and
// returns the budget for requests.
func limitMemory(limit int64) (requests int64) {
	runtimeLimit := debug.SetMemoryLimit(-1)
	if limit == 0 {
		limit = runtimeLimit
		for _, source := range []memlimit.Provider{memlimit.FromCgroup, memlimit.FromSystem} {
			if bytes, err := source(); err == nil && bytes < uint64(limit) {
				limit = int64(bytes)
			}
		}
	}
	debug.SetMemoryLimit(min(runtimeLimit, int64(collectorShare*float64(limit))))
	return int64(requestShare * float64(limit))
}
