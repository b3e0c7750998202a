package resolve

import (
	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/graph"
)

// implyBounds truncates the prior of a parameter that stands directly as a scale, a rate or a probability.
func (r *resolver) implyBounds() {
	for _, v := range r.model.Variables {
		for _, law := range v.Laws() {
			for _, l := range law.Tree() {
				confineArguments(l)
			}
		}
	}
}

func confineArguments(l *graph.Law) {
	for i, arg := range l.Args {
		domain := l.Argument(i).Domain
		if arg == nil || domain == dist.Real || domain == dist.Correlation || domain.MustBeData() {
			continue
		}
		options := []*graph.Expr{arg}
		if picked := arg.Unaliased(); picked.Kind == graph.Pick {
			options = picked.Args[1:]
		}
		for _, option := range options {
			if p := option.Parameter(); p != nil && !p.IsJoint() && !p.IsSmooth() && !p.IsChain() {
				confine(p, domain)
			}
		}
	}
}

func confine(p *graph.Variable, domain dist.Domain) {
	const lowerOption, upperOption = 0, 1
	truncate := func(option int, bound float64) {
		if p.Law.Form != dist.TruncatedForm {
			p.Law = &graph.Law{Pos: p.Law.Pos, Form: dist.TruncatedForm, Args: make([]*graph.Expr, 2), Inners: []*graph.Law{p.Law}}
		}
		p.Law.Args[option] = number(bound, p.Law.Pos)
	}
	lower, upper := p.Law.LiteralBounds()
	if lower < 0 {
		truncate(lowerOption, 0)
	}
	if domain == dist.Probability && upper > 1 {
		truncate(upperOption, 1)
	}
	if domain == dist.Probability {
		p.Domain = dist.Probability
	} else if p.Domain == dist.Real {
		p.Domain = dist.Positive
	}
}
