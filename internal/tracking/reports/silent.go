package reports

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"

	"cortex/internal/platform/civil"
	"cortex/internal/platform/postgres"
	"cortex/internal/tracking/totals"
)

// A form is silent if it is still seen, and its views since its last submission would have brought several more at
// the rate that it had before. It has probably broken.
const (
	// usualRateDays is how many days a form's usual rate is taken from.
	usualRateDays = 90
	// minMissedSubmissions is how many must be missing. Chance alone does that less than once in a hundred times.
	minMissedSubmissions = 5
)

// formDayColumns are a day's views or submissions of a form, with the day of that form's last submission.
const formDayColumns = `
	property_id, labels->>0 AS form, day, metric, count,
	max(day) FILTER (WHERE metric = ?) OVER (PARTITION BY property_id, labels_hash) AS last_sent`

// selectSilentForms takes rows of [formDayColumns]. It tests that views since × sent ÷ views before is at least the
// number missed, with the division multiplied out.
const selectSilentForms = `
	SELECT property_id, form, last_sent
	FROM (?days) days
	GROUP BY property_id, form, last_sent
	HAVING sum(count) FILTER (WHERE day > last_sent) * sum(count) FILTER (WHERE metric = ?sent)
		>= ?missed * sum(count) FILTER (WHERE metric = ?seen AND day <= last_sent)`

// silentForms returns the day of each silent form's last submission. It judges as of today, whatever days the report
// covers.
func silentForms(ctx context.Context, tx *postgres.Tx, property *uuid.UUID) (map[formKey]civil.Day, error) {
	zone, err := totals.Zone(ctx, tx)
	if err != nil {
		return nil, err
	}
	today := civil.Of(time.Now().In(zone))
	recent := Scope{From: today.Add(-usualRateDays), To: today, Property: property}
	days := recent.selectTotals(tx, totals.FormsCut).
		ColumnExpr(formDayColumns, totals.Sent).
		Where("metric IN (?, ?) AND count > 0 AND labels->>0 IS NOT NULL", totals.Seen, totals.Sent)

	var rows []struct {
		PropertyID uuid.UUID
		Form       string
		LastSent   civil.Day
	}
	args := postgres.Args{"days": days, "sent": totals.Sent, "seen": totals.Seen, "missed": minMissedSubmissions}
	if err := tx.NewRaw(selectSilentForms, args).Scan(ctx, &rows); err != nil {
		return nil, fmt.Errorf("find silent forms: %w", err)
	}
	silent := map[formKey]civil.Day{}
	for _, row := range rows {
		silent[formKey{property: row.PropertyID, name: row.Form}] = row.LastSent
	}
	return silent, nil
}
