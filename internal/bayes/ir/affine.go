package ir

import "slices"

// Linear is Intercept + the sum of the Terms, row by row. Neither it nor a slope depends on any term's Column.
type Linear struct {
	Intercept *Expr
	Terms     []LinearTerm
}

// LinearTerm is Slope × Column[Index]. Index has one item if every row reads the same element.
type LinearTerm struct {
	Slope, Column *Expr
	Index         []int32
}

// LinearIn writes e as an affine function of some columns. It reports false if e is none.
func (e *Expr) LinearIn(columns ...*Expr) (Linear, bool) {
	forms := linearForms{}
	for _, x := range columns {
		identity := make([]int32, x.Len)
		for i := range identity {
			identity[i] = int32(i)
		}
		forms[x] = &Linear{Number(0), []LinearTerm{{Number(1), x, identity}}}
	}
	form := forms.of(e)
	if form == nil {
		return Linear{}, false
	}
	return *form, true
}

// Affine is Intercept + Slope × x[Index], row by row, for some column x on which neither of the first two depends.
type Affine struct {
	Intercept, Slope *Expr
	// Index is nil if the expression does not depend on x. It has one item if every row reads the same element.
	Index []int32
}

// AffineIn is LinearIn for one column, of which no row may read two elements.
func (e *Expr) AffineIn(x *Expr) (Affine, bool) {
	switch form, isLinear := e.LinearIn(x); {
	case !isLinear || len(form.Terms) > 1:
		return Affine{}, false
	case len(form.Terms) == 0:
		return Affine{Intercept: e, Slope: Number(0)}, true
	default:
		return Affine{form.Intercept, form.Terms[0].Slope, form.Terms[0].Index}, true
	}
}

// linearForms holds the form of each expression met so far, or nil for one that has none.
type linearForms map[*Expr]*Linear

func (f linearForms) of(e *Expr) *Linear {
	form, known := f[e]
	if !known {
		form = f.derive(e)
		f[e] = form
	}
	return form
}

func (f linearForms) derive(e *Expr) *Linear {
	args := make([]*Linear, len(e.Args))
	depends := false
	for i, arg := range e.Args {
		args[i] = f.of(arg)
		if args[i] == nil {
			return nil
		}
		depends = depends || args[i].Terms != nil
	}
	switch {
	case !depends:
		return &Linear{Intercept: e}
	case e.Op == OpGather:
		return args[0].gather(e.Index)
	case e.Op != OpAdd && e.Op != OpMul:
		return nil
	}
	a, b := args[0], args[1]
	if a.Terms == nil {
		a, b = b, a
	}
	switch {
	case e.Op == OpAdd:
		return a.plus(b)
	case b.Terms == nil:
		return a.times(b.Intercept)
	}
	return nil
}

func (l *Linear) gather(index []int32) *Linear {
	gathered := &Linear{Intercept: l.Intercept.Gather(index)}
	for _, term := range l.Terms {
		elements := term.Index
		if len(elements) > 1 {
			elements = make([]int32, len(index))
			for row, from := range index {
				elements[row] = term.Index[from]
			}
		}
		gathered.Terms = append(gathered.Terms, LinearTerm{term.Slope.Gather(index), term.Column, elements})
	}
	return gathered
}

func (l *Linear) plus(other *Linear) *Linear {
	sum := &Linear{l.Intercept.Add(other.Intercept), slices.Clone(l.Terms)}
	for _, term := range other.Terms {
		readsTheSame := func(t LinearTerm) bool { return t.Column == term.Column && slices.Equal(t.Index, term.Index) }
		if i := slices.IndexFunc(sum.Terms, readsTheSame); i >= 0 {
			sum.Terms[i].Slope = sum.Terms[i].Slope.Add(term.Slope)
		} else {
			sum.Terms = append(sum.Terms, term)
		}
	}
	return sum
}

func (l *Linear) times(factor *Expr) *Linear {
	product := &Linear{l.Intercept.Mul(factor), slices.Clone(l.Terms)}
	for i := range product.Terms {
		product.Terms[i].Slope = product.Terms[i].Slope.Mul(factor)
	}
	return product
}
