package regression

import (
	"fmt"
	"slices"
	"strings"

	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/syntax"
)

// effect is one column of a bar's left side, with the names that it has in a group.
type effect struct {
	words  string
	column string // empty for the intercept
	powers powers
	name   string
	sd     string
}

func (p *predictor) groupTerms() (terms []string) {
	hasEffect := map[string]bool{}
	for _, bar := range p.side.bars {
		for _, group := range p.groupsOf(bar) {
			effects := p.effectsOf(bar)
			for _, e := range effects {
				key := group.words() + "\n" + e.words
				if hasEffect[key] {
					fail(bar, "%s varies by %s in two terms; keep one, or leave an intercept out with 0 +", e.words, group.words())
				}
				hasEffect[key] = true
			}
			terms = append(terms, p.vary(effects, group, bar.Op == "|")...)
		}
	}
	return terms
}

// groupsOf reads the right of a bar, on which every variable is labels.
func (w *writer) groupsOf(bar *syntax.Binary) []term {
	var asFactors func(e syntax.Expr) syntax.Expr
	asFactors = func(e syntax.Expr) syntax.Expr {
		if b, isBinary := e.(*syntax.Binary); isBinary && slices.Contains([]string{"+", "*", "/", ":"}, b.Op) {
			return &syntax.Binary{Pos: b.Pos, Op: b.Op, X: asFactors(b.X), Y: asFactors(b.Y)}
		}
		if call, isCall := e.(*syntax.Call); isCall && isTermFunction(call.Name) {
			return e
		}
		return &syntax.Call{Pos: e.Position(), Name: "factor", Args: []syntax.Arg{{Value: e}}}
	}
	groups := w.termsOf(asFactors(bar.Y))
	written := namesIn(bar.Y)
	placeOf := func(v *variable) int {
		return slices.IndexFunc(written, func(name string) bool { return slices.Contains(namesIn(v.expr), name) })
	}
	for _, group := range groups {
		slices.SortStableFunc(group, func(a, b *variable) int { return placeOf(a) - placeOf(b) })
	}
	return groups
}

// effectsOf has one for each column of the left of a bar. A factor there has a 0 or 1 for each of its labels.
func (p *predictor) effectsOf(bar *syntax.Binary) (effects []effect) {
	side := p.rightSideOf(bar.X)
	if len(side.terms) == 0 || side.bars != nil || side.offsets != nil {
		fail(bar, "left of | stands what varies by group, as in (1 + x | g)")
	}
	for i, t := range side.terms {
		if len(t.of(smooth))+len(t.of(monotonic)) > 0 {
			fail(bar, "s(…) and mo(…) cannot vary by group; for that, use the full notation")
		}
		columns := []effect{{words: t.words(), column: t.of(slope).join(" * ", (*variable).operand), powers: t.powers()}}
		isContrast := contrastsOf(t, side.terms[:i])
		for _, f := range t.of(factor) {
			columns = p.byLabel(columns, f, isContrast[f])
		}
		effects = append(effects, columns...)
	}
	return effects
}

func (p *predictor) byLabel(effects []effect, f *variable, isContrast bool) (split []effect) {
	isIt := func(other *variable) bool { return other.kind == factor && other.text() == f.text() }
	if !slices.ContainsFunc(p.side.terms, func(t term) bool { return slices.ContainsFunc(t, isIt) }) {
		fail(f.expr, "the effects of %s vary by group about a common one, so add it outside the brackets too", show(f.expr))
	}
	levels := p.levelsOf(f)
	if isContrast {
		levels = levels[1:]
	}
	if len(effects)*len(levels) > maxTerms {
		fail(f.expr, "%s has too many labels for the effect of each to vary; write (1 | g:%[1]s)", show(f.expr))
	}
	for _, e := range effects {
		for _, label := range levels {
			split = append(split, effect{words: e.words + "_" + label, column: product(e.column, "("+f.operand()+" == "+quoted(label)+")"), powers: e.powers})
		}
	}
	return split
}

