package connectors

import (
	"context"

	"github.com/google/uuid"

	"cortex/internal/connectors/deliveries"
	"cortex/internal/platform/graph"
	"cortex/internal/platform/page"
	"cortex/subgraphs/connectors/model"
)

func (q query) Deliveries(
	ctx context.Context,
	connector *uuid.UUID,
	status *model.DeliveryStatus,
	first int,
	after *string,
) (*model.DeliveryConnection, error) {
	tenant := graph.Caller(ctx).Tenant
	wanted := graph.FromEnum[deliveries.Status](graph.OrZero(status))
	all, err := graph.Page(first, after, presentDelivery, func(request page.Request) ([]deliveries.Delivery, error) {
		return deliveries.List(ctx, q.queue.DB, tenant, graph.OrZero(connector), wanted, request)
	})
	if err != nil {
		return nil, err
	}
	return new(model.DeliveryConnection(all)), nil
}

func (q query) Delivery(ctx context.Context, id uuid.UUID) (*model.Delivery, error) {
	return oneDelivery(deliveries.Find(ctx, q.queue.DB, graph.Caller(ctx).Tenant, id))
}

func (q query) FailedDeliveryCount(ctx context.Context) (int, error) {
	return deliveries.CountFailed(ctx, q.queue.DB, graph.Caller(ctx).Tenant)
}

func (m mutation) ResendDelivery(ctx context.Context, id uuid.UUID) (*model.Delivery, error) {
	return oneDelivery(m.queue.Resend(ctx, graph.Caller(ctx).Tenant, id))
}

func (m mutation) ResendFailed(ctx context.Context, connector uuid.UUID) (int, error) {
	count, err := m.queue.ResendFailed(ctx, graph.Caller(ctx).Tenant, connector)
	return int(count), err
}

func (m mutation) TestConnector(ctx context.Context, id uuid.UUID) (*model.Delivery, error) {
	return oneDelivery(m.queue.Test(ctx, graph.Caller(ctx).Tenant, id))
}

func (c connector) Activity(ctx context.Context, obj *model.Connector) (*model.ConnectorActivity, error) {
	load := func(ids []uuid.UUID) (map[uuid.UUID][]deliveries.Activity, error) {
		return deliveries.Activities(ctx, c.queue.DB, graph.Caller(ctx).Tenant, ids)
	}
	rows, err := graph.Load(obj.Sibling, graph.NoArgs, load)
	if err != nil {
		return nil, err
	}
	activity := rows[0]
	return &model.ConnectorActivity{
		LastReceivedAt: graph.Optional(activity.LastReceivedAt),
		PausedUntil:    graph.Optional(activity.PausedUntil),
		Pending:        activity.Pending,
		Failed:         activity.Failed,
	}, nil
}

func oneDelivery(delivery *deliveries.Delivery, err error) (*model.Delivery, error) {
	if err != nil {
		return nil, err
	}
	if delivery == nil {
		return nil, nil
	}
	return presentDelivery(*delivery), nil
}

func presentDelivery(delivery deliveries.Delivery) *model.Delivery {
	presented := &model.Delivery{
		ID:           delivery.ID,
		ConnectorID:  delivery.ConnectorID,
		Kind:         graph.Enum[model.DeliveryKind](delivery.Kind),
		SubmissionID: graph.Optional(delivery.SubmissionID),
		Status:       graph.Enum[model.DeliveryStatus](delivery.Status),
		Reason:       graph.Optional(delivery.Reason),
		Detail:       graph.Optional(delivery.Detail),
		Attempts:     delivery.Attempts,
		CreatedAt:    delivery.CreatedAt,
		UpdatedAt:    delivery.UpdatedAt,
	}
	if delivery.Status == deliveries.Pending {
		presented.NextAttemptAt = &delivery.NextAttemptAt
	}
	return presented
}
