package mode

import (
	"cmp"
	"math"
	"slices"
)

// profile is a log density at points along a line, in ascending order of position.
type profile []profilePoint

type profilePoint struct{ at, density, slope float64 }

// risesTo gives three estimates of the change in the density from a to the next point b: by the slope at a, by the
// chord, and by the slope at b. The slopes reveal a peak that lies between the two. A change smaller than noise may
// be rounding.
func (a profilePoint) risesTo(b profilePoint) (rises [3]float64, noise float64) {
	width := b.at - a.at
	noise = 1e-6 * (1 + min(math.Abs(a.density), math.Abs(b.density)))
	return [3]float64{a.slope * width, b.density - a.density, b.slope * width}, noise
}

// nearest is the index of the first point at or after a position, or else of the last point.
func (p profile) nearest(at float64) int {
	i, _ := slices.BinarySearchFunc(p, at, func(s profilePoint, at float64) int { return cmp.Compare(s.at, at) })
	return min(i, len(p)-1)
}

// integrate finds the densities from the slopes, by the trapezium rule. It works outwards, since far slopes may be
// huge.
func (p profile) integrate(origin float64) {
	step := func(from, to int) {
		p[to].density = p[from].density + (p[to].at-p[from].at)*(p[from].slope+p[to].slope)/2
	}
	start := p.nearest(origin)
	for i := start + 1; i < len(p); i++ {
		step(i-1, i)
	}
	for i := start - 1; i >= 0; i-- {
		step(i+1, i)
	}
}

// peaks returns the top of each basin, except the one that holds the origin.
func (p profile) peaks(coordinate int, origin float64) (peaks []Peak) {
	for _, h := range p.basins() {
		if origin < h.from || origin > h.to {
			peaks = append(peaks, Peak{[]Move{{coordinate, h.top.at}}, h.top.density - p[p.nearest(origin)].density})
		}
	}
	return peaks
}

// basin is the stretch between two local minima, and the highest point beside its maximum.
type basin struct {
	from, to float64
	top      profilePoint
}

func (p profile) basins() []basin {
	var found []basin
	from := math.Inf(-1)
	rising := false
	for i := 1; i < len(p); i++ {
		a, b := p[i-1], p[i]
		rises, noise := a.risesTo(b)
		for _, rise := range rises {
			switch {
			case rise > noise && !rising:
				rising = true
				if len(found) > 0 {
					found[len(found)-1].to = b.at
					from = a.at
				}
			case rise < -noise && rising:
				rising = false
				top := a
				if b.density > a.density {
					top = b
				}
				found = append(found, basin{from, math.Inf(1), top})
			}
		}
	}
	return found
}
