package summary

import (
	"math/bits"

	"gonum.org/v1/gonum/dsp/fourier"

	"bayesd/internal/bayes/vector"
)

// series finds the autocovariances of real values in split chains.
type series struct {
	layout
	centred  [][]float64 // by half
	means    []float64
	spectrum *spectrum // made for the first quantity that mixes slowly
}

func newSeries(l layout) series {
	return series{layout: l, centred: make([][]float64, l.halves()), means: make([]float64, l.halves())}
}

// load centres each half of values in place, and keeps them for ess.
func (s *series) load(values []float64) variances {
	for half := range s.centred {
		s.centred[half] = values[s.halfStart(half):][:s.halfLength()]
		s.means[half] = centre(s.centred[half])
	}
	return s.variances(s.autocovariance(0), s.means)
}

func (s *series) autocovariance(lag int) float64 {
	sum := 0.0
	for _, half := range s.centred {
		sum += vector.Dot(half[lag:], half)
	}
	return sum / float64(s.halves()*s.halfLength())
}

// ess goes lag by lag, since chains that mix well need only a handful.
func (s *series) ess(v variances) float64 {
	if ess, ok := s.effectiveSize(v, s.directLags(), s.autocovariance); ok {
		return ess
	}
	if s.spectrum == nil {
		s.spectrum = newSpectrum(s.halfLength())
	}
	all := s.spectrum.autocovariances(s.centred)
	ess, _ := s.effectiveSize(v, len(all), func(lag int) float64 { return all[lag] })
	return ess
}

// spectrum finds all autocovariances at once, as the inverse transform of the power spectrum
// (the Wiener–Khinchin theorem).
type spectrum struct {
	fft                 *fourier.FFT
	padded              []float64
	coefficients, power []complex128
}

func newSpectrum(length int) *spectrum {
	size := 1 << bits.Len(uint(2*length-1)) // room for every lag without wrapping round
	return &spectrum{
		fft:          fourier.NewFFT(size),
		padded:       make([]float64, size),
		coefficients: make([]complex128, size/2+1),
		power:        make([]complex128, size/2+1),
	}
}

// autocovariances averages over the halves. The result lasts until the next call.
func (s *spectrum) autocovariances(centred [][]float64) []float64 {
	length := len(centred[0])
	weight := 1 / (float64(len(s.padded)) * float64(len(centred)*length))
	clear(s.power)
	clear(s.padded)
	for _, half := range centred {
		copy(s.padded, half)
		for i, c := range s.fft.Coefficients(s.coefficients, s.padded) {
			s.power[i] += complex(weight*(real(c)*real(c)+imag(c)*imag(c)), 0)
		}
	}
	return s.fft.Sequence(s.padded, s.power)[:length]
}
