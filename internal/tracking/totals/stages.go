package totals

import (
	"slices"
	"time"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/civil"
	"cortex/internal/shared/pipelines"
)

// position is a stage at which a card was, in its CRM's own words, and when it got there.
type position struct {
	Namespace string
	Stage     string
	At        time.Time
}

// stagesOfState gives the steps that a card in a lane of each state has reached. One that skips a step has passed it.
var stagesOfState = map[facts.LeadState][]Metric{
	facts.ContactedState:   {Contacted},
	facts.QualifiedState:   {Contacted, Qualified},
	facts.NegotiatingState: {Contacted, Qualified, Negotiating},
	facts.EnrolledState:    {Contacted, Qualified, Negotiating},
	facts.LostState:        {Lost},
}

// StagesIn returns those of [Stages] that some pipeline has a lane for.
func StagesIn(all pipelines.Map) []Metric {
	return slices.DeleteFunc(slices.Clone(Stages), func(stage Metric) bool {
		isOfStage := func(lane facts.Lane) bool { return Metric(lane.State) == stage }
		return !slices.ContainsFunc(all, func(p facts.Pipeline) bool { return slices.ContainsFunc(p.Lanes, isOfStage) })
	})
}

// reachedStages says when a person first reached each stage, and with which submission's card.
type reachedStages map[Metric]reach

type reach struct {
	submission uuid.UUID
	at         time.Time
}

// stagesReached takes one person's submissions, oldest first.
func stagesReached(own []submission, all pipelines.Map) reachedStages {
	reached := reachedStages{}
	for _, s := range own {
		if s.PersonID == uuid.Nil || s.IsRobot {
			continue
		}
		for _, p := range s.Positions {
			if lane := all.For(p.Namespace).Translate(p.Stage); lane != nil {
				reached.add(s, stagesOfState[lane.State], p.At)
			}
		}
	}
	return reached
}

// add keeps the earliest time. A card of a whole browser comes with each of its submissions, and goes to the latest
// that had been sent by then.
func (r reachedStages) add(s submission, stages []Metric, at time.Time) {
	for _, stage := range stages {
		known, isKnown := r[stage]
		if !isKnown || at.Before(known.at) || (at.Equal(known.at) && !s.SubmittedAt.After(at)) {
			r[stage] = reach{submission: s.ID, at: at}
		}
	}
}

func (r reachedStages) daysOf(submissionID uuid.UUID, zone *time.Location) map[Metric]civil.Day {
	days := map[Metric]civil.Day{}
	for stage, first := range r {
		if first.submission == submissionID {
			days[stage] = civil.Of(first.at.In(zone))
		}
	}
	return days
}
