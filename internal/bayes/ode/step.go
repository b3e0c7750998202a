package ode

import "bayesd/internal/bayes/tape"

// The pair RK5(4)7M of Dormand and Prince (1980), "A family of embedded Runge–Kutta formulae", table 2:
//
//	Yₛ = y + h Σⱼ aₛⱼ kⱼ,   kₛ = f(t + cₛh, Yₛ),   error ≈ h Σₛ eₛ kₛ.
//
// The last Y is the result, of order 5, so the last k is the first of the next step. It is stable for real hλ in (−3.3, 0].
const (
	stages    = 7
	lastStage = stages - 1
)

var (
	nodes   = [stages]float64{0, 1.0 / 5, 3.0 / 10, 4.0 / 5, 8.0 / 9, 1, 1}
	weights = [stages][stages]float64{
		{},
		{1.0 / 5},
		{3.0 / 40, 9.0 / 40},
		{44.0 / 45, -56.0 / 15, 32.0 / 9},
		{19372.0 / 6561, -25360.0 / 2187, 64448.0 / 6561, -212.0 / 729},
		{9017.0 / 3168, -355.0 / 33, 46732.0 / 5247, 49.0 / 176, -5103.0 / 18656},
		{35.0 / 384, 0, 500.0 / 1113, 125.0 / 192, -2187.0 / 6784, 11.0 / 84},
	}
	errorWeights = [stages]float64{71.0 / 57600, 0, -71.0 / 16695, 71.0 / 1920, -17253.0 / 339200, 22.0 / 525, -1.0 / 40}
)

// stepper takes single steps. All its slices but the records are by state.
type stepper struct {
	machine       *tape.Machine
	records       [stages][]float64
	y, adjoint    []float64
	stageValues   []float64         // Y of the latest stage, which the machine reads
	stageRates    [][stages]float64 // k
	stageAdjoints [][stages]float64 // of Y
}

func newStepper(rates *tape.Tape, states int) stepper {
	machine := rates.NewMachine()
	p := stepper{
		machine: machine, y: make([]float64, states), adjoint: make([]float64, states), stageValues: machine.Leaves[:states],
		stageRates: make([][stages]float64, states), stageAdjoints: make([][stages]float64, states),
	}
	for s := range p.records {
		p.records[s] = make([]float64, rates.RecordLen)
	}
	return p
}

// runStages computes the stages from first to last of a step from y.
func (p *stepper) runStages(first, last int, from, to float64) {
	h := to - from
	for s := first; s <= last; s++ {
		for i, y := range p.y {
			rates, sum := &p.stageRates[i], 0.0
			for j, a := range weights[s][:s] {
				sum += a * rates[j]
			}
			p.stageValues[i] = y + h*sum
		}
		time := from + nodes[s]*h
		if nodes[s] == 1 {
			time = to // to the last bit, since the rates may jump there
		}
		p.machine.Leaves[len(p.y)] = time
		p.machine.Forward(p.records[s])
		for i := range p.stageRates {
			p.stageRates[i][s] = p.machine.Root(i)
		}
	}
}

// reverse carries the adjoint λ from the end of a step to its start y, and leaves the arguments' share in the machine:
//
//	Ȳ₇ = λ,   k̄ₛ = h Σⱼ aⱼₛ Ȳⱼ,   Ȳₛ = (∂f/∂Yₛ)ᵀ k̄ₛ,   ȳ = Σₛ Ȳₛ.
//
// See Sandu (2006), "On the properties of Runge–Kutta discrete adjoints".
func (p *stepper) reverse(from, to float64) {
	h := to - from
	p.runStages(0, lastStage-1, from, to)
	for i, adjoint := range p.adjoint {
		p.stageAdjoints[i][lastStage] = adjoint
	}
	for s := lastStage - 1; s >= 0; s-- {
		for i := range p.stageAdjoints {
			later, sum := &p.stageAdjoints[i], 0.0
			for j := lastStage; j > s; j-- {
				sum += weights[j][s] * later[j]
			}
			p.machine.Seed(i, h*sum)
		}
		p.machine.Reverse(p.records[s])
		for i := range p.adjoint {
			adjoint := p.machine.TakeLeafAdjoint(i)
			p.stageAdjoints[i][s] = adjoint
			p.adjoint[i] += adjoint
		}
	}
}
