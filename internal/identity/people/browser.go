package people

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/shared/erasure"
)

// moveToBrowser follows tracking, which has given a webhook's submission to the browser that sent the form.
func (l *Ledger) moveToBrowser(ctx context.Context, row *submission, browser facts.Subject) error {
	if erasureID, err := erasure.Find(ctx, l.Tx, row.ID); err != nil || erasureID != uuid.Nil {
		return err
	}
	if err := register(ctx, l.Tx, browser, nil); err != nil {
		return fmt.Errorf("register the browser: %w", err)
	}
	emptied := row.LeadID
	row.LeadID = browser.LeadID
	if err := l.distrustIfClosed(ctx, row); err != nil {
		return err
	}
	_, err := l.NewUpdate().Model(row).Column("lead_id", "consent_analytics", "consent_ads").WherePK().Exec(ctx)
	if err != nil {
		return fmt.Errorf("move the submission: %w", err)
	}
	err = l.exec(ctx, `
		DELETE FROM lead_registry WHERE lead_id = ?0 AND NOT EXISTS (SELECT FROM submissions WHERE lead_id = ?0)`, emptied)
	if err != nil {
		return fmt.Errorf("forget the webhook's lead: %w", err)
	}
	// The browser is evidence that the first decision lacked.
	if row.PersonID, err = l.reconsider(ctx, row.PersonID); err != nil {
		return err
	}
	return l.settle(ctx, row.PersonID)
}
