package dist

// ScaledInvChi2 is the distribution of df·scaleSquared/X for X ~ χ²(df): an inverse gamma
// whose parameters read as a sample size and a typical variance.
func ScaledInvChi2(df, scaleSquared float64) InverseGamma {
	return InverseGamma{Shape: df / 2, Scale: df / 2 * scaleSquared}
}
