package regression

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat/combin"

	"bayesd/internal/bayes/graph"
	"bayesd/internal/fault"
)

// scale is what the default priors know of a linear predictor, as text in the notation.
type scale struct {
	centre string // its value in a typical row
	unit   string // about its spread over the rows
	// reach is the prior's sd, in units, for the effect of one sd of a predictor. That of a label, or of the intercept, is twice
	// as much, since the sd of a 0 or 1 is at most a half.
	reach float64
}

// A normal outcome loses nothing by priors so wide that even nearly collinear terms keep their estimates. On a log or logit scale,
// the 2.5 of Gelman, Jakulin, Pittau and Su (2008) keeps separated data from running off.
const (
	normalReach = 10
	linkReach   = 2.5
)

func linkScale(centre string) scale { return scale{centre, "1", linkReach} }

// per is so many units for each sd of the numbers in a term.
func (s scale) per(units float64, p powers) string {
	parts := []string{product(fault.Number(units), s.unit)}
	for _, base := range slices.Sorted(maps.Keys(p)) {
		parts = append(parts, power("sd("+base+")", p[base]))
	}
	return strings.Join(parts, " / ")
}

// coefficient is a term's parameter.
type coefficient struct {
	name string
	term term
	// isContrast holds the factors that are set against their first label. The others have an effect for every label.
	isContrast map[*variable]bool
	powers     powers
}

// predictor writes one linear predictor.
type predictor struct {
	*writer
	scale
	prefix       string // of its names, if the model has several
	side         rightSide
	coefficients []coefficient
}

func (w *writer) newPredictor(prefix string, side rightSide, s scale) *predictor {
	p := &predictor{writer: w, scale: s, prefix: prefix, side: side}
	for i, t := range side.terms {
		c := coefficient{term: t, isContrast: contrastsOf(t, side.terms[:i]), powers: t.powers()}
		if len(t.of(smooth))+len(t.of(monotonic)) == 0 {
			c.name = w.parameter("b", prefix, t.words())
			p.coefficients = append(p.coefficients, c)
		} else if len(t) > 1 {
			fail(t[0].expr, "s(…) and mo(…) cannot be in an interaction; for that, use the full notation")
		}
	}
	return p
}

// contrastsOf follows R: a factor is set against its first label if the rest of its term is in the model already.
func contrastsOf(t term, earlier []term) map[*variable]bool {
	isContrast := map[*variable]bool{}
	for _, f := range t.of(factor) {
		isContrast[f] = slices.ContainsFunc(earlier, func(other term) bool {
			lacks := func(v *variable) bool { return v != f && !slices.Contains(other, v) }
			return !slices.ContainsFunc(t, lacks) && other.of(slope).equals(t.of(slope)) && len(other) == len(other.of(slope))+len(other.of(factor))
		})
	}
	return isContrast
}

// write gives the right side of the predictor's formula, and writes its priors.
func (p *predictor) write(coefficients []coefficient) string {
	var terms []string
	p.warnOfCollinear()
	for _, c := range coefficients {
		terms = append(terms, product(p.indexed(c), c.term.of(slope).join(" * ", (*variable).operand)))
		p.coefficientPrior(c)
	}
	for _, t := range p.side.terms {
		if len(t.of(smooth)) > 0 {
			terms = append(terms, p.smooth(t[0]))
		} else if len(t.of(monotonic)) > 0 {
			terms = append(terms, p.monotonic(t[0]))
		}
	}
	for _, offset := range p.side.offsets {
		terms = append(terms, offset.operand())
	}
	return sum(append(terms, p.groupTerms()...)...)
}

// indexed is the coefficient of each row's labels.
func (p *predictor) indexed(c coefficient) string {
	factors := c.term.of(factor)
	if len(factors) == 0 {
		return c.name
	}
	return c.name + "[" + factors.join(", ", func(f *variable) string {
		if c.isContrast[f] {
			return fmt.Sprintf("%s(%s, %s)", graph.Contrast, f.text(), quoted(p.levelsOf(f)[0]))
		}
		return "factor(" + f.text() + ")"
	}) + "]"
}

