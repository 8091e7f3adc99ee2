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
	all, err := graph.Page(first, after, presentDelivery, func(request page.Request) ([]deliveries.Delivery, error) {
		return deliveries.List(
			ctx,
			q.queue.DB,
			graph.Caller(ctx).Tenant,
			graph.OrZero(connector),
			graph.FromEnum[deliveries.Status](graph.OrZero(status)),
			request,
		)
	})
	return new(model.DeliveryConnection(all)), err
}

func (q query) Delivery(ctx context.Context, id uuid.UUID) (*model.Delivery, error) {
	return oneDelivery(deliveries.Find(ctx, q.queue.DB, graph.Caller(ctx).Tenant, id))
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
	rows, err := graph.Load(
		obj.Sibling,
		graph.NoArgs,
		func(ids []uuid.UUID) (map[uuid.UUID][]deliveries.Activity, error) {
			return deliveries.Activities(ctx, c.queue.DB, graph.Caller(ctx).Tenant, ids)
		},
	)
	if err != nil {
		return nil, err
	}
	a := rows[0]
	return &model.ConnectorActivity{
		LastReceivedAt: graph.Optional(a.LastReceivedAt),
		PausedUntil:    graph.Optional(a.PausedUntil),
		Pending:        a.Pending,
		Failed:         a.Failed,
	}, nil
}

func oneDelivery(d *deliveries.Delivery, err error) (*model.Delivery, error) {
	if d == nil || err != nil {
		return nil, err
	}
	return presentDelivery(*d), nil
}

func presentDelivery(d deliveries.Delivery) *model.Delivery {
	presented := &model.Delivery{
		ID:           d.ID,
		ConnectorID:  d.ConnectorID,
		Kind:         graph.Enum[model.DeliveryKind](d.Kind),
		SubmissionID: graph.Optional(d.SubmissionID),
		Status: graph.Enum[model.DeliveryStatus](
			d.Status,
		),
		Reason:    graph.Optional(d.Reason),
		Detail:    graph.Optional(d.Detail),
		Attempts:  d.Attempts,
		CreatedAt: d.CreatedAt,
		UpdatedAt: d.UpdatedAt,
	}
	if d.Status == deliveries.Pending {
		presented.NextAttemptAt = &d.NextAttemptAt
	}
	return presented
}
