// Package pipelines is the map of a tenant's CRM: its pipelines, their lanes, and the state that each lane stands for.
package pipelines

import (
	"cmp"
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

// Pipeline is one row of lanes.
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
	typed facts.Pipeline,
) (*Pipeline, error) {
	p := &Pipeline{}
	err := editor.Put(ctx, p, id, version, func() error { return p.set(ctx, editor, typed) })
	if postgres.Violates(err, "ux_pipelines__condition") {
		return nil, fault.Conflict.Because(
			"pipeline_condition_taken",
			"another pipeline already takes those submissions",
		)
	}
	return p, err
}

func (p *Pipeline) set(ctx context.Context, editor versioned.Editor, typed facts.Pipeline) (err error) {
	tidy := func(what string, text *string) {
		var refusal error
		*text, refusal = versioned.Name(what, *text)
		err = cmp.Or(err, refusal)
	}
	p.Pipeline = typed
	tidy("the pipeline's name", &p.Name)
	tidy("the pipeline's id", &p.ExternalID)
	if p.FieldKey != "" || p.FieldValue != "" {
		tidy("the field's value", &p.FieldValue)
		keys, failure := catalog.Keys(ctx, editor.Tx, facts.BusinessKeys)
		if err = cmp.Or(err, failure); !slices.Contains(keys, p.FieldKey) {
			err = cmp.Or(
				err,
				fault.BadInput.Because("not_a_business_key", "%q is not a catalogued business key", p.FieldKey),
			)
		}
	}
	if len(p.Lanes) == 0 || len(p.Lanes) > maxLanes {
		return fault.BadInput.Because("lane_count", "a pipeline has 1 to %d lanes", maxLanes)
	}
	for i := range p.Lanes {
		lane := &p.Lanes[i]
		tidy("a lane's name", &lane.Name)
		tidy("a lane's id", &lane.ExternalID)
		if slices.ContainsFunc(p.Lanes[:i], func(l facts.Lane) bool {
			return strings.EqualFold(l.ExternalID, lane.ExternalID) || strings.EqualFold(l.Name, lane.Name)
		}) {
			err = cmp.Or(
				err,
				fault.BadInput.Because("lane_repeated", "the lane %q has the name or the id of another", lane.Name),
			)
		}
	}
	return err
}
