package institutional

import (
	"context"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/institutional/pipelines"
	"cortex/internal/institutional/versioned"
	"cortex/internal/platform/graph"
	"cortex/subgraphs/institutional/model"
)

func (q query) Pipelines(ctx context.Context) ([]*model.Pipeline, error) {
	return list(ctx, q, "id", new(presenter).pipeline)
}

func (m mutation) CreatePipeline(ctx context.Context, input model.PipelineInput) (*model.Pipeline, error) {
	return m.UpdatePipeline(ctx, uuid.Nil, 0, input)
}

func (m mutation) UpdatePipeline(
	ctx context.Context,
	id uuid.UUID,
	version int,
	input model.PipelineInput,
) (*model.Pipeline, error) {
	return edit(ctx, m, new(presenter).pipeline, func(editor versioned.Editor) (*pipelines.Pipeline, error) {
		return pipelines.Put(ctx, editor, id, version, pipelineInput(input))
	})
}

func (m mutation) DeletePipeline(ctx context.Context, id uuid.UUID, version int) (*model.Pipeline, error) {
	return remove(ctx, m, &pipelines.Pipeline{}, id, version, new(presenter).pipeline)
}

func pipelineInput(given model.PipelineInput) facts.Pipeline {
	return facts.Pipeline{
		Name:           given.Name,
		ExternalID:     given.ExternalID,
		FieldKey:       graph.OrZero(given.FieldKey),
		FieldValue:     graph.OrZero(given.FieldValue),
		TranslatesOnly: given.TranslatesOnly,
		Lanes: graph.Map(given.Lanes, func(lane *model.LaneInput) facts.Lane {
			return facts.Lane{
				Name:       lane.Name,
				ExternalID: lane.ExternalID,
				State:      graph.FromEnum[facts.LeadState](lane.State),
			}
		}),
	}
}

func (p *presenter) pipeline(row *pipelines.Pipeline) *model.Pipeline {
	return &model.Pipeline{
		Sibling:        p.Add(row.ID),
		Name:           row.Name,
		ExternalID:     row.ExternalID,
		Version:        row.Version,
		FieldKey:       graph.Optional(row.FieldKey),
		FieldValue:     graph.Optional(row.FieldValue),
		TranslatesOnly: row.TranslatesOnly,
		Lanes: graph.Map(row.Lanes, func(lane facts.Lane) *model.Lane {
			return &model.Lane{
				Name:       lane.Name,
				ExternalID: lane.ExternalID,
				State:      graph.Enum[model.LeadState](lane.State),
			}
		}),
	}
}
