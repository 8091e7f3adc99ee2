// Package pipelines stores the layout of a tenant's CRM: its pipelines, their lanes, and the lead state that each lane
// stands for. [Put] checks and saves a pipeline, and [Importer] adds those that a CRM has.
package pipelines

import (
	"context"
	"slices"
	"strings"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/institutional/catalog"
	"cortex/internal/institutional/versioned"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/postgres"
)

const maxLanes = 100

// Pipeline is one sequence of lanes in the CRM, with the condition that says which submissions go to it.
type Pipeline struct {
	versioned.Record
	facts.Pipeline
}

// Fact implements [versioned.Entity].
func (p *Pipeline) Fact() broker.Fact { return facts.PipelineConfig.At(p.Stamp(), p.Pipeline) }

// Put creates a pipeline if the id is zero, and otherwise changes it.
func Put(
	ctx context.Context,
	editor versioned.Editor,
	id uuid.UUID,
	version int,
	input facts.Pipeline,
) (*Pipeline, error) {
	pipeline := &Pipeline{}
	err := editor.Put(ctx, pipeline, id, version, func() error {
		businessKeys, err := catalog.Keys(ctx, editor.Tx, facts.BusinessKeys)
		if err != nil {
			return err
		}
		input.Namespace = pipeline.Namespace
		pipeline.Pipeline = input
		return pipeline.normalise(businessKeys)
	})
	if postgres.Violates(err, "ux_pipelines__condition") {
		return nil, fault.Conflict.Because("pipeline_condition_taken",
			"another pipeline already takes those submissions")
	}
	return pipeline, err
}

// normalise tidies the pipeline's names, and refuses a pipeline that is not valid.
func (p *Pipeline) normalise(businessKeys []string) (err error) {
	if len(p.Lanes) == 0 || len(p.Lanes) > maxLanes {
		return fault.BadInput.Because("lane_count", "a pipeline has 1 to %d lanes", maxLanes)
	}
	p.Name, err = versioned.Name("the pipeline's name", p.Name)
	if err != nil {
		return err
	}
	p.ExternalID, err = versioned.Name("the pipeline's id", p.ExternalID)
	if err != nil {
		return err
	}

	hasCondition := p.FieldKey != "" || p.FieldValue != ""
	if hasCondition && p.TranslatesOnly {
		return fault.BadInput.Errorf("a pipeline that only translates stages takes no condition")
	}
	if hasCondition {
		p.FieldValue, err = versioned.Name("the field's value", p.FieldValue)
		if err != nil {
			return err
		}
		if !slices.Contains(businessKeys, p.FieldKey) {
			return fault.BadInput.Because("not_a_business_key", "%q is not a catalogued business key", p.FieldKey)
		}
	}
	return normaliseLanes(p.Lanes)
}

// normaliseLanes tidies the lanes in place, and refuses two that share a name or an id in any letter case.
func normaliseLanes(lanes []facts.Lane) (err error) {
	for i := range lanes {
		lane := &lanes[i]
		lane.Name, err = versioned.Name("a lane's name", lane.Name)
		if err != nil {
			return err
		}
		lane.ExternalID, err = versioned.Name("a lane's id", lane.ExternalID)
		if err != nil {
			return err
		}
		for _, earlier := range lanes[:i] {
			if strings.EqualFold(earlier.ExternalID, lane.ExternalID) || strings.EqualFold(earlier.Name, lane.Name) {
				return fault.BadInput.Because("lane_repeated",
					"the lane %q has the name or the id of another", lane.Name)
			}
		}
	}
	return nil
}
