// Package terminal lays replies out as plain text. It follows a reply's JSON names and shape, so that a new route or field
// needs no work here: summaries and lists of objects become tables, and the rest becomes lines.
package terminal

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"bayesd/internal/bayes/ancestral"
	"bayesd/internal/bayes/assess"
	"bayesd/internal/bayes/infer"
	"bayesd/internal/bayes/portable"
	"bayesd/internal/bayes/summary"
	"bayesd/internal/chart"
	"bayesd/internal/contract"
	"bayesd/internal/fault"
	"bayesd/internal/natural"
)

// page is a reply in the order that it is read: tables, other figures, and then words.
type page struct {
	tables                    []*table
	lines, verdicts, warnings []string
	leftOut                   []string
}

// place is where the walk stands.
type place struct {
	title, label string                  // of the table, and of the row
	name         string                  // of the value, within its row or line
	put          func(name, text string) // takes a single value
}

func joined(a, b string) string { return strings.TrimSpace(a + " " + b) }

// Reply is the text of an answer, given a pointer to its wire type.
func Reply(reply reflect.Value) string {
	var p page
	for name, value := range members(reply.Elem()) {
		var parts []string
		p.walk(value, place{title: name, put: func(name, text string) { parts = append(parts, joined(name, text)) }})
		if parts != nil {
			p.lines = append(p.lines, name+": "+strings.Join(parts, ", "))
		}
	}
	if p.leftOut != nil {
		p.lines = append(p.lines, "only in the JSON reply: "+strings.Join(p.leftOut, ", "))
	}
	var out strings.Builder
	for _, t := range p.tables {
		t.write(&out)
		out.WriteByte('\n')
	}
	for _, paragraph := range [][]string{p.lines, p.verdicts, p.warnings} {
		if paragraph != nil {
			out.WriteString(strings.Join(paragraph, "\n") + "\n\n")
		}
	}
	return strings.TrimSuffix(out.String(), "\n")
}

// members yields the fields that the JSON would have, in its order.
func members(v reflect.Value) func(yield func(string, reflect.Value) bool) {
	return func(yield func(string, reflect.Value) bool) {
		for _, field := range contract.Ordered(v.Type()) {
			if value, written := field.In(v); written && !yield(field.Name, value) {
				return
			}
		}
	}
}

func (p *page) table(title string) *table {
	i := slices.IndexFunc(p.tables, func(t *table) bool { return t.headings[0] == title })
	if i < 0 {
		i, p.tables = len(p.tables), append(p.tables, &table{headings: []string{title}, columns: map[string]int{}})
	}
	return p.tables[i]
}

// row is the place of a new row, which appears once it is given a value.
func (p *page) row(title, label string) place {
	add := sync.OnceValue(func() func(string, string) { return p.table(title).addRow(label) })
	return place{title: title, label: label, put: func(name, text string) { add()(name, text) }}
}

func (p *page) leaveOut(name string) {
	if !slices.Contains(p.leftOut, name) {
		p.leftOut = append(p.leftOut, name)
	}
}

func (p *page) walk(v reflect.Value, at place) {
	switch x := v.Interface().(type) {
	case summary.Table:
		for _, i := range natural.Order(x) {
			p.addSummary(at, fault.Visible(x[i].Name), &x[i].Summary)
		}
	case summary.Summary:
		p.addSummary(at, "", &x)
	case assess.Statistic: // a row each, rather than a table each
		p.walkKind(v, p.row(at.title, joined(at.label, at.name)))
	case []ancestral.StateProbabilities:
		for _, unknown := range x {
			p.addStates(at.title, unknown)
		}
	case infer.Diagnostics:
		p.verdicts = append(p.verdicts, about(at.label)+verdict(x))
	case []fault.Warning:
		for _, w := range x {
			p.warnings = append(p.warnings, fmt.Sprintf("%sWarning (%s): %s", about(at.label), w.Code, fault.Visible(w.Detail)))
		}
	case contract.Draws, []contract.Draws, [][][]float64, *portable.Fit, chart.Picture:
		p.leaveOut(at.title)
	case float64:
		at.put(at.name, figure(x, 4))
	case int, bool:
		at.put(at.name, fmt.Sprint(x))
	default:
		p.walkKind(v, at)
	}
}

