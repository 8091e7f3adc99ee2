package pairing

import (
	"context"
	"fmt"
	"time"

	"cortex/internal/platform/postgres"
)

const deleteOldReports = `
	DELETE FROM unpaired_reports
	WHERE ctid = ANY (ARRAY(SELECT ctid FROM unpaired_reports WHERE created_at < ? LIMIT 20000))`

// Expire deletes the fingerprints that are too old to be paired. It leaves a margin, so that it
// never waits for a writer. Two runs may overlap safely.
func Expire(ctx context.Context, db *postgres.DB, now time.Time) error {
	if err := db.Drain(ctx, deleteOldReports, now.Add(-Window-time.Minute)); err != nil {
		return fmt.Errorf("delete old fingerprints: %w", err)
	}
	return nil
}
