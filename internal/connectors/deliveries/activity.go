package deliveries

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/uptrace/bun/dialect/pgdialect"

	"cortex/internal/facts"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/configcopy"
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

// maxFailedCounted is where [CountFailed] stops, so that it costs the same however many deliveries there are.
const maxFailedCounted = 100

// countFailedQuery goes connector by connector, in the order of ix_deliveries__connector, so that it follows it.
const countFailedQuery = `
	SELECT least(count(*), ?limit)
	FROM unnest(?connector_ids::uuid[]) AS connector (id),
		LATERAL (
			SELECT FROM deliveries
			WHERE connector_id = connector.id AND status = 'failed'
			ORDER BY created_at
			LIMIT ?limit
		) failed`

// CountFailed counts a tenant's failed deliveries. It leaves out those of deleted connectors, which nobody can resend.
func CountFailed(ctx context.Context, db *postgres.DB, tenant uuid.UUID) (int, error) {
	var count int
	err := db.InTenant(ctx, tenant, func(tx *postgres.Tx) error {
		connectors, err := configcopy.All(ctx, tx, facts.ConnectorConfig)
		if err != nil {
			return err
		}
		ids := make([]uuid.UUID, len(connectors))
		for i, connector := range connectors {
			ids[i] = connector.ID
		}
		args := postgres.Args{"connector_ids": pgdialect.Array(ids), "limit": maxFailedCounted}
		return tx.NewRaw(countFailedQuery, args).Scan(ctx, &count)
	})
	if err != nil {
		return 0, fmt.Errorf("count failed deliveries: %w", err)
	}
	return count, nil
}
