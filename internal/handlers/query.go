package handlers

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"bayesd/internal/chart"
	"bayesd/internal/contract"
	"bayesd/internal/fault"
)

// query says how to answer, and never what.
type query struct {
	timeout time.Duration
	width   int // of plots
}

// readQuery refuses all else: an ignored ?seed=7 would change the question.
func (s *Server) readQuery(r *http.Request, schema contract.Schema) (query, error) {
	q := query{s.config.Timeout, chart.UsualWidth}
	if r.URL.RawQuery == "" {
		return q, nil
	}
	misplaced := fault.At("", "the query may hold only timeout and a plot's width, each once, as in ?timeout=2s; "+
		"everything else goes in the body")
	given, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return q, misplaced
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		switch text := given.Get(name); {
		case len(given[name]) > 1:
			return q, misplaced
		case name == "timeout":
			asked, err := time.ParseDuration(text)
			if err != nil || asked <= 0 {
				return q, fault.At("", "timeout must be a positive duration such as 2s or 500ms, not %s", fault.Quote(text))
			}
			q.timeout = min(q.timeout, asked)
		case name == "width" && !slices.Contains(schema.Offers, mediaSVG):
			return q, fault.At("", "this route draws no plot, so it takes no width")
		case name == "width":
			if q.width, err = strconv.Atoi(text); err != nil || q.width < chart.LeastWidth || q.width > chart.GreatestWidth {
				return q, fault.At("", "width must be a whole number of pixels from %d to %d, not %s", chart.LeastWidth,
					chart.GreatestWidth, fault.Quote(text))
			}
		default:
			return q, misplaced
		}
	}
	return q, nil
}
