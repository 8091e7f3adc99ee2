package inbox

import (
	"context"
	"fmt"

	"cortex/internal/platform/postgres"
)

// ofLane is true of a lane's pending rows, which are one range of ix_capture_inbox__due.
const ofLane = `status = 'pending'
	AND (tenant_id, is_imported, lane_id) = (lane.tenant_id, lane.is_imported, lane.lane_id)`

// selectDueLanes returns each [lane] that has a row due. It jumps from the first row of one lane to the first of the
// next, so it reads none of the rows that wait behind those.
const selectDueLanes = `
	WITH RECURSIVE lane AS (
		(
			SELECT tenant_id, is_imported, lane_id, next_attempt_at
			FROM capture_inbox
			WHERE status = 'pending'
			ORDER BY tenant_id, is_imported, lane_id, next_attempt_at
			LIMIT 1
		)
		UNION ALL
		SELECT following.* FROM lane, LATERAL (
			SELECT tenant_id, is_imported, lane_id, next_attempt_at
			FROM capture_inbox
			WHERE status = 'pending'
				AND (tenant_id, is_imported, lane_id) > (lane.tenant_id, lane.is_imported, lane.lane_id)
			ORDER BY tenant_id, is_imported, lane_id, next_attempt_at
			LIMIT 1
		) following
	)
	SELECT tenant_id, is_imported, lane_id, (
		SELECT count(*) FROM (
			SELECT FROM capture_inbox
			WHERE ` + ofLane + `
				AND next_attempt_at > now() + make_interval(secs => ?least_wait_left)
				AND updated_at > now() - make_interval(secs => ?in_flight_for)
			ORDER BY next_attempt_at DESC
			LIMIT ?largest_window
		) sent
	) AS in_flight
	FROM lane
	WHERE next_attempt_at <= now()`

// dueRows is a FROM clause. It takes a list of [lane], and locks the first due rows of each.
const dueRows = `
	jsonb_to_recordset(?) AS lane (tenant_id uuid, is_imported boolean, lane_id uuid, room integer),
	LATERAL (
		SELECT * FROM capture_inbox
		WHERE ` + ofLane + ` AND next_attempt_at <= now()
		ORDER BY next_attempt_at, id
		LIMIT lane.room
		FOR NO KEY UPDATE SKIP LOCKED
	) AS ?TableAlias`

// claim locks the rows that may be sent now, and returns the live ones first.
func claim[R Row](ctx context.Context, tx *postgres.Tx, policy Policy) ([]R, error) {
	var due []lane
	err := tx.NewRaw(selectDueLanes, postgres.Args{
		"in_flight_for": inFlightFor.Seconds(),
		// A row that was sent so recently has at least this much of its wait left, which narrows the search.
		"least_wait_left": max(policy.AnswerWait-inFlightFor, 0).Seconds(),
		"largest_window":  max(policy.LiveWindow, policy.ImportWindow),
	}).Scan(ctx, &due)
	if err != nil {
		return nil, fmt.Errorf("find the lanes with due rows: %w", err)
	}
	open := policy.withRoom(due)
	if len(open) == 0 {
		return nil, nil
	}

	var rows []R
	err = tx.NewSelect().Model(&rows).ModelTableExpr(dueRows, open).
		OrderExpr("lane.is_imported, next_attempt_at, created_at, id").
		Scan(ctx)
	if err != nil {
		return nil, fmt.Errorf("lock due rows: %w", err)
	}
	return rows, nil
}
