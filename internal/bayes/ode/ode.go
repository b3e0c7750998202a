// Package ode takes a system of ordinary differential equations for each of some subjects, and gives its solution at their
// times as expressions.
//
// The gradient is the discrete adjoint: that of the computed solution, with its steps held fixed. So it does not see the
// effect of moving a jump in the rates.
//
//   - ode.go makes the block, and runs it over the subjects.
//   - step.go has one step of Dormand and Prince's method, and its adjoint.
//   - control.go chooses the steps, and ration.go limits their number.
//   - linear.go needs no steps, for the systems that allow it.
package ode

import (
	"context"
	"math"
	"slices"
	"sync/atomic"

	"bayesd/internal/bayes/ir"
	"bayesd/internal/bayes/tape"
)

// Problem is an initial value problem for each subject.
type Problem struct {
	States   []*ir.Expr // placeholders, each of length Subjects
	Time     *ir.Expr   // a placeholder of length Subjects: the running time
	Rates    []*ir.Expr // d state/d time, elementwise in States and Time
	Initial  []*ir.Expr // of length Subjects or 1
	Subjects int
	Start    func(subject int) float64
	Times    func(subject int) []float64 // increasing, distinct, none before Start; may equal Start; may be empty
}

// Solver is what all the kernels of a block share.
type Solver struct {
	ctx       context.Context
	rates     *tape.Tape // its leaves are the states and then the time
	states    int
	subjects  []subject
	outputs   int // of each state, over all subjects
	keepSteps bool
	failures  atomic.Int64
	strains   atomic.Int64
	// isRationing means that each solve sets its subject's ration.
	isRationing bool
}

type subject struct {
	start       float64
	times       []float64
	firstOutput int
	allowed     int // steps that a solve may try, beyond one for each output
}

// Failures counts the solves of a subject that gave up for too many steps or a vanishing step, with finite rates.
// That is the sign of a stiff system, or of a solution that blows up.
func (s *Solver) Failures() int { return int(s.failures.Load()) }

// Strains counts the solves of a subject that took nearly all the steps allowed, or more.
func (s *Solver) Strains() int { return int(s.strains.Load()) }

// Solve gives, for each state, its values, subject after subject, at each of the subject's Times.
// They are NaN from where a subject's solve fails, and once ctx has ended. If they depend on parameters, so are those of the subjects
// after one that ran out of steps.
func Solve(ctx context.Context, p Problem) (solution []*ir.Expr, s *Solver) {
	s = &Solver{ctx: ctx, states: len(p.States), rates: tape.Compile(append(slices.Clone(p.States), p.Time), p.Rates)}
	for i := range p.Subjects {
		times := slices.Clone(p.Times(i))
		s.subjects = append(s.subjects, subject{p.Start(i), times, s.outputs, extraSteps})
		s.outputs += len(times)
	}
	args := slices.Concat(p.Initial, s.rates.Args)
	s.keepSteps = slices.ContainsFunc(args, func(arg *ir.Expr) bool { return !arg.IsConstant() })

	// The steps are not known in advance. One dose or one epidemic takes 25 to 100, and no output is reached in less than one.
	// The cost counts few, since too high a cost denies a fit the further tries that it can afford.
	const fewSteps, ampleSteps = 25, 200
	steps := max(fewSteps*p.Subjects, s.outputs)
	kept := ampleSteps*p.Subjects + s.outputs
	block := &ir.Block{
		Name: "ode", Len: s.states * s.outputs, New: s.newKernel,
		Cost:  steps * stages * (3*s.rates.Cost()/2 + 20*s.states),
		Bytes: kept*(24+8*s.states) + s.rates.Bytes() + 8*stages*s.rates.RecordLen + 160*s.states + 16*p.Subjects,
	}
	all := block.Of(args...)
	for state := range s.states {
		solution = append(solution, all.Slice(state*s.outputs, s.outputs))
	}
	return solution, s
}

// step is an accepted step. The backward run redoes its stages, which takes far less memory than their records would.
type step struct {
	from, to float64
	output   int // that it lands on, or noOutput
}

const noOutput = -1

type kernel struct {
	*Solver
	stepper
	peak []float64 // the greatest magnitude of each state so far

	steps     []step    // of all subjects
	origins   []float64 // the states at the start of each step
	firstStep []int     // of each subject, and then the end of the last
}

func (s *Solver) newKernel() ir.Kernel {
	return &kernel{
		Solver: s, stepper: newStepper(s.rates, s.states),
		peak: make([]float64, s.states), firstStep: make([]int, len(s.subjects)+1),
	}
}

func (k *kernel) Forward(out []float64, args [][]float64) {
	for i := range out {
		out[i] = math.NaN()
	}
	k.keepFirst(0)
	k.machine.Bind(args[k.states:])
	isWorthSolving := true
	for i, subject := range k.subjects {
		if len(subject.times) > 0 && isWorthSolving && k.ctx.Err() == nil {
			for state, initial := range args[:k.states] {
				k.y[state] = initial[min(i, len(initial)-1)]
			}
			k.machine.Seek(i)
			// A density is lost with any one subject, and each of the others could take as long to fail.
			tries := k.solve(subject, out)
			if k.isRationing {
				k.subjects[i].ration(tries)
			}
			isWorthSolving = tries < subject.allowed || !k.keepSteps
		}
		k.firstStep[i+1] = len(k.steps)
	}
}

// keepFirst forgets all but that many steps.
func (k *kernel) keepFirst(steps int) {
	k.steps = k.steps[:steps]
	k.origins = k.origins[:steps*k.states]
}

// solve sets the outputs of a subject, as far as it can reach from y. It returns the steps that it tried beyond one for each.
func (k *kernel) solve(s subject, out []float64) (tries int) {
	c := k.begin(s)
	for j, target := range s.times {
		if (j+1)%stepsPerCheck == 0 && k.ctx.Err() != nil {
			break
		}
		kept := len(k.steps)
		if !k.advance(&c, target) {
			k.keepFirst(kept)
			break
		}
		if len(k.steps) > kept {
			k.steps[len(k.steps)-1].output = s.firstOutput + j
		}
		for state, y := range k.y {
			out[state*k.outputs+s.firstOutput+j] = y
		}
	}
	return c.tries
}

func (k *kernel) Backward(_, outAdjoint []float64, _, adjoints [][]float64) {
	for i, subject := range k.subjects {
		clear(k.adjoint)
		k.machine.Seek(i)
		for j := k.firstStep[i+1] - 1; j >= k.firstStep[i]; j-- {
			if j%stepsPerCheck == 0 && k.ctx.Err() != nil {
				k.adjoint[0] = math.NaN()
				break
			}
			s := k.steps[j]
			if s.output != noOutput {
				k.seed(outAdjoint, s.output)
			}
			copy(k.y, k.origins[j*k.states:])
			k.reverse(s.from, s.to)
		}
		if len(subject.times) > 0 && subject.times[0] == subject.start {
			k.seed(outAdjoint, subject.firstOutput)
		}
		for state, initial := range adjoints[:k.states] {
			if initial != nil {
				initial[min(i, len(initial)-1)] += k.adjoint[state]
			}
		}
		k.machine.Flush(i, adjoints[k.states:])
	}
	k.machine.Finish(adjoints[k.states:])
}

// seed adds the adjoint of an output to that of the states.
func (k *kernel) seed(outAdjoint []float64, output int) {
	for state := range k.adjoint {
		k.adjoint[state] += outAdjoint[state*k.outputs+output]
	}
}