// vary writes the effects of one group, and gives their terms.
func (p *predictor) vary(effects []effect, group term, areCorrelated bool) (terms []string) {
	index, owner := "["+group.join(", ", (*variable).text)+"]", group.words()+"_"+p.prefix
	for i := range effects {
		effects[i].name, effects[i].sd = p.parameter("r", owner, effects[i].words), p.parameter("sd", owner, effects[i].words)
	}
	if areCorrelated && len(effects) > 1 {
		if len(effects) > graph.MaxCorrelated {
			fail(group[0].expr, "at most %d effects can be correlated, and here are %d; write || for |", graph.MaxCorrelated, len(effects))
		}
		effects = p.correlate(effects, owner, index)
	} else {
		for _, e := range effects {
			if !p.isAuthors[e.name] {
				p.priors = append(p.priors, fmt.Sprintf("%s%s ~ Normal(0, %s)", e.name, index, e.sd))
				p.sdPrior(e)
			}
		}
	}
	for _, e := range effects {
		terms = append(terms, product(e.name+index, e.column))
	}
	return terms
}

func (p *predictor) sdPrior(e effect) {
	p.prior(e.sd, "HalfStudentT(3, %s)", p.per(1, e.powers))
}

// correlate returns the effects as the predictor is to use them. The prior is about the intercept where the slopes' columns are at
// their means, unless the author has one for the intercept where they are 0.
func (p *predictor) correlate(effects []effect, owner, index string) []effect {
	correlations := p.parameter("cor", owner)
	isSlope := func(e effect) bool { return len(e.powers) > 0 }
	if effects[0].column == "" && slices.ContainsFunc(effects, isSlope) && !p.isAuthors[effects[0].sd] && !p.isAuthors[correlations] {
		atZero := effects
		effects, correlations = slices.Clone(effects), p.parameter("cor", owner, "centred")
		effects[0].name, effects[0].sd = p.own("r", owner, "centre"), p.parameter("sd", owner, "centre")
		means := make([]string, len(effects))
		for i, e := range effects {
			if isSlope(e) {
				effects[i].column, means[i] = "center("+e.column+")", "mean("+e.column+")"
			}
		}
		p.deriveAtZero(atZero[0], effects, means, correlations, owner)
	} else {
		p.derivePairs(effects, 0, correlations, owner)
	}
	var names, sds []string
	for _, e := range effects {
		names, sds = append(names, e.name), append(sds, e.sd)
	}
	p.priors = append(p.priors, fmt.Sprintf("c(%s)%s ~ MultiNormal(0, %s, c(%s))", strings.Join(names, ", "), index, correlations, strings.Join(sds, ", ")))
	p.prior(correlations, "LKJcorr(1)")
	for _, e := range effects {
		p.sdPrior(e)
	}
	return effects
}

func correlation(matrix string, i, j int) string {
	if i == j {
		return "1"
	}
	return fmt.Sprintf("%s[%d, %d]", matrix, min(i, j)+1, max(i, j)+1)
}

// derivePairs names the correlations among the effects from one on.
func (p *predictor) derivePairs(effects []effect, from int, matrix, owner string) {
	for i := from; i < len(effects); i++ {
		for j := i + 1; j < len(effects); j++ {
			p.derive(p.own("cor", owner, effects[i].words, effects[j].words), "%s", correlation(matrix, i, j))
		}
	}
}

// deriveAtZero gives R's intercept u₀ − Σ mⱼ uⱼ, its sd and its correlations, from those of the centred effects u.
func (p *predictor) deriveAtZero(intercept effect, effects []effect, means []string, matrix, owner string) {
	// shifted is the same sum over anything that each effect has.
	shifted := func(of func(i int) string) string {
		var shifts []string
		for j, mean := range means {
			if mean != "" {
				shifts = append(shifts, product(mean, of(j)))
			}
		}
		return less(of(0), shifts...)
	}
	// covariance is that of the intercept with an effect, over that effect's sd.
	covariance := func(j int) string {
		return "(" + shifted(func(i int) string { return product(effects[i].sd, correlation(matrix, i, j)) }) + ")"
	}
	p.derive(intercept.name, "%s", shifted(func(i int) string { return effects[i].name }))
	p.derive(intercept.sd, "sqrt(%s)", shifted(func(j int) string { return product(effects[j].sd, covariance(j)) }))
	for j := 1; j < len(effects); j++ {
		p.derive(p.own("cor", owner, intercept.words, effects[j].words), "%s / %s", covariance(j), intercept.sd)
	}
	p.derivePairs(effects, 1, matrix, owner)
}
