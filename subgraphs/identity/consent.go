package identity

import (
	"context"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/identity/directory"
	"cortex/internal/platform/graph"
	"cortex/subgraphs/identity/model"
)

func (p person) ConsentState(ctx context.Context, obj *model.Person) (*model.ConsentState, error) {
	consent, err := p.consent(ctx, obj)
	return graph.Optional(graph.Enum[model.ConsentState](consent.Analytics)), err
}

func (p person) AdsConsentState(ctx context.Context, obj *model.Person) (*model.ConsentState, error) {
	consent, err := p.consent(ctx, obj)
	return graph.Optional(graph.Enum[model.ConsentState](consent.Ads)), err
}

// consent is zero for a caller who sees no personal data.
func (p person) consent(ctx context.Context, obj *model.Person) (facts.Consent, error) {
	caller := graph.Caller(ctx)
	if !caller.Can(directory.RevealPermission) {
		return facts.Consent{}, nil
	}
	found, err := graph.Load(obj.Sibling, graph.NoArgs, func(ids []uuid.UUID) (map[uuid.UUID][]facts.Consent, error) {
		return p.directory.Consents(ctx, caller.Tenant, ids)
	})
	if len(found) == 0 {
		return facts.Consent{}, err
	}
	return found[0], err
}

func (p person) ConsentHistory(ctx context.Context, obj *model.Person) ([]*model.ConsentAnswer, error) {
	answers, err := graph.Load(
		obj.Sibling,
		graph.NoArgs,
		func(ids []uuid.UUID) (map[uuid.UUID][]directory.Answer, error) {
			return p.directory.ConsentHistories(ctx, graph.Caller(ctx).Tenant, ids)
		},
	)
	return graph.Map(answers, func(a directory.Answer) *model.ConsentAnswer {
		return &model.ConsentAnswer{
			At:     a.At,
			Part:   graph.Enum[model.ConsentPart](a.Part),
			State:  graph.Enum[model.ConsentState](a.State),
			Source: graph.Enum[model.ConsentSource](a.Source),
		}
	}), err
}
