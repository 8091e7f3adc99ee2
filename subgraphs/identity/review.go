package identity

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"

	"cortex/internal/identity/directory"
	"cortex/internal/identity/matching"
	"cortex/internal/identity/people"
	"cortex/internal/identity/review"
	"cortex/internal/platform/graph"
	"cortex/internal/platform/page"
	"cortex/internal/shared/pii"
	"cortex/subgraphs/identity/model"
)

func (r root) review(ctx context.Context) review.Reader {
	return review.Reader{DB: r.directory.DB, Tenant: graph.Caller(ctx).Tenant}
}

func (q query) MergeCandidates(
	ctx context.Context,
	status *model.CandidateStatus,
	first int,
	after *string,
) (*model.MergeCandidateConnection, error) {
	wanted := cmp.Or(graph.FromEnum[people.CandidateStatus](graph.OrZero(status)), people.Pending)
	candidates, err := graph.Page(
		first,
		after,
		new(presenter).candidate,
		func(request page.Request) ([]people.Candidate, error) {
			return q.review(ctx).Candidates(ctx, wanted, request)
		},
	)
	return new(model.MergeCandidateConnection(candidates)), err
}

func (q query) MatchingWeights(ctx context.Context, version *int) (*model.MatchingWeights, error) {
	settings, err := q.review(ctx).Settings(ctx, graph.OrZero(version))
	if settings == nil {
		return nil, err
	}
	return &model.MatchingWeights{
		Version:          settings.Version,
		PlaceholderCount: settings.PlaceholderCount,
		Ruling:           new(presenter).ruling(settings.CommandID),
		Weights: graph.Map(slices.Sorted(maps.Keys(settings.Weights)), func(name matching.Weight) *model.Weight {
			return &model.Weight{Name: string(name), Value: settings.Weights[name]}
		}),
	}, nil
}

func (w weights) Placeholders(ctx context.Context, obj *model.MatchingWeights) ([]string, error) {
	if caller := graph.Caller(ctx); caller.Can(directory.RevealPermission) {
		if list, err := w.directory.Placeholders(ctx, caller, obj.Version); err != nil || list != nil {
			return graph.Map(list, pii.Text.Expose), err
		}
	}
	return slices.Repeat([]string{mask}, obj.PlaceholderCount), nil
}

func (c candidate) Vetoes(ctx context.Context, obj *model.MergeCandidate) ([]*model.Veto, error) {
	vetoes, err := graph.Load(obj.Sibling, graph.NoArgs, func(ids []uuid.UUID) (map[uuid.UUID][]review.Veto, error) {
		return c.review(ctx).Vetoes(ctx, ids)
	})
	return graph.Map(vetoes, func(v review.Veto) *model.Veto {
		return &model.Veto{Kind: graph.Enum[model.AttributeKind](v.Kind), A: v.A, B: v.B}
	}), err
}

func (p person) Merges(ctx context.Context, obj *model.Person, includeUndone bool) ([]*model.Merge, error) {
	return graph.Load(obj.Sibling, includeUndone, func(ids []uuid.UUID) (map[uuid.UUID][]*model.Merge, error) {
		rows, err := p.review(ctx).Merges(ctx, ids, includeUndone)
		var present presenter
		merges := make(map[uuid.UUID][]*model.Merge, len(ids))
		for _, id := range ids {
			merges[id] = graph.Map(rows[id], present.merge)
		}
		return merges, err
	})
}

// FindManySubmissionByIDs gives no match for one that has not arrived, or is another tenant's.
func (e entity) FindManySubmissionByIDs(
	ctx context.Context,
	keys []*model.SubmissionByIDsInput,
) ([]*model.Submission, error) {
	if err := graph.Caller(ctx).Require(readLeads); err != nil {
		return nil, err
	}
	ids := graph.Map(keys, func(key *model.SubmissionByIDsInput) uuid.UUID { return key.ID })
	decisions, err := e.review(ctx).Decisions(ctx, ids)
	matches := graph.Index(
		decisions,
		func(d review.Decision) uuid.UUID { return d.ID },
		func(d review.Decision) *model.Match {
			return &model.Match{
				Joined:         d.Joined,
				Signal:         d.Signal,
				Confidence:     d.Confidence,
				WeightsVersion: d.WeightsVersion,
			}
		},
	)
	return graph.Map(
		ids,
		func(id uuid.UUID) *model.Submission { return &model.Submission{ID: id, Match: matches[id]} },
	), err
}

func (r ruling) ActorID(ctx context.Context, obj *model.Ruling) (uuid.UUID, error) {
	author, err := r.author(ctx, obj)
	return author.ActorID, err
}

func (r ruling) ActorName(ctx context.Context, obj *model.Ruling) (string, error) {
	author, err := r.author(ctx, obj)
	return author.ActorName, err
}

func (r ruling) At(ctx context.Context, obj *model.Ruling) (*time.Time, error) {
	author, err := r.author(ctx, obj)
	return &author.CreatedAt, err
}

func (r ruling) Reason(ctx context.Context, obj *model.Ruling) (*string, error) {
	caller := graph.Caller(ctx)
	if !caller.Can(directory.RevealPermission) {
		return new(mask), nil
	}
	reason, err := graph.Load(obj.Sibling, graph.NoArgs, func(ids []uuid.UUID) (map[uuid.UUID]pii.Text, error) {
		return r.directory.Reasons(ctx, caller, ids)
	})
	return graph.Optional(reason.Expose()), err
}

func (r ruling) author(ctx context.Context, obj *model.Ruling) (review.Author, error) {
	return graph.Load(obj.Sibling, graph.NoArgs, func(ids []uuid.UUID) (map[uuid.UUID]review.Author, error) {
		authors, err := r.review(ctx).Authors(ctx, ids)
		return graph.Index(
			authors,
			func(a review.Author) uuid.UUID { return a.ID },
			func(a review.Author) review.Author { return a },
		), err
	})
}
