package handlers

import (
	"cmp"
	"context"
	"math"

	"bayesd/internal/bayes/plan"
	"bayesd/internal/chart"
	"bayesd/internal/fault"
)

var planEndpoints = []endpoint{
	post("/v1/plan/binomial", func(_ context.Context, r *planRequest) (*planReply, error) {
		return r.answer(plan.Binomial(r.Baseline))
	}),
	post("/v1/plan/poisson", func(_ context.Context, r *planRequest) (*planReply, error) { return r.answer(plan.Poisson(r.Baseline)) }),
	post("/v1/plan/normal", planNormal),
}

type planRequest struct {
	Baseline   float64  `json:"baseline"`
	Lift       *float64 `json:"lift"`
	SizePerArm *float64 `json:"size_per_arm"`
	Confidence float64  `json:"confidence"`
	Power      float64  `json:"power"`
	PerDay     float64  `json:"per_day"`
}

type normalPlanRequest struct {
	planRequest
	SD float64 `json:"sd"`
}

type planReply struct {
	SizePerArm float64 `json:"size_per_arm"`
	Lift       float64 `json:"lift"`
	Days       float64 `json:"days,omitzero"`
	Confidence float64 `json:"confidence"`
	Power      float64 `json:"power"`

	design plan.Design
}

func planNormal(_ context.Context, r *normalPlanRequest) (*planReply, error) {
	if r.Baseline == 0 {
		return nil, fault.At("/baseline", "a lift is relative, so means nothing beside a baseline of 0; "+
			"give a baseline of 1, and the difference as the lift")
	}
	return r.answer(plan.Normal{Mean: r.Baseline, SD: r.SD})
}

func (r *planRequest) answer(metric plan.Metric) (reply *planReply, err error) {
	const usualConfidence, usualPower, arms = 0.95, 0.8, 2
	design := plan.Design{Metric: metric, Confidence: cmp.Or(r.Confidence, usualConfidence)}
	reply = &planReply{Confidence: design.Confidence, Power: cmp.Or(r.Power, usualPower), design: design}
	switch {
	case (r.Lift == nil) == (r.SizePerArm == nil):
		return nil, fault.At("/lift", "give either lift, to find the size, or size_per_arm, to find the lift")
	case r.Lift != nil:
		reply.Lift = *r.Lift
		reply.SizePerArm, err = design.Size(reply.Lift, reply.Power)
	default:
		reply.SizePerArm = *r.SizePerArm
		reply.Lift, err = design.Lift(reply.SizePerArm, reply.Power)
	}
	if r.PerDay > 0 {
		reply.Days = max(math.Ceil(arms*reply.SizePerArm/r.PerDay), 1)
	}
	return reply, err
}

func (r *planReply) figure() *chart.Figure {
	return chart.Power(func(size float64) float64 { return r.design.Power(r.Lift, size) }, r.SizePerArm, r.Lift)
}
