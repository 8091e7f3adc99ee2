package health

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"cortex/internal/platform/postgres"
)

// MaxCounted is how many of the newest deliveries of each status, and of arrivals, a report reads. So its cost does not
// grow with the connector's traffic.
const MaxCounted = 10_000

// selectReport returns the [Report] of the connector owner.id.
const selectReport = `
	WITH settings AS (
		SELECT version FROM replicas WHERE id = owner.id
	), received AS (
		SELECT count(*) AS last_week,
			count(*) FILTER (WHERE created_at > now() - interval '1 day') AS last_day,
			max(created_at) AS last_at
		FROM (
			SELECT created_at
			FROM arrivals
			WHERE source_id = owner.id AND created_at > now() - interval '7 days'
			ORDER BY created_at DESC
			LIMIT ?limit
		) newest
	), outcomes AS (
		SELECT kind, wanted AS status, reason,
			count(*) AS last_week,
			count(*) FILTER (WHERE created_at > now() - interval '1 day') AS last_day,
			max(updated_at) AS last_at,
			(array_agg(detail ORDER BY updated_at DESC) FILTER (WHERE detail <> ''))[1] AS last_detail
		FROM unnest(ARRAY['pending', 'delivered', 'skipped', 'failed']) AS wanted,
			LATERAL (
				SELECT kind, reason, detail, created_at, updated_at
				FROM deliveries
				WHERE connector_id = owner.id AND status = wanted AND created_at > now() - interval '7 days'
				ORDER BY created_at DESC
				LIMIT ?limit
			) newest
		GROUP BY kind, wanted, reason
	), failures AS (
		SELECT reason, detail
		FROM connector_checks
		WHERE connector_id = owner.id AND reason <> '' AND version >= (SELECT version FROM settings)
		UNION ALL
		(SELECT reason, detail
		FROM inbound_failures
		WHERE connector_id = owner.id
			AND version >= (SELECT version FROM settings)
			AND failed_at > now() - interval '7 days'
		ORDER BY route = 'poll' DESC)
		UNION ALL
		(SELECT reason, detail
		FROM unfetched_leads
		WHERE connector_id = owner.id AND reason <> ''
			AND created_at > (SELECT coalesce(last_at, now() - interval '7 days') FROM received)
		LIMIT 1)
	)
	SELECT
		EXISTS (
			SELECT FROM pauses WHERE connector_id = owner.id AND stopped_version >= (SELECT version FROM settings)
		) AS is_stopped,
		(SELECT json_agg(failures) FROM failures) AS failures,
		(SELECT json_agg(outcomes ORDER BY last_week DESC, kind, status, reason) FROM outcomes) AS outcomes,
		last_day AS received_last_day,
		last_week AS received_last_week
	FROM received`

// Load returns one report for each connector.
func Load(
	ctx context.Context, db *postgres.DB, tenant uuid.UUID, connectors []uuid.UUID,
) (map[uuid.UUID][]Report, error) {
	reports, err := postgres.PerOwner[Report](
		ctx, db, tenant, connectors, selectReport, postgres.Args{"limit": MaxCounted})
	if err != nil {
		return nil, fmt.Errorf("load the connectors' health: %w", err)
	}
	return reports, nil
}
