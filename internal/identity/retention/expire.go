package retention

import (
	"context"
	"errors"
	"time"

	"cortex/internal/facts"
	"cortex/internal/platform/postgres"
)

const (
	// registryMonths is as long as tracking keeps a browser that never consented, in whole calendar months.
	registryMonths = 6
	// traceDays is far longer than a submission waits, even for somebody to look at it.
	traceDays = 90
)

// Expire deletes what has outlived its period. Two runs may overlap safely.
func Expire(ctx context.Context, db *postgres.DB, now time.Time) error {
	year, month, _ := now.UTC().Date()
	exported := now.Add(-facts.ExportLifetime)
	return errors.Join(
		db.Drain(ctx, `
			DELETE FROM lead_registry WHERE lead_id = ANY (ARRAY(
				SELECT lead_id FROM lead_registry r WHERE updated_at < ? AND NOT EXISTS (SELECT FROM submissions WHERE lead_id = r.lead_id)
				LIMIT 10000 FOR UPDATE SKIP LOCKED))`, time.Date(year, month-registryMonths, 1, 0, 0, 0, 0, time.UTC)),
		db.Drain(ctx, `DELETE FROM erased_traits WHERE erased_at < ?`, now.AddDate(0, 0, -traceDays)),
		db.Drain(ctx, `DELETE FROM exports WHERE created_at < ?`, exported),
		db.Drain(ctx, `DELETE FROM export_parts WHERE created_at < ?`, exported),
		db.Drain(ctx, `DELETE FROM export_rows WHERE created_at < ?`, exported),
	)
}
