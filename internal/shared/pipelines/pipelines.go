// Package pipelines translates between a CRM's pipelines and lanes, and the states that Cortex knows.
package pipelines

import (
	"slices"
	"strings"

	"cortex/internal/facts"
)

// Map is a tenant's pipelines, oldest first.
type Map []facts.Pipeline

// For returns the part of the map that applies to one CRM, by the namespace of its cards. A CRM from which nothing was
// imported has the pipelines made by hand. Any other has its own, and those made by hand that repeat one of its own,
// which are given its namespace.
func (m Map) For(namespace string) Map {
	isOwn := func(pipeline facts.Pipeline) bool { return pipeline.Namespace != "" && pipeline.Namespace == namespace }
	hasOwn := slices.ContainsFunc(m, isOwn)

	var part Map
	for _, pipeline := range m {
		isRepeated := func(other facts.Pipeline) bool { return isOwn(other) && repeats(pipeline, other) }
		isByHand := pipeline.Namespace == ""
		switch {
		case isOwn(pipeline), isByHand && !hasOwn:
			part = append(part, pipeline)
		case isByHand && slices.ContainsFunc(m, isRepeated):
			pipeline.Namespace = namespace
			part = append(part, pipeline)
		}
	}
	return part
}

// repeats reports whether a pipeline has the id of an imported one, and only lanes that that one has.
func repeats(pipeline, imported facts.Pipeline) bool {
	isForeign := func(lane facts.Lane) bool {
		return firstLane(imported, func(other facts.Lane) bool { return other.ExternalID == lane.ExternalID }) == nil
	}
	return pipeline.ExternalID == imported.ExternalID && !slices.ContainsFunc(pipeline.Lanes, isForeign)
}

// Route returns where a submission's card belongs. Either may be nil: nothing is guessed.
func (m Map) Route(fields map[string]string, state facts.LeadState) (*facts.Pipeline, *facts.Lane) {
	pipeline := m.pipelineFor(fields)
	if pipeline == nil {
		return nil, nil
	}
	return pipeline, firstLane(*pipeline, func(lane facts.Lane) bool { return lane.State == state })
}

// pipelineFor returns the first pipeline that takes one of the values, or else the first that takes the rest.
func (m Map) pipelineFor(fields map[string]string) *facts.Pipeline {
	for i, pipeline := range m {
		if pipeline.FieldKey != "" && strings.EqualFold(fields[pipeline.FieldKey], pipeline.FieldValue) {
			return &m[i]
		}
	}
	for i, pipeline := range m {
		if pipeline.FieldKey == "" && !pipeline.TranslatesOnly {
			return &m[i]
		}
	}
	return nil
}

// Translate returns the lane that a CRM's own word for a stage stands for, by its id or else its name.
// It is nil if no pipeline has one, or if two disagree on its state.
func (m Map) Translate(stage string) *facts.Lane {
	lanes := m.lanes(func(lane facts.Lane) bool { return strings.EqualFold(lane.ExternalID, stage) })
	if len(lanes) == 0 {
		lanes = m.lanes(func(lane facts.Lane) bool { return strings.EqualFold(lane.Name, stage) })
	}
	if len(lanes) == 0 {
		return nil
	}
	for _, lane := range lanes {
		if lane.State != lanes[0].State {
			return nil
		}
	}
	return lanes[0]
}

// lanes returns each pipeline's first lane that matches.
func (m Map) lanes(matches func(facts.Lane) bool) []*facts.Lane {
	var found []*facts.Lane
	for _, pipeline := range m {
		if lane := firstLane(pipeline, matches); lane != nil {
			found = append(found, lane)
		}
	}
	return found
}

func firstLane(pipeline facts.Pipeline, matches func(facts.Lane) bool) *facts.Lane {
	for i, lane := range pipeline.Lanes {
		if matches(lane) {
			return &pipeline.Lanes[i]
		}
	}
	return nil
}
