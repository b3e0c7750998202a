package curve

import (
	"slices"

	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/fault"
)

// subject is one of those for whom a differential equation is solved apart. It has no rows if there are not several.
type subject struct {
	time     string
	rows     []int32
	isMember []bool // of all the rows
}

// subjectOf is the one that was seen at the most times.
func (s *sweeper) subjectOf(outcome *graph.Variable) subject {
	for _, v := range variablesOf(outcome, isSolution) {
		courses := s.design.Data.Courses(v.System)
		if len(courses.Subjects) < 2 {
			continue
		}
		fullest := slices.MaxFunc(courses.Subjects, func(a, b design.Course) int { return len(a.Times) - len(b.Times) })
		chosen := subject{time: v.System.Time.Name, isMember: make([]bool, len(courses.Subject))}
		for row, code := range courses.Subject {
			if code == courses.Subject[fullest.Row] {
				chosen.rows, chosen.isMember[row] = append(chosen.rows, int32(row)), true
			}
		}
		return chosen
	}
	return subject{}
}

// checkSolutions refuses a predictor that must keep one value for the whole of a solution.
func checkSolutions(outcome *graph.Variable, predictor string) error {
	for _, v := range variablesOf(outcome, isSolution) {
		if time := v.System.Time.Name; predictor != time && slices.Contains(graph.Sources(v.Definition()...), predictor) {
			return fault.At("/predictor", "%s is fixed for each solution of %s, whose curve runs along %s",
				fault.Quote(predictor), fault.Quote(v.Name), fault.Quote(time))
		}
	}
	return nil
}
