// Package partitions manages the monthly partitions of the events table. [Make] keeps one ready for every event that
// the edge can accept, and [Drop] removes the old ones. Each [Tier] of retention has its own.
package partitions

import (
	"context"
	"fmt"
	"time"

	"cortex/internal/platform/postgres"
)

const (
	// maxEventAge is how far back an event may be dated.
	maxEventAge = 30 * 24 * time.Hour

	monthsAhead = 3
)

// Make creates the monthly partitions that are missing, from 30 days before
// now to three months after it. Two runs may overlap safely.
func Make(ctx context.Context, db *postgres.DB, now time.Time) error {
	from := now.Add(-maxEventAge - time.Hour)
	to := now.AddDate(0, monthsAhead, 0)
	return db.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		if _, err := tx.ExecContext(ctx, `SELECT make_event_partitions(?, ?)`, from, to); err != nil {
			return fmt.Errorf("make the partitions: %w", err)
		}
		return nil
	})
}

// selectMissing returns the names of the partitions that a period needs, less those that exist.
const selectMissing = `
	SELECT parent || to_char(month, '_YYYY_MM') AS name
	FROM generate_series(
			date_trunc('month', ?oldest::timestamptz),
			?now::timestamptz + ?months_ahead * interval '1 month',
			'1 month'
		) AS month,
		unnest(ARRAY['events_consented', 'events_base']) AS parent
	EXCEPT
	SELECT relname FROM pg_class WHERE relnamespace = 'tracking'::regnamespace AND relispartition
	ORDER BY name`

// Missing names the partitions that [Make] should have made at least a month ago, and that are not there.
func Missing(ctx context.Context, db *postgres.DB, now time.Time) ([]string, error) {
	var names []string
	args := postgres.Args{"oldest": now.Add(-maxEventAge), "now": now, "months_ahead": monthsAhead - 1}
	err := db.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		return tx.NewRaw(selectMissing, args).Scan(ctx, &names)
	})
	if err != nil {
		return nil, fmt.Errorf("look for missing partitions: %w", err)
	}
	return names, nil
}

// Clamp moves a sender's time into the last 30 days. The zero time becomes now.
func Clamp(at, now time.Time) time.Time {
	oldest := now.Add(-maxEventAge)
	switch {
	case at.IsZero() || at.After(now):
		at = now
	case at.Before(oldest):
		at = oldest
	}
	return at.UTC().Truncate(time.Microsecond)
}
