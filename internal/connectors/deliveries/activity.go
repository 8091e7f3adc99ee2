package deliveries

import (
	"context"
	"time"

	"github.com/google/uuid"

	"cortex/internal/platform/postgres"
)

// Activity is how a connector is doing.
type Activity struct {
	LastReceivedAt time.Time
	PausedUntil    time.Time
	Pending        int
	Failed         int
}

// Activities returns one row for each connector.
func Activities(
	ctx context.Context,
	db *postgres.DB,
	tenant uuid.UUID,
	connectors []uuid.UUID,
) (map[uuid.UUID][]Activity, error) {
	return postgres.PerOwner[Activity](ctx, db, tenant, connectors, `
		SELECT
			(SELECT max(created_at) FROM arrivals WHERE source_id = owner.id) AS last_received_at,
			(SELECT until FROM pauses WHERE connector_id = owner.id AND until > now()) AS paused_until,
			(SELECT count(*) FROM deliveries WHERE connector_id = owner.id AND status = 'pending') AS pending,
			(SELECT count(*) FROM deliveries WHERE connector_id = owner.id AND status = 'failed') AS failed`)
}
