package ir

import "slices"

// Affine is Intercept + Slope × x[Index], row by row, for some column x on which neither of the first two depends.
type Affine struct {
	Intercept, Slope *Expr
	// Index is nil if the expression does not depend on x. It has one item if every row reads the same element.
	Index []int32
}

// AffineIn writes e as an affine function of the column x. It reports false if e is none, or if a row reads two
// elements of x.
func (e *Expr) AffineIn(x *Expr) (Affine, bool) {
	identity := make([]int32, x.Len)
	for i := range identity {
		identity[i] = int32(i)
	}
	forms := affineForms{x: {Intercept: Number(0), Slope: Number(1), Index: identity}}
	form := forms.of(e)
	if form == nil {
		return Affine{}, false
	}
	return *form, true
}

// affineForms holds the form of each expression met so far, or nil for one that has none.
type affineForms map[*Expr]*Affine

func (f affineForms) of(e *Expr) *Affine {
	form, known := f[e]
	if !known {
		form = f.derive(e)
		f[e] = form
	}
	return form
}

func (f affineForms) derive(e *Expr) *Affine {
	args := make([]*Affine, len(e.Args))
	depends := false
	for i, arg := range e.Args {
		args[i] = f.of(arg)
		if args[i] == nil {
			return nil
		}
		depends = depends || args[i].Index != nil
	}
	if !depends {
		return &Affine{Intercept: e, Slope: Number(0)}
	}
	if e.Op == OpGather {
		a := args[0]
		index := args[0].Index
		if len(index) > 1 {
			index = make([]int32, len(e.Index))
			for row, element := range e.Index {
				index[row] = a.Index[element]
			}
		}
		return &Affine{a.Intercept.Gather(e.Index), a.Slope.Gather(e.Index), index}
	}
	if e.Op != OpAdd && e.Op != OpMul {
		return nil
	}
	a, b := args[0], args[1]
	if a.Index == nil {
		a, b = b, a
	}
	switch {
	case e.Op == OpAdd && (b.Index == nil || slices.Equal(a.Index, b.Index)):
		return &Affine{a.Intercept.Add(b.Intercept), a.Slope.Add(b.Slope), a.Index}
	case e.Op == OpMul && b.Index == nil:
		return &Affine{a.Intercept.Mul(b.Intercept), a.Slope.Mul(b.Intercept), a.Index}
	}
	return nil
}
