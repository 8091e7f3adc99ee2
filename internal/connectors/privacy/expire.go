package privacy

import (
	"context"
	"errors"
	"time"

	"cortex/internal/platform/postgres"
)

const (
	keptDays = 90
	// occasionDays is how late a new destination's settings may arrive without its missing anything.
	occasionDays = 7
)

// Expire deletes old deliveries and occasions, and old arrivals that are nobody's. Two runs may overlap safely.
func Expire(ctx context.Context, db *postgres.DB, now time.Time) error {
	before := now.AddDate(0, 0, -keptDays)
	return errors.Join(
		db.Drain(
			ctx,
			`DELETE FROM deliveries WHERE ctid = ANY (ARRAY(SELECT ctid FROM deliveries WHERE created_at < ? LIMIT 20000))`,
			before,
		),
		db.Drain(ctx, `DELETE FROM occasions WHERE told_at < ?`, now.AddDate(0, 0, -occasionDays)),
		db.Drain(ctx, `DELETE FROM arrivals WHERE submission_id IS NULL AND created_at < ?`, before),
	)
}
