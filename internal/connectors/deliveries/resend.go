package deliveries

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"cortex/internal/platform/fault"
	"cortex/internal/platform/postgres"
)

// Resend makes one delivery due now, whatever became of it. One that is being sent is left to that attempt.
func (q Queue) Resend(ctx context.Context, tenant, id uuid.UUID) (*Delivery, error) {
	if _, err := q.makeDue(ctx, tenant, "id = ?", id); err != nil {
		return nil, err
	}
	delivery, err := Find(ctx, q.DB, tenant, id)
	if err != nil {
		return nil, err
	}
	if delivery == nil {
		return nil, fault.BadInput.Errorf("there is no such delivery")
	}
	return delivery, nil
}

// ResendFailed is [Queue.Resend] for all of a connector's failed deliveries. It returns how many they were.
func (q Queue) ResendFailed(ctx context.Context, tenant, connectorID uuid.UUID) (int64, error) {
	return q.makeDue(ctx, tenant, "status = 'failed' AND connector_id = ?", connectorID)
}

// makeDue gives a new retry window to the deliveries that meet a condition, whose one parameter is id.
func (q Queue) makeDue(ctx context.Context, tenant uuid.UUID, condition string, id uuid.UUID) (int64, error) {
	count, err := postgres.Get(ctx, q.DB, tenant, func(tx *postgres.Tx) (int64, error) {
		tx.AfterCommit(q.Wake)
		return tx.Affected(ctx, `
			UPDATE deliveries
			SET status = 'pending', trying_since = NULL, next_attempt_at = now(), updated_at = now()
			WHERE `+isNotLeased+` AND `+condition, id)
	})
	if err != nil {
		return 0, fmt.Errorf("make deliveries due: %w", err)
	}
	return count, nil
}

// reconsider is for a submission whose second report has changed its consent or its lead. It makes due again a lead
// conversion that was skipped for want of consent, or that is about to be: see [retryIfReconsidered].
func (q Queue) reconsider(ctx context.Context, tx *postgres.Tx, submission, lead uuid.UUID) error {
	tx.AfterCommit(q.Wake)
	_, err := tx.ExecContext(ctx, `
		UPDATE deliveries
		SET status = 'pending', reason = '', next_attempt_at = now(), updated_at = now()
		WHERE submission_id = ?submission_id
			AND kind = 'lead'
			AND NOT was_sent
			AND (status = 'pending' OR reason = ?no_consent);

		UPDATE deliveries
		SET lead_id = ?lead_id
		WHERE submission_id = ?submission_id AND lead_id <> ?lead_id`,
		postgres.Args{"submission_id": submission, "lead_id": lead, "no_consent": string(errNoConsent)})
	if err != nil {
		return fmt.Errorf("reconsider the deliveries of submission %s: %w", submission, err)
	}
	return nil
}