func (p *page) walkKind(v reflect.Value, at place) {
	switch kind := v.Kind(); {
	case kind == reflect.String:
		lines := strings.Split(strings.TrimSpace(v.String()), "\n")
		for i := range lines {
			lines[i] = fault.Visible(lines[i])
		}
		if at.label == "" && len(lines) > 1 { // a model
			at.put(at.name, "\n  "+strings.Join(lines, "\n  "))
		} else {
			at.put(at.name, fault.Visible(v.String()))
		}
	case kind == reflect.Pointer && !v.IsNil():
		p.walk(v.Elem(), at)
	case kind == reflect.Struct:
		if at.label != "" && at.name != "" { // an object within a row would make its table too wide
			at = p.row(joined(at.title, at.name), at.label)
		}
		for name, value := range members(v) {
			inner := at
			if inner.name = joined(at.name, name); name != "name" || at.label == "" {
				p.walk(value, inner)
			}
		}
	case kind == reflect.Slice:
		p.walkList(v, at)
	}
}

// walkList makes a row of each object or table, and one value of a list of numbers or names.
func (p *page) walkList(v reflect.Value, at place) {
	var items []string
	for i := range v.Len() {
		item := v.Index(i)
		if kind := item.Kind(); kind != reflect.Struct && kind != reflect.Slice {
			p.walk(item, place{label: at.label, put: func(_, text string) { items = append(items, cmp.Or(text, absent)) }})
			continue
		}
		title, label := joined(at.title, at.name), strconv.Itoa(i+1)
		if item.Kind() == reflect.Struct {
			if name := item.FieldByName("Name"); name.IsValid() {
				label = cmp.Or(fault.Visible(name.String()), label)
			}
			if _, value, isMember := contract.Member(item.Type()); isMember {
				item = item.FieldByIndex(value.Index)
			}
		}
		p.walk(item, p.row(title, joined(at.label, label)))
	}
	if items != nil {
		at.put(at.name, strings.Join(items, ", "))
	}
}

func (p *page) addSummary(at place, quantity string, s *summary.Summary) {
	put, round := p.row(joined(at.title, at.name), joined(at.label, quantity)).put, rounding(s)
	put("mean", round(s.Mean))
	put("sd", round(s.SD))
	put(fault.Percent((1-s.Interval.Level)/2), round(s.Interval.Lower))
	put("50%", round(s.Median))
	put(fault.Percent((1+s.Interval.Level)/2), round(s.Interval.Upper))
	for _, q := range s.Quantiles {
		put(fault.Percent(q.P), round(q.Value))
	}
	for _, t := range s.Thresholds {
		put("P(<"+fault.Number(t.Value)+")", chance(t.Below, t.At+t.Above))
		if t.At > 0 {
			put("P(="+fault.Number(t.Value)+")", figure(t.At, 3))
		}
		put("P(>"+fault.Number(t.Value)+")", chance(t.Above, t.At+t.Below))
	}
	if s.Convergence != nil {
		put("rhat", toPlace(s.RHat, -3))
		put("ess_bulk", toPlace(s.ESSBulk, 0))
		put("ess_tail", toPlace(s.ESSTail, 0))
	}
	if len(s.Density) > 0 {
		p.leaveOut("density")
	}
	if len(s.Draws) > 0 {
		p.leaveOut("draws")
	}
}

func about(label string) string {
	if label == "" {
		return ""
	}
	return label + ": "
}

func verdict(d infer.Diagnostics) string {
	words := "The fit converged."
	if !d.Converged {
		words = "The fit did NOT converge, so do not rely on its figures."
	}
	if d.Sampling == nil {
		return words
	}
	return fmt.Sprintf("%s Worst R-hat %s, least effective sample size %s, divergences %d.",
		words, toPlace(d.MaxRHat, -3), toPlace(min(d.MinESSBulk, d.MinESSTail), 0), d.Divergences)
}
