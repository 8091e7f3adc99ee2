package connectors

import (
	"context"

	"github.com/google/uuid"

	"cortex/internal/connectors/health"
	"cortex/internal/platform/graph"
	"cortex/subgraphs/connectors/model"
)

func (m mutation) ResumeConnector(ctx context.Context, id uuid.UUID) (bool, error) {
	return m.queue.Resume(ctx, graph.Caller(ctx).Tenant, id)
}

func (c connector) Health(ctx context.Context, obj *model.Connector) (*model.ConnectorHealth, error) {
	load := func(ids []uuid.UUID) (map[uuid.UUID][]health.Report, error) {
		return health.Load(ctx, c.queue.DB, graph.Caller(ctx).Tenant, ids)
	}
	rows, err := graph.Load(obj.Sibling, graph.NoArgs, load)
	if err != nil {
		return nil, err
	}
	report := rows[0]
	verdict := report.Verdict()
	return &model.ConnectorHealth{
		State:            graph.Enum[model.ConnectorState](verdict.State),
		Reason:           graph.Optional(verdict.Reason),
		Detail:           graph.Optional(verdict.Detail),
		ReceivedLastDay:  report.ReceivedLastDay,
		ReceivedLastWeek: report.ReceivedLastWeek,
		Outcomes:         graph.Map(report.Outcomes, presentOutcome),
		IsPartial:        report.IsPartial(),
	}, nil
}

func presentOutcome(outcome health.Outcome) *model.DeliveryOutcome {
	return &model.DeliveryOutcome{
		Kind:     graph.Enum[model.DeliveryKind](outcome.Kind),
		Status:   graph.Enum[model.DeliveryStatus](outcome.Status),
		Reason:   graph.Optional(outcome.Reason),
		LastDay:  outcome.LastDay,
		LastWeek: outcome.LastWeek,
		LastAt:   outcome.LastAt,
	}
}
