package design

import (
	"bayesd/internal/bayes/graph"
	"bayesd/internal/fault"
)

// Courses are the solves of a system of differential equations that one table needs.
type Courses struct {
	Subjects []Course
	// Subject and Place give, for each row, its course and its place among that one's Times.
	Subject, Place []int32
}

// Course is one subject's.
type Course struct {
	// Row is its earliest, whose data hold for all its time.
	Row   int32
	Start float64
	Times []float64 // distinct, and in order
}

func (d *Design) learnSystems() {
	for _, system := range d.Model.Systems {
		d.Learned.Origins[system.Key()] = map[string]float64{}
		d.Data.Courses(system)
	}
}

// Courses refuses a time before the start, and data in the equations that change within a subject.
func (d *Data) Courses(system *graph.System) *Courses {
	if d.coursesOf[system] != nil {
		return d.coursesOf[system]
	}
	t := d.timeline(system.Subject, system.Time)
	c := &Courses{Subject: make([]int32, len(t.times)), Place: make([]int32, len(t.times))}
	inputs := inputsOf(system)
	for subject, rows := range t.rowsByPanel {
		course := Course{Row: rows[0], Start: d.startOf(system, t, rows[0])}
		for _, row := range rows {
			if len(course.Times) == 0 || t.times[row] > course.Times[len(course.Times)-1] {
				course.Times = append(course.Times, t.times[row])
			}
			c.Subject[row], c.Place[row] = int32(subject), int32(len(course.Times)-1)
			for _, e := range inputs {
				d.requireUnchanged(system, e, rows[0], row)
			}
		}
		c.Subjects = append(c.Subjects, course)
	}
	d.coursesOf[system] = c
	return c
}

func (d *Data) startOf(system *graph.System, t timeline, earliest int32) float64 {
	origins, subject := d.learned.Origins[system.Key()], LabelAt(t.panels, int(earliest))
	start, isFitted := origins[subject]
	switch {
	case system.From != nil:
		d.RequirePresent(system.From, []int32{earliest})
		if d.isDate(system.From) != d.isDate(system.Time) {
			fail(system.From.Errorf("%s and the time of the initial value must both be dates, or both be numbers", system.Time))
		}
		start = d.Values(system.From).At(int(earliest))
	case d.isFitted:
		start = t.times[earliest]
		origins[subject] = start
	case !isFitted:
		start = t.times[earliest]
	}
	if t.times[earliest] < start {
		fail(d.ErrorInRow(system.Time, int(earliest), "%s lies before the initial value of %s; a solution goes only forward from there",
			t.text(earliest), fault.Quote(system.Key())))
	}
	return start
}

// inputsOf are the columns in the equations and their initial values, but for the time.
func inputsOf(system *graph.System) (columns []*graph.Expr) {
	var roots []*graph.Expr
	for _, v := range system.States {
		roots = append(roots, v.Definition()...)
	}
	graph.Reach(func(e *graph.Expr) bool {
		if e.Kind == graph.Row {
			fail(e.Errorf("a differential equation runs between the rows, so cannot use what has a value in each"))
		}
		if e.Kind == graph.Column && e.ByRow && e.Name != system.Time.Name {
			columns = append(columns, e)
		}
		return !e.IsStatistic()
	}, roots...)
	return columns
}

func (d *Data) requireUnchanged(system *graph.System, e *graph.Expr, first, row int32) {
	if d.IsPresent(e, int(row)) && d.IsPresent(e, int(first)) && codeAt(d.labels(e), int(row)) != codeAt(d.labels(e), int(first)) {
		fail(d.ErrorInRow(e, int(row), "it differs from row %d, but the equation of %s needs one value for the whole of a solution; "+
			"to solve for each subject apart, write %[2]s[subject, first] = …, and write what changes as a formula of %s",
			first+1, fault.Clip(system.Key()), system.Time))
	}
}
