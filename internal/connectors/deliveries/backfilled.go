package deliveries

import (
	"context"
	"slices"

	"github.com/google/uuid"

	"cortex/internal/connectors/leadforms"
	"cortex/internal/facts"
	"cortex/internal/platform/postgres"
)

// treatBackfilledAsImported changes the channel of an ad platform's old leads. They then reach a CRM behind the live
// ones, and are no lead conversions.
func treatBackfilledAsImported(ctx context.Context, tx *postgres.Tx, triggers []trigger) error {
	var adLeads []uuid.UUID
	for _, cause := range triggers {
		if cause.Channel.IsAdForm() {
			adLeads = append(adLeads, cause.SubmissionID)
		}
	}
	backfilled, err := leadforms.Backfilled(ctx, tx, adLeads)
	if err != nil {
		return err
	}
	for i := range triggers {
		if slices.Contains(backfilled, triggers[i].SubmissionID) {
			triggers[i].Channel = facts.Import
		}
	}
	return nil
}
