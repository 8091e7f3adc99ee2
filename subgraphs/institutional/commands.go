package institutional

import (
	"context"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/institutional/commands"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/graph"
	"cortex/internal/shared/pii"
	"cortex/subgraphs/institutional/model"
)

func (q query) Command(ctx context.Context, id uuid.UUID) (*model.Command, error) {
	return presentCommand(q.Desk.Find(ctx, graph.Caller(ctx), id))
}

func (m mutation) ResolveMergeCandidate(
	ctx context.Context,
	id uuid.UUID,
	decision model.Decision,
	reason string,
	wrong []uuid.UUID,
) (*model.Command, error) {
	return m.send(ctx, reason, func(r facts.Request) broker.Fact {
		return facts.CandidateResolved.With(facts.Resolution{
			Request: r, CandidateID: id, Decision: graph.FromEnum[facts.Decision](decision), WrongAttributes: wrong,
		})
	})
}

func (m mutation) MergePeople(
	ctx context.Context,
	a, b uuid.UUID,
	reason string,
	wrong []uuid.UUID,
) (*model.Command, error) {
	return m.send(ctx, reason, func(r facts.Request) broker.Fact {
		return facts.MergeRequested.With(facts.Merge{Request: r, A: a, B: b, WrongAttributes: wrong})
	})
}

func (m mutation) UnmergePeople(ctx context.Context, mergeID uuid.UUID, reason string) (*model.Command, error) {
	return m.send(ctx, reason, func(r facts.Request) broker.Fact {
		return facts.UnmergeRequested.With(facts.Unmerge{Request: r, MergeID: mergeID})
	})
}

func (m mutation) DetachSubmission(ctx context.Context, id uuid.UUID, reason string) (*model.Command, error) {
	return m.send(ctx, reason, func(r facts.Request) broker.Fact {
		return facts.DetachRequested.With(facts.Detach{Request: r, SubmissionID: id})
	})
}

func (m mutation) RemoveAttribute(ctx context.Context, id uuid.UUID, reason string) (*model.Command, error) {
	return m.send(ctx, reason, func(r facts.Request) broker.Fact {
		return facts.AttributeRemovalRequested.With(facts.AttributeRemoval{Request: r, AttributeID: id})
	})
}

func (m mutation) ChangeMatchingWeights(
	ctx context.Context, version int, weights []*model.WeightInput, placeholders []string, reason string,
) (*model.Command, error) {
	changes := map[string]float64{}
	for _, weight := range weights {
		changes[weight.Name] = weight.Value
	}
	return presentCommand(
		m.Desk.ChangeWeights(ctx, graph.Caller(ctx), pii.Text(reason), version, changes, placeholders),
	)
}

func (m mutation) send(
	ctx context.Context,
	reason string,
	build func(facts.Request) broker.Fact,
) (*model.Command, error) {
	return presentCommand(m.Desk.Send(ctx, graph.Caller(ctx), pii.Text(reason), build))
}

func presentCommand(c *commands.Command, err error) (*model.Command, error) {
	if c == nil {
		return nil, err
	}
	return &model.Command{
		ID:        c.ID,
		Status:    graph.Enum[model.CommandStatus](c.Status),
		Refusal:   graph.Optional(c.Refusal),
		Rule:      graph.Optional(c.Rule),
		CreatedAt: c.CreatedAt,
	}, nil
}
