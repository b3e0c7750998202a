package portable

import (
	"maps"
	"slices"

	"bayesd/internal/bayes/design"
)

// Clock is design.ClockEnd, known by its index.
type Clock struct {
	Of          string  `json:"of"`
	Step        float64 `json:"step"`
	IsFileOrder bool    `json:"is_file_order,omitzero"`
	Rows        int     `json:"rows"`
	Panels      []Panel `json:"panels"`
}

// Panel is design.Span, with its label.
type Panel struct {
	Label string  `json:"label"`
	First float64 `json:"first"`
	Last  float64 `json:"last"`
	Steps int     `json:"steps"`
}

// Origin is the time at which the solution of a differential equation starts, for one subject.
type Origin struct {
	Of      string  `json:"of"`
	Subject string  `json:"subject"`
	Time    float64 `json:"time"`
}

// Places is design.Places, of one smooth function.
type Places struct {
	Of     string      `json:"of"`
	Points [][]float64 `json:"points"`
}

// keepTimesAndPlaces adds what format 1 lacks, but for the carry.
func (f *Fit) keepTimesAndPlaces(learned design.Learned) {
	for _, of := range slices.Sorted(maps.Keys(learned.Clocks)) {
		end := learned.Clocks[of]
		clock := Clock{Of: of, Step: end.Step, IsFileOrder: end.IsFileOrder, Rows: end.Rows}
		for _, label := range slices.Sorted(maps.Keys(end.Panels)) {
			span := end.Panels[label]
			clock.Panels = append(clock.Panels, Panel{label, span.First, span.Last, span.Steps})
		}
		f.Clocks = append(f.Clocks, clock)
	}
	for _, of := range slices.Sorted(maps.Keys(learned.Origins)) {
		for _, subject := range slices.Sorted(maps.Keys(learned.Origins[of])) {
			f.Origins = append(f.Origins, Origin{of, subject, learned.Origins[of][subject]})
		}
	}
	for _, of := range slices.Sorted(maps.Keys(learned.Places)) {
		f.Places = append(f.Places, Places{of, learned.Places[of].Points})
	}
}

func (f *Fit) restoreTimesAndPlaces(learned design.Learned) {
	for _, clock := range f.Clocks {
		end := design.ClockEnd{Step: clock.Step, IsFileOrder: clock.IsFileOrder, Rows: clock.Rows, Panels: map[string]design.Span{}}
		for _, panel := range clock.Panels {
			end.Panels[panel.Label] = design.Span{First: panel.First, Last: panel.Last, Steps: panel.Steps}
		}
		learned.Clocks[clock.Of] = end
	}
	for _, origin := range f.Origins {
		if learned.Origins[origin.Of] == nil {
			learned.Origins[origin.Of] = map[string]float64{}
		}
		learned.Origins[origin.Of][origin.Subject] = origin.Time
	}
	for _, places := range f.Places {
		learned.Places[places.Of] = design.Places{Points: places.Points}
	}
}
