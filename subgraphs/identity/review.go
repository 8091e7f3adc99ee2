package identity

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"

	"cortex/internal/identity/directory"
	"cortex/internal/identity/matching"
	"cortex/internal/identity/review"
	"cortex/internal/platform/graph"
	"cortex/internal/shared/pii"
	"cortex/subgraphs/identity/model"
)

func (r root) review(ctx context.Context) review.Reader {
	return review.Reader{DB: r.directory.DB, Tenant: graph.Caller(ctx).Tenant}
}

func (q query) MatchingWeights(ctx context.Context, version *int) (*model.MatchingWeights, error) {
	settings, err := q.review(ctx).Settings(ctx, graph.OrZero(version))
	if err != nil {
		return nil, err
	}
	if settings == nil {
		return nil, nil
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

// Placeholders returns one mask for each value if the caller may not read them, or if the version no longer keeps them.
func (w weights) Placeholders(ctx context.Context, obj *model.MatchingWeights) ([]string, error) {
	masked := slices.Repeat([]string{mask}, obj.PlaceholderCount)
	caller := graph.Caller(ctx)
	if !caller.Can(directory.RevealPermission) {
		return masked, nil
	}
	list, err := w.directory.Placeholders(ctx, caller, obj.Version)
	if err != nil {
		return nil, err
	}
	if list == nil {
		return masked, nil
	}
	return graph.Map(list, pii.Text.Expose), nil
}

func (c candidate) Vetoes(ctx context.Context, obj *model.MergeCandidate) ([]*model.Veto, error) {
	vetoes, err := graph.Load(obj.Sibling, graph.NoArgs, func(ids []uuid.UUID) (map[uuid.UUID][]review.Veto, error) {
		return c.review(ctx).Vetoes(ctx, ids)
	})
	if err != nil {
		return nil, err
	}
	return graph.Map(vetoes, func(veto review.Veto) *model.Veto {
		return &model.Veto{Kind: graph.Enum[model.AttributeKind](veto.Kind), A: veto.A, B: veto.B}
	}), nil
}

func (p person) Merges(ctx context.Context, obj *model.Person, includeUndone bool) ([]*model.Merge, error) {
	return graph.Load(obj.Sibling, includeUndone, func(ids []uuid.UUID) (map[uuid.UUID][]*model.Merge, error) {
		rows, err := p.review(ctx).Merges(ctx, ids, includeUndone)
		if err != nil {
			return nil, err
		}
		var present presenter
		merges := make(map[uuid.UUID][]*model.Merge, len(ids))
		for _, id := range ids {
			merges[id] = graph.Map(rows[id], present.merge)
		}
		return merges, nil
	})
}

func (m merge) AbsorbedName(ctx context.Context, obj *model.Merge) (*string, error) {
	if obj.Absorbed == nil {
		return nil, nil
	}
	return m.nameBeforeMerge(ctx, obj.Absorbed)
}

func (c candidate) ANameBeforeMerge(ctx context.Context, obj *model.MergeCandidate) (*string, error) {
	return c.nameBeforeMerge(ctx, obj.A)
}

func (c candidate) BNameBeforeMerge(ctx context.Context, obj *model.MergeCandidate) (*string, error) {
	return c.nameBeforeMerge(ctx, obj.B)
}

// beforeMerge tells these names apart from the display names of the same people, which are loaded by their purpose.
type beforeMerge struct{}

func (r root) nameBeforeMerge(ctx context.Context, person *model.Person) (*string, error) {
	caller := graph.Caller(ctx)
	if !caller.Can(directory.RevealPermission) {
		return new(mask), nil
	}
	name, err := graph.Load(person.Sibling, beforeMerge{}, func(ids []uuid.UUID) (map[uuid.UUID]pii.Text, error) {
		return r.directory.NamesBeforeMerge(ctx, caller, ids)
	})
	if err != nil {
		return nil, err
	}
	return graph.Optional(name.Expose()), nil
}

// FindManySubmissionByIDs gives no match for a submission that has not reached identity, or is another tenant's.
func (e entity) FindManySubmissionByIDs(
	ctx context.Context, keys []*model.SubmissionByIDsInput,
) ([]*model.Submission, error) {
	if err := graph.Caller(ctx).Require(readLeads); err != nil {
		return nil, err
	}
	ids := graph.Map(keys, func(key *model.SubmissionByIDsInput) uuid.UUID { return key.ID })
	decisions, err := e.review(ctx).Decisions(ctx, ids)
	if err != nil {
		return nil, err
	}
	return graph.Map(ids, func(id uuid.UUID) *model.Submission {
		submission := &model.Submission{ID: id}
		if decision, found := decisions[id]; found {
			submission.Match = &model.Match{
				Joined:         decision.Joined,
				Signal:         decision.Signal,
				Confidence:     decision.Confidence,
				WeightsVersion: decision.WeightsVersion,
			}
		}
		return submission
	}), nil
}

func (r ruling) ActorID(ctx context.Context, obj *model.Ruling) (uuid.UUID, error) {
	author, err := r.loadAuthor(ctx, obj)
	return author.ActorID, err
}

func (r ruling) ActorName(ctx context.Context, obj *model.Ruling) (string, error) {
	author, err := r.loadAuthor(ctx, obj)
	return author.ActorName, err
}

func (r ruling) At(ctx context.Context, obj *model.Ruling) (*time.Time, error) {
	author, err := r.loadAuthor(ctx, obj)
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
	if err != nil {
		return nil, err
	}
	return graph.Optional(reason.Expose()), nil
}

func (r ruling) loadAuthor(ctx context.Context, obj *model.Ruling) (review.Author, error) {
	return graph.Load(obj.Sibling, graph.NoArgs, func(ids []uuid.UUID) (map[uuid.UUID]review.Author, error) {
		return r.review(ctx).Authors(ctx, ids)
	})
}
