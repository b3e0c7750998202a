package posterior

import (
	"slices"

	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/dist"
	"bayesd/internal/bayes/envelope"
	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/mode"
)

// gaussian is a normal distribution of a system's u, by the Cholesky factor M of its precision.
type gaussian struct {
	shape    *envelope.Shape
	factor   *ir.Expr // M
	whitened *ir.Expr // M⁻¹ b
	// For smooth functions, the values at the knots are root × u, and u's prior is a standard normal.
	rootShape *envelope.Shape
	root      *ir.Expr
}

// entry is a square's predictor as it reads one place in u in each row.
type entry struct {
	slope  *ir.Expr
	places []int32
}

// solve adds up a system's squares. The systems before it have their values in known, and those after it are taken to be 0.
func (p *Posterior) solve(s *system, later []*system, known ir.Substitution) gaussian {
	given := ir.Substitution{}
	for _, f := range p.fields {
		given[f.latent] = known[f.latent]
		if known[f.latent] == nil {
			given[f.latent] = ir.Setting(p.zeros(f.latent.Len), f.latent.Len)
		}
	}
	unknown := latentsOf(s.fields)
	for _, other := range later {
		unknown = append(unknown, latentsOf(other.fields)...)
	}
	entries := make([][]entry, len(s.squares))
	linear := ir.Number(0)
	for k, sq := range s.squares {
		form, _ := sq.predictor.LinearIn(unknown...)
		entries[k] = s.entriesOf(form, sq.rows, given)
		pull := sq.linear.Sub(given.In(sq.weight).Mul(given.In(form.Intercept)))
		for _, e := range entries[k] {
			linear = linear.Add(pull.Mul(e.slope).Scatter(e.places, s.size))
		}
	}
	shape := shapeOf(s.size, entries)
	precision := ir.Number(0)
	for k, sq := range s.squares {
		precision = precision.Add(outerProducts(shape, entries[k], given.In(sq.weight)))
	}

	g := gaussian{shape: shape}
	if s.fields[0].basis != nil {
		g.rootShape, g.root = s.root(given)
		g.shape = envelope.Dense(s.size)
		identity := ir.Number(1).Scatter(g.shape.Diagonal(), g.shape.Len())
		precision = g.rootShape.Congruence(g.root, shape, precision).Add(identity)
		linear = g.rootShape.TimesTransposed(g.root, linear)
	}
	g.factor = g.shape.Cholesky(precision)
	g.whitened = g.shape.Solve(g.factor, linear)
	return g
}

// zeros are settings that are never set.
func (p *Posterior) zeros(size int) (offset int) {
	if size > p.zero.Size {
		p.zero = mode.Span{From: p.reserve(size), Size: size}
	}
	return p.zero.From
}

func (s *system) entriesOf(form ir.Linear, rows int, given ir.Substitution) (entries []entry) {
	for _, t := range form.Terms {
		if k := slices.Index(latentsOf(s.fields), t.Column); k >= 0 {
			places := design.Pick(s.places[k], t.Index)
			entries = append(entries, entry{given.In(t.Slope), slices.Repeat(places, rows/len(places))})
		}
	}
	return entries
}

// shapeOf holds every pair of places that some row reads.
func shapeOf(size int, bySquare [][]entry) *envelope.Shape {
	first := design.RowsWhere(size, func(int) bool { return true })
	for _, entries := range bySquare {
		for _, a := range entries {
			for _, b := range entries {
				for row, place := range a.places {
					first[place] = min(first[place], b.places[row])
				}
			}
		}
	}
	return envelope.New(first)
}

// outerProducts is Σ weight × x xᵀ over the rows, where a row's x has each entry's slope in its place.
func outerProducts(shape *envelope.Shape, entries []entry, weight *ir.Expr) *ir.Expr {
	sum := ir.Number(0)
	for k, a := range entries {
		for l, b := range entries[:k+1] {
			index, count := make([]int32, len(a.places)), slices.Repeat([]float64{1}, len(a.places))
			for row, i := range a.places {
				j := b.places[row]
				index[row] = shape.Index(int(max(i, j)), int(min(i, j)))
				if i == j && k != l { // both orders of the pair fall on the diagonal
					count[row] = 2
				}
			}
			sum = sum.Add(weight.Mul(a.slope.Mul(b.slope).Mul(ir.Column(count))).Scatter(index, shape.Len()))
		}
	}
	return sum
}

// at is u, given z.
func (g gaussian) at(z *ir.Expr) *ir.Expr {
	return g.shape.SolveTransposed(g.factor, z.Add(g.whitened))
}

// coordinatesOf is z, given u.
func (g gaussian) coordinatesOf(u *ir.Expr) *ir.Expr {
	return g.shape.TimesTransposed(g.factor, u).Sub(g.whitened)
}

// substitute gives the system's fields their values. It returns the terms that this adds: the Jacobian, and the prior of a smooth u.
func (g gaussian) substitute(s *system, z *ir.Expr, into ir.Substitution) []term {
	u := g.at(z)
	terms := []term{{rows: s.size, logDensity: g.factor.Gather(g.shape.Diagonal()).Log().Neg()}}
	if g.root != nil {
		terms = append(terms, term{rows: s.size, logDensity: dist.NormalFamily.Standard(u, nil)})
		u = g.rootShape.Times(g.root, u)
	}
	for k, f := range s.fields {
		into[f.latent] = u.Gather(s.places[k])
	}
	return terms
}
