package handlers

import (
	"bayesd/internal/bayes/conjugate"
	"bayesd/internal/bayes/dist"
)

// The distributions as they travel. A prior's orDefault takes a nil receiver for one left out.

type gamma struct {
	Family string  `json:"family"`
	Shape  float64 `json:"shape"`
	Rate   float64 `json:"rate"`
}

func gammaOf(d dist.Gamma) *gamma { return &gamma{"gamma", d.Shape, d.Rate} }

func (g *gamma) orDefault(fallback dist.Gamma) dist.Gamma {
	if g == nil {
		return fallback
	}
	return dist.Gamma{Shape: g.Shape, Rate: g.Rate}
}

type beta struct {
	Family string  `json:"family"`
	Alpha  float64 `json:"alpha"`
	Beta   float64 `json:"beta"`
}

func betaOf(d dist.Beta) *beta { return &beta{"beta", d.Alpha, d.Beta} }

func (b *beta) orDefault() dist.Beta {
	if b == nil {
		return conjugate.JeffreysBinomial
	}
	return dist.Beta{Alpha: b.Alpha, Beta: b.Beta}
}

type normal struct {
	Family string  `json:"family"`
	Mean   float64 `json:"mean"`
	SD     float64 `json:"sd"`
}

func normalOf(d dist.Normal) *normal {
	if d == conjugate.FlatMean {
		return nil
	}
	return &normal{"normal", d.Mu, d.Sigma}
}

func (n *normal) orDefault() dist.Normal {
	if n == nil {
		return conjugate.FlatMean
	}
	return dist.Normal{Mu: n.Mean, Sigma: n.SD}
}

// variance is a scaled inverse-χ² or an inverse gamma: one family under two parameterisations.
type variance struct {
	Family       string   `json:"family"`
	DF           *float64 `json:"df,omitzero"`
	ScaleSquared *float64 `json:"scale_squared,omitzero"`
	Shape        *float64 `json:"shape,omitzero"`
	Scale        *float64 `json:"scale,omitzero"`
}

// like writes d in the parameterisation of v, and v's own numbers if d is v.
func (v *variance) like(d dist.InverseGamma) *variance {
	if v != nil && v.Shape != nil {
		return &variance{Family: "inverse_gamma", Shape: &d.Shape, Scale: &d.Scale}
	}
	written := &variance{Family: "scaled_inv_chi2", DF: new(2 * d.Shape), ScaleSquared: new(0.0)}
	switch {
	case v != nil && d == v.orDefault():
		written.ScaleSquared = v.ScaleSquared
	case d.Shape > 0:
		written.ScaleSquared = new(d.Scale / d.Shape)
	}
	return written
}

func (v *variance) orDefault() dist.InverseGamma {
	switch {
	case v == nil:
		return conjugate.JeffreysVariance
	case v.Shape != nil:
		return dist.InverseGamma{Shape: *v.Shape, Scale: *v.Scale}
	default:
		return dist.ScaledInvChi2(*v.DF, *v.ScaleSquared)
	}
}

type normalInvChi2 struct {
	Family       string  `json:"family"`
	Mean         float64 `json:"mean"`
	Count        float64 `json:"count"`
	DF           float64 `json:"df"`
	ScaleSquared float64 `json:"scale_squared"`
}

// like writes d, with n's own numbers if d is n.
func (n *normalInvChi2) like(d conjugate.MeanVariance) *normalInvChi2 {
	if d == conjugate.ReferenceNormal {
		return nil
	}
	written := &normalInvChi2{"normal_inv_chi2", d.Mean, d.Count, 2 * d.Variance.Shape, d.Variance.Scale / d.Variance.Shape}
	if d == n.orDefault() {
		written.ScaleSquared = n.ScaleSquared
	}
	return written
}

func (n *normalInvChi2) orDefault() conjugate.MeanVariance {
	if n == nil {
		return conjugate.ReferenceNormal
	}
	return conjugate.MeanVariance{Mean: n.Mean, Count: n.Count, Variance: dist.ScaledInvChi2(n.DF, n.ScaleSquared)}
}

// meanOrVariance is a variance, or with Mean and Count a normalInvChi2.
type meanOrVariance struct {
	variance
	Mean  *float64 `json:"mean,omitzero"`
	Count *float64 `json:"count,omitzero"`
}

type dirichlet struct {
	Family        string    `json:"family"`
	Concentration []float64 `json:"concentration"`
}

func dirichletOf(concentration []float64) *dirichlet { return &dirichlet{"dirichlet", concentration} }

func (d *dirichlet) orDefault(categories int) []float64 {
	if d == nil {
		return conjugate.JeffreysMultinomial(categories)
	}
	return d.Concentration
}

type negativeBinomial struct {
	Family string  `json:"family"`
	Size   float64 `json:"size"`
	Prob   float64 `json:"prob"`
}

type betaBinomial struct {
	Family string  `json:"family"`
	Trials float64 `json:"trials"`
	Alpha  float64 `json:"alpha"`
	Beta   float64 `json:"beta"`
}

type lomax struct {
	Family string  `json:"family"`
	Shape  float64 `json:"shape"`
	Scale  float64 `json:"scale"`
}

type studentT struct {
	Family   string  `json:"family"`
	DF       float64 `json:"df"`
	Location float64 `json:"location"`
	Scale    float64 `json:"scale"`
}

func studentTOf(d dist.StudentT) studentT { return studentT{"student_t", d.DF, d.Location, d.Scale} }
