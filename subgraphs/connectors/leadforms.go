package connectors

import (
	"context"

	"github.com/google/uuid"

	"cortex/internal/connectors/leadforms"
	"cortex/internal/platform/graph"
	"cortex/internal/platform/postgres"
	"cortex/subgraphs/connectors/model"
)

func (m mutation) BackfillLeads(ctx context.Context, connectorID uuid.UUID, days int) (uuid.UUID, error) {
	return connectorID, m.queue.DB.InTenant(ctx, graph.Caller(ctx).Tenant, func(tx *postgres.Tx) error {
		return leadforms.StartBackfill(ctx, tx, m.queue.Vendors, connectorID, days)
	})
}

func (c connector) LeadForms(ctx context.Context, obj *model.Connector) (*model.LeadForms, error) {
	return postgres.Get(ctx, c.queue.DB, graph.Caller(ctx).Tenant, func(tx *postgres.Tx) (*model.LeadForms, error) {
		found, err := leadforms.Find(ctx, tx, c.queue.Vendors, obj.ID)
		if err != nil || found == nil {
			return nil, err
		}
		status, err := leadforms.LoadStatus(ctx, tx, obj.ID)
		if err != nil {
			return nil, err
		}
		return presentLeadForms(found, status), nil
	})
}

func presentLeadForms(of *leadforms.Connector, status leadforms.Status) *model.LeadForms {
	presented := &model.LeadForms{
		LastTestAt:           graph.Optional(status.LastSeen(leadforms.Test)),
		LastWithoutContactAt: graph.Optional(status.LastSeen(leadforms.NoContact)),
		LastOtherAccountAt:   graph.Optional(status.LastSeen(leadforms.OtherAccount)),
		Unfetched:            status.Unfetched.Count,
		Reason:               graph.Optional(status.Unfetched.Reason),
		Detail:               graph.Optional(status.Unfetched.Detail),
		BackfillDays:         of.BackfillDays(),
		TakesLeadsWhileOff:   of.Vendor.DropsRefusals,
	}
	for _, sighting := range status.Sightings {
		if sighting.Kind != leadforms.Question {
			continue
		}
		presented.Questions = append(presented.Questions, &model.LeadFormQuestion{
			Key:        sighting.Key,
			Label:      sighting.Label,
			Target:     graph.Optional(sighting.Target),
			Refusal:    graph.Optional(sighting.Refusal),
			LastSeenAt: sighting.SeenAt,
		})
	}
	if backfill := status.Backfill; backfill != nil {
		presented.Backfill = &model.LeadBackfill{
			Since:      backfill.Since,
			StartedAt:  backfill.StartedAt,
			FinishedAt: graph.Optional(backfill.FinishedAt),
			Found:      backfill.Found,
			Added:      backfill.Added,
			Reason:     graph.Optional(backfill.Reason),
			Detail:     graph.Optional(backfill.Detail),
		}
	}
	return presented
}
