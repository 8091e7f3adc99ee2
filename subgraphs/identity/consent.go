package identity

import (
	"context"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/identity/consent"
	"cortex/internal/identity/directory"
	"cortex/internal/platform/graph"
	"cortex/subgraphs/identity/model"
)

func (p person) ConsentState(ctx context.Context, obj *model.Person) (*model.ConsentState, error) {
	current, err := p.loadConsent(ctx, obj)
	if err != nil {
		return nil, err
	}
	return graph.Optional(graph.Enum[model.ConsentState](current.Analytics)), nil
}

func (p person) AdsConsentState(ctx context.Context, obj *model.Person) (*model.ConsentState, error) {
	current, err := p.loadConsent(ctx, obj)
	if err != nil {
		return nil, err
	}
	return graph.Optional(graph.Enum[model.ConsentState](current.Ads)), nil
}

// loadConsent returns the zero value for a caller who may see no personal data.
func (p person) loadConsent(ctx context.Context, obj *model.Person) (facts.Consent, error) {
	caller := graph.Caller(ctx)
	if !caller.Can(directory.RevealPermission) {
		return facts.Consent{}, nil
	}
	return graph.Load(obj.Sibling, graph.NoArgs, func(ids []uuid.UUID) (map[uuid.UUID]facts.Consent, error) {
		return p.directory.Consents(ctx, caller.Tenant, ids)
	})
}

func (p person) ConsentHistory(ctx context.Context, obj *model.Person) ([]*model.ConsentAnswer, error) {
	load := func(ids []uuid.UUID) (map[uuid.UUID][]consent.Answer, error) {
		return p.directory.ConsentHistories(ctx, graph.Caller(ctx).Tenant, ids)
	}
	answers, err := graph.Load(obj.Sibling, graph.NoArgs, load)
	if err != nil {
		return nil, err
	}
	return graph.Map(answers, presentAnswer), nil
}

func presentAnswer(answer consent.Answer) *model.ConsentAnswer {
	return &model.ConsentAnswer{
		At:     answer.At,
		Part:   graph.Enum[model.ConsentPart](answer.Part),
		State:  graph.Enum[model.ConsentState](answer.State),
		Source: graph.Enum[model.ConsentSource](answer.Source),
	}
}
