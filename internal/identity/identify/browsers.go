package identify

import (
	"context"

	"github.com/google/uuid"

	"cortex/internal/identity/browsers"
	"cortex/internal/identity/people"
)

// updateBrowserDetails stores the details that came with some stored submissions, and deletes those that their senders
// no longer allow. It runs no statement for forms that bring neither details nor a refusal.
func updateBrowserDetails(ctx context.Context, e *people.Editor, submissions []*submission) error {
	var (
		rows    []browsers.Row
		toCheck []uuid.UUID
	)
	for _, incoming := range submissions {
		rows = append(rows, incoming.browserRows...)
		if len(incoming.browserRows) > 0 || len(incoming.Sent.Consent.DeniedParts()) > 0 {
			toCheck = append(toCheck, incoming.row.ID)
		}
	}
	if err := browsers.Store(ctx, e.Tx, rows); err != nil {
		return err
	}
	return browsers.DeleteUnconsented(ctx, e.Tx, toCheck)
}