func (p *predictor) coefficientPrior(c coefficient) {
	centre, reach := "0", p.reach
	if len(c.powers) == 0 || len(c.term.of(factor)) > 0 {
		reach *= 2
	}
	shifts := p.shifts(c)
	if p.isIntercept(c) {
		centre = p.centre
		for _, offset := range p.side.offsets {
			shifts = append(shifts, "mean("+offset.text()+")")
		}
	}
	mean, sd := less(centre, shifts...), p.per(reach, c.powers)
	if p.isAuthors[c.name] && len(c.term.of(factor)) > 0 {
		mean, sd = p.withElementPriors(c, mean, sd)
	}
	p.prior(c.name, "Normal(%s, %s)", mean, sd)
}

// isIntercept holds for the first term that has no number and no contrast.
func (p *predictor) isIntercept(c coefficient) bool {
	first := slices.IndexFunc(p.coefficients, func(other coefficient) bool {
		return len(other.powers) == 0 && !slices.Contains(slices.Collect(maps.Values(other.isContrast)), true)
	})
	return first >= 0 && p.coefficients[first].name == c.name
}

// shifts are what would be added to a coefficient if every number were centred. With x = c + m, a term b xⁿ gives the coefficient
// of cᵏ the share b C(n, k) mⁿ⁻ᵏ.
func (p *predictor) shifts(c coefficient) (shifts []string) {
	for _, higher := range p.coefficients {
		multiple, means := 1, []string{}
		for _, base := range slices.Sorted(maps.Keys(higher.powers)) {
			if n, k := higher.powers[base], c.powers[base]; n > k {
				multiple *= combin.Binomial(n, k)
				means = append(means, power("mean("+base+")", n-k))
			}
		}
		holdsAll := !slices.ContainsFunc(slices.Collect(maps.Keys(c.powers)), func(base string) bool { return higher.powers[base] < c.powers[base] })
		if share := p.shareOf(higher, c); holdsAll && len(means) > 0 && share != "" {
			shifts = append(shifts, product(strconv.Itoa(multiple), share, product(means...)))
		}
	}
	return shifts
}

// shareOf is a higher term's coefficient for the labels that a lower one's stands for. It is empty if that is 0.
func (p *predictor) shareOf(higher, lower coefficient) string {
	factors := higher.term.of(factor)
	for f, isContrast := range lower.isContrast {
		if isContrast && !slices.Contains(factors, f) {
			return ""
		}
	}
	for _, f := range factors {
		isShared := slices.Contains(lower.term, f)
		switch {
		case isShared && (higher.isContrast[f] || !lower.isContrast[f]):
			continue
		case higher.isContrast[f] || len(factors) > 1:
			return ""
		}
		atFirst := higher.name + "[" + quoted(p.levelsOf(f)[0]) + "]"
		if isShared {
			return "(" + p.indexed(higher) + " - " + atFirst + ")"
		}
		return atFirst
	}
	return p.indexed(higher)
}

func (p *predictor) smooth(x *variable) string {
	name, sd := p.parameter("s", p.prefix, x.words()), p.parameter("sd_s", p.prefix, x.words())
	if !p.isAuthors[name] {
		p.prior(name, "Spline(%s)", sd)
		p.prior(sd, "Exponential(1 / %s)", p.unit)
	}
	return name + "[" + x.text() + "]"
}

// monotonic is as in Bürkner and Charpentier (2020): the coefficient is the mean step from one value to the next, and a simplex
// shares out their total.
func (p *predictor) monotonic(x *variable) string {
	values := x.distinct()
	if p.schema.IsOpen {
		values = []float64{1, 2, 3}
	}
	steps := len(values) - 1
	if steps < 2 || steps > graph.MaxCategories {
		fail(x.expr, "mo needs 3 to %d different values, and %s has %d", graph.MaxCategories+1, show(x.expr), len(values))
	}
	b, shares := p.parameter("b", p.prefix, x.words()), p.parameter("simo", p.prefix, x.words())
	reached := p.own("mo", p.prefix, x.words())
	var parts []string
	for k, value := range values[1:] {
		parts = append(parts, fmt.Sprintf("%s[%d] * (%s >= %s)", shares, k+1, x.operand(), fault.Number(value)))
	}
	p.prior(b, "Normal(0, %s / %d)", p.per(2*p.reach, nil), steps)
	p.prior(shares, "Dirichlet(c(%s1))", strings.Repeat("1, ", steps-1))
	p.derive(reached, "%s", sum(parts...))
	return fmt.Sprintf("%s * %d * %s[factor(%s)]", b, steps, reached, x.text())
}
