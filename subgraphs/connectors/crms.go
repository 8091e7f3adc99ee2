package connectors

import (
	"context"

	"github.com/google/uuid"

	"cortex/internal/connectors/cards"
	"cortex/internal/connectors/checks"
	"cortex/internal/platform/graph"
	"cortex/internal/platform/postgres"
	"cortex/subgraphs/connectors/model"
)

func (q query) CrmCards(ctx context.Context, personID uuid.UUID) ([]*model.CrmCard, error) {
	links, err := postgres.Get(ctx, q.queue.DB, graph.Caller(ctx).Tenant, func(tx *postgres.Tx) ([]cards.Link, error) {
		return cards.Links(ctx, tx, q.queue.Vendors, personID)
	})
	if err != nil {
		return nil, err
	}
	return graph.Map(links, func(link cards.Link) *model.CrmCard {
		return &model.CrmCard{
			ConnectorID:   link.ConnectorID,
			ConnectorName: link.ConnectorName,
			Card:          link.Card.Card,
			SubmissionID:  link.SubmissionID,
			URL:           graph.Optional(link.URL),
		}
	}), nil
}

func (q query) SubmissionOfReference(ctx context.Context, reference uuid.UUID) (*uuid.UUID, error) {
	id, err := postgres.Get(ctx, q.queue.DB, graph.Caller(ctx).Tenant, func(tx *postgres.Tx) (uuid.UUID, error) {
		return cards.SubmissionOfReference(ctx, tx, reference)
	})
	return graph.Optional(id), err
}

func (m mutation) CheckConnector(ctx context.Context, id uuid.UUID) (uuid.UUID, error) {
	return id, m.queue.DB.InTenant(ctx, graph.Caller(ctx).Tenant, func(tx *postgres.Tx) error {
		return checks.Request(ctx, tx, m.queue.Vendors, id)
	})
}

func (c connector) Check(ctx context.Context, obj *model.Connector) (*model.ConnectorCheck, error) {
	load := func(ids []uuid.UUID) (map[uuid.UUID][]checks.Check, error) {
		return checks.Latest(ctx, c.queue.DB, graph.Caller(ctx).Tenant, ids)
	}
	rows, err := graph.Load(obj.Sibling, graph.NoArgs, load)
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, nil
	}

	check := rows[0]
	presented := &model.ConnectorCheck{
		Version:   check.Version,
		CheckedAt: check.CheckedAt,
		Reason:    graph.Optional(check.Reason),
		Detail:    graph.Optional(check.Detail),
	}
	for _, pipeline := range check.Layout.Pipelines {
		presented.Pipelines = append(presented.Pipelines, pipeline.Name)
	}
	for _, field := range check.Layout.Fields {
		presented.Fields = append(presented.Fields, &model.OutsideField{Key: field.Key, Name: field.Name})
	}
	return presented, nil
}
