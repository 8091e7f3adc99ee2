package identity

import (
	"context"

	"github.com/google/uuid"

	"cortex/internal/identity/matching"
	"cortex/internal/identity/mergecandidate"
	"cortex/internal/identity/review"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/graph"
	"cortex/internal/platform/page"
	"cortex/subgraphs/identity/model"
)

func (q query) MergeCandidates(
	ctx context.Context,
	status *model.CandidateStatus,
	kind *model.CandidateKind,
	first int,
	after *string,
) (*model.MergeCandidateConnection, error) {
	wanted := mergecandidate.Pending
	if status != nil {
		wanted = graph.FromEnum[mergecandidate.Status](*status)
	}
	if kind != nil {
		if wanted != mergecandidate.Pending {
			return nil, fault.BadInput.Errorf("only pending candidates have a kind")
		}
		return q.rankedCandidates(ctx, graph.FromEnum[matching.PairKind](*kind), first, after)
	}
	load := func(request page.Request) ([]mergecandidate.Candidate, error) {
		return q.review(ctx).Candidates(ctx, wanted, request)
	}
	candidates, err := graph.Page(first, after, new(presenter).candidate, load)
	if err != nil {
		return nil, err
	}
	return new(model.MergeCandidateConnection(candidates)), nil
}

func (q query) rankedCandidates(
	ctx context.Context, kind matching.PairKind, first int, after *string,
) (*model.MergeCandidateConnection, error) {
	var siblings presenter
	present := func(row review.Ranked) *model.MergeCandidate { return siblings.candidate(row.Candidate) }
	load := func(request page.Request) ([]review.Ranked, error) { return q.review(ctx).Ranked(ctx, kind, request) }
	candidates, err := graph.Page(first, after, present, load)
	if err != nil {
		return nil, err
	}
	return new(model.MergeCandidateConnection(candidates)), nil
}

func (q query) MergeCandidate(ctx context.Context, id uuid.UUID) (*model.MergeCandidate, error) {
	row, err := q.review(ctx).Candidate(ctx, id)
	if err != nil {
		return nil, err
	}
	if row == nil {
		return nil, nil
	}
	return new(presenter).candidate(*row), nil
}

func (q query) MergeQueueSize(ctx context.Context) (*model.MergeQueueSize, error) {
	size, err := q.review(ctx).QueueSize(ctx)
	if err != nil {
		return nil, err
	}
	return &model.MergeQueueSize{SamePerson: size.SamePerson, Relatives: size.Relatives}, nil
}

func (q query) Households(ctx context.Context, first int, after *string) (*model.HouseholdConnection, error) {
	load := func(request page.Request) ([]review.Household, error) { return q.review(ctx).Households(ctx, request) }
	households, err := graph.Page(first, after, new(presenter).household, load)
	if err != nil {
		return nil, err
	}
	return new(model.HouseholdConnection(households)), nil
}

func (h household) Candidates(ctx context.Context, obj *model.Household, first int) ([]*model.MergeCandidate, error) {
	request, err := page.Parse(first, nil)
	if err != nil {
		return nil, err
	}
	return graph.Load(obj.Sibling, first, func(ids []uuid.UUID) (map[uuid.UUID][]*model.MergeCandidate, error) {
		rows, err := h.review(ctx).HouseholdCandidates(ctx, ids, request.Size)
		if err != nil {
			return nil, err
		}
		var present presenter
		candidates := make(map[uuid.UUID][]*model.MergeCandidate, len(ids))
		for _, id := range ids {
			candidates[id] = graph.Map(rows[id], present.candidate)
		}
		return candidates, nil
	})
}
