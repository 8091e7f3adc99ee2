package crm

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"cortex/internal/platform/lists"
	"cortex/internal/platform/postgres"
	"cortex/internal/tracking/totals"
)

// recountPeople has the totals work out again where the people of some cards stand, and which steps they have reached.
func recountPeople(ctx context.Context, tx *postgres.Tx, cards []cardHistory) error {
	submissions := lists.Map(cards, func(card cardHistory) uuid.UUID { return card.SubmissionID })
	if _, err := tx.ExecContext(ctx, totals.Recount+`id = ANY (?)`, postgres.Keys(submissions)); err != nil {
		return fmt.Errorf("queue the cards' recounts: %w", err)
	}
	return nil
}
