// Package partitions keeps a partition ready for every event that the edge can accept, and drops the old ones.
package partitions

import (
	"context"
	"time"

	"cortex/internal/platform/postgres"
)

const (
	// backlog is how far back an event may be dated.
	backlog = 30 * 24 * time.Hour

	monthsAhead = 3
)

// Make creates the monthly partitions that are missing, from 30 days before
// now to three months after it. Two runs may overlap safely.
func Make(ctx context.Context, db *postgres.DB, now time.Time) error {
	return db.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		_, err := tx.ExecContext(
			ctx,
			`SELECT make_event_partitions(?, ?)`,
			now.Add(-backlog-time.Hour),
			now.AddDate(0, monthsAhead, 0),
		)
		return err
	})
}

// Missing names the partitions that [Make] should have made at least a month ago, and that are not there.
func Missing(ctx context.Context, db *postgres.DB, now time.Time) (names []string, err error) {
	err = db.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		return tx.NewRaw(`
			SELECT parent || to_char(month, '_YYYY_MM')
			FROM generate_series(date_trunc('month', ?::timestamptz), ?::timestamptz + ? * interval '1 month', '1 month') AS month,
				unnest(ARRAY['events_consented', 'events_base']) AS parent
			EXCEPT SELECT relname FROM pg_class WHERE relnamespace = 'tracking'::regnamespace AND relispartition
			ORDER BY 1`, now.Add(-backlog), now, monthsAhead-1).Scan(ctx, &names)
	})
	return names, err
}

// Clamp moves a sender's time into the last 30 days. The zero time becomes now.
func Clamp(at, now time.Time) time.Time {
	if oldest := now.Add(-backlog); at.IsZero() || at.After(now) {
		at = now
	} else if at.Before(oldest) {
		at = oldest
	}
	return at.UTC().Truncate(time.Microsecond)
}
