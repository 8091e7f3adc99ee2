package tracking

import (
	"context"

	"github.com/google/uuid"

	"cortex/internal/platform/graph"
	"cortex/internal/tracking/config"
	"cortex/internal/tracking/journey"
	"cortex/internal/tracking/sightings"
	"cortex/subgraphs/tracking/model"
)

// FindManyDigitalPropertyByIDs leaves it to institutional to say which exist. An unknown one has sent nothing.
func (entity) FindManyDigitalPropertyByIDs(
	ctx context.Context,
	keys []*model.DigitalPropertyByIDsInput,
) ([]*model.DigitalProperty, error) {
	if err := graph.Caller(ctx).Require("capture.properties.read", "capture.properties.manage"); err != nil {
		return nil, err
	}
	var present presenter
	return graph.Map(
		keys,
		func(key *model.DigitalPropertyByIDsInput) *model.DigitalProperty { return present.property(key.ID) },
	), nil
}

type property struct{ root }

func (r property) InstallCheck(ctx context.Context, obj *model.DigitalProperty) (*model.InstallCheck, error) {
	return graph.Load(obj.Sibling, graph.NoArgs, func(ids []uuid.UUID) (map[uuid.UUID]*model.InstallCheck, error) {
		events, err := r.reader(ctx).LatestOn(ctx, ids)
		if err != nil {
			return nil, err
		}
		shares, err := r.reader(ctx).ConsentShares(ctx, ids)
		if err != nil {
			return nil, err
		}
		unsent, err := r.reader(ctx).UnsentForms(ctx, ids)
		if err != nil {
			return nil, err
		}
		checks := make(map[uuid.UUID]*model.InstallCheck, len(ids))
		for _, id := range ids {
			share := model.ConsentShare(shares[id][0])
			checks[id] = &model.InstallCheck{
				Events:      graph.Map(events[id], presentArrival),
				Consent:     &share,
				UnsentForms: graph.Map(unsent[id], presentUnsentForm),
			}
		}

		rules, err := config.FieldRules(ctx, r.db, graph.Caller(ctx).Tenant)
		if err != nil {
			return nil, err
		}
		refusals, err := sightings.List(ctx, r.db, graph.Caller(ctx).Tenant, sightings.Refusal)
		for _, s := range refusals {
			check, cause := checks[s.OwnerID], s.Cause()
			if check != nil && s.Name != sightings.Unnamed && !cause.IsSettled(rules[s.OwnerID]) {
				check.Refusals = append(check.Refusals, &model.Refusal{
					Code: cause.Code, Name: cause.Name, FieldKey: graph.Optional(cause.FieldKey),
					LastSeenAt: s.LastSeenAt, Pages: s.Pages,
				})
			}
		}
		return checks, err
	})
}

func presentUnsentForm(f journey.UnsentForm) *model.UnsentForm {
	return &model.UnsentForm{
		Page: f.Page, SourceRef: graph.Optional(f.SourceRef), Visits: f.Visits, LastFilledAt: f.LastFilledAt,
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
