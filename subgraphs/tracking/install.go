package tracking

import (
	"context"

	"github.com/google/uuid"

	"cortex/internal/platform/graph"
	"cortex/internal/tracking/config"
	"cortex/internal/tracking/discovery"
	"cortex/internal/tracking/journey"
	"cortex/subgraphs/tracking/model"
)

// FindManyDigitalPropertyByIDs leaves it to institutional to say which exist. An unknown one has sent nothing.
func (entity) FindManyDigitalPropertyByIDs(
	ctx context.Context, keys []*model.DigitalPropertyByIDsInput,
) ([]*model.DigitalProperty, error) {
	if err := graph.Caller(ctx).Require(readProperties, manageProperties); err != nil {
		return nil, err
	}
	var present presenter
	return graph.Map(keys, func(key *model.DigitalPropertyByIDsInput) *model.DigitalProperty {
		return present.property(key.ID)
	}), nil
}

type property struct{ root }

func (r property) InstallCheck(ctx context.Context, obj *model.DigitalProperty) (*model.InstallCheck, error) {
	return graph.Load(obj.Sibling, graph.NoArgs, func(ids []uuid.UUID) (map[uuid.UUID]*model.InstallCheck, error) {
		return r.installChecks(ctx, ids)
	})
}

func (r property) installChecks(ctx context.Context, ids []uuid.UUID) (map[uuid.UUID]*model.InstallCheck, error) {
	reader := r.reader(ctx)
	events, err := reader.LatestEvents(ctx, ids)
	if err != nil {
		return nil, err
	}
	shares, err := reader.ConsentShares(ctx, ids)
	if err != nil {
		return nil, err
	}
	unsent, err := reader.UnsentForms(ctx, ids)
	if err != nil {
		return nil, err
	}
	refusals, err := r.openRefusals(ctx)
	if err != nil {
		return nil, err
	}

	checks := make(map[uuid.UUID]*model.InstallCheck, len(ids))
	for _, id := range ids {
		checks[id] = &model.InstallCheck{
			Events:      graph.Map(events[id], presentArrival),
			Consent:     new(model.ConsentShare(shares[id][0])),
			UnsentForms: graph.Map(unsent[id], presentUnsentForm),
			Refusals:    refusals[id],
		}
	}
	return checks, nil
}

// openRefusals returns, by property, the refusals that no operator has resolved.
func (r property) openRefusals(ctx context.Context) (map[uuid.UUID][]*model.Refusal, error) {
	tenant := graph.Caller(ctx).Tenant
	rules, err := config.FieldRules(ctx, r.db, tenant)
	if err != nil {
		return nil, err
	}
	sightings, err := discovery.List(ctx, r.db, tenant, discovery.Refusal)
	if err != nil {
		return nil, err
	}

	byProperty := map[uuid.UUID][]*model.Refusal{}
	for _, sighting := range sightings {
		cause := sighting.Cause()
		if sighting.Name == discovery.Unnamed || cause.IsResolved(rules[sighting.OwnerID]) {
			continue
		}
		byProperty[sighting.OwnerID] = append(byProperty[sighting.OwnerID], &model.Refusal{
			Code:       cause.Code,
			Name:       cause.Name,
			FieldKey:   graph.Optional(cause.FieldKey),
			LastSeenAt: sighting.LastSeenAt,
			Pages:      sighting.Pages,
		})
	}
	return byProperty, nil
}

func presentUnsentForm(form journey.UnsentForm) *model.UnsentForm {
	return &model.UnsentForm{
		Page:         form.Page,
		SourceRef:    graph.Optional(form.SourceRef),
		Visits:       form.Visits,
		LastFilledAt: form.LastFilledAt,
	}
}

func presentArrival(e journey.Event) *model.Arrival {
	return &model.Arrival{
		ID:         e.ID,
		Type:       e.EventType,
		OccurredAt: e.OccurredAt,
		URL:        graph.Optional(e.URL),
		SourceRef:  graph.Optional(e.SourceRef),
	}
}
