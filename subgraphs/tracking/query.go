package tracking

import (
	"context"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/graph"
	"cortex/internal/tracking/journey"
	"cortex/subgraphs/tracking/model"
)

type query struct{ root }

func (q query) Leads(
	ctx context.Context,
	first int,
	after *string,
	filter *facts.Filter,
) (*model.LeadConnection, error) {
	leads, err := filteredPage(ctx, first, after, filter, new(presenter).lead, q.reader(ctx).Leads)
	return new(model.LeadConnection(leads)), err
}

func (q query) Submissions(
	ctx context.Context,
	first int,
	after *string,
	filter *facts.Filter,
) (*model.SubmissionConnection, error) {
	submissions, err := filteredPage(ctx, first, after, filter, new(presenter).submission, q.reader(ctx).Submissions)
	return new(model.SubmissionConnection(submissions)), err
}

func (q query) Sessions(
	ctx context.Context,
	first int,
	after *string,
	filter *facts.Filter,
) (*model.SessionConnection, error) {
	sessions, err := filteredPage(ctx, first, after, filter, new(presenter).session, q.reader(ctx).Sessions)
	return new(model.SessionConnection(sessions)), err
}

func (q query) Lead(ctx context.Context, id uuid.UUID) (*model.Lead, error) {
	leads, err := q.leadsByID(ctx, []uuid.UUID{id})
	return leads[id], err
}

func (q query) Submission(ctx context.Context, id uuid.UUID) (*model.Submission, error) {
	submissions, err := q.submissionsByID(ctx, []uuid.UUID{id})
	return submissions[id], err
}

func (r root) leadsByID(ctx context.Context, ids []uuid.UUID) (map[uuid.UUID]*model.Lead, error) {
	rows, err := r.reader(ctx).LeadsByID(ctx, ids...)
	if err != nil {
		return nil, err
	}
	return graph.Index(rows, func(l journey.Lead) uuid.UUID { return l.ID }, new(presenter).lead), nil
}

func (r root) submissionsByID(ctx context.Context, ids []uuid.UUID) (map[uuid.UUID]*model.Submission, error) {
	rows, err := r.reader(ctx).SubmissionsByID(ctx, ids...)
	if err != nil {
		return nil, err
	}
	return graph.Index(rows, func(s journey.Submission) uuid.UUID { return s.ID }, new(presenter).submission), nil
}
