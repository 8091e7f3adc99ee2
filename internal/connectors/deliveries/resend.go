package deliveries

import (
	"cmp"
	"context"
	"fmt"

	"github.com/google/uuid"

	"cortex/internal/platform/fault"
	"cortex/internal/platform/postgres"
)

// Resend makes one delivery due now, whatever became of it. One that is being sent is left to that attempt.
func (q Queue) Resend(ctx context.Context, tenant, id uuid.UUID) (*Delivery, error) {
	if _, err := q.resend(ctx, tenant, "id = ?", id); err != nil {
		return nil, err
	}
	d, err := Find(ctx, q.DB, tenant, id)
	if d == nil {
		return nil, cmp.Or(err, fault.BadInput.Errorf("there is no such delivery"))
	}
	return d, err
}

// ResendFailed is [Queue.Resend] for all of a connector's that failed.
func (q Queue) ResendFailed(ctx context.Context, tenant, connector uuid.UUID) (int64, error) {
	return q.resend(ctx, tenant, "status = 'failed' AND connector_id = ?", connector)
}

// reconsider is for a submission whose second report has changed its consent or its lead. It makes due again what
// was skipped for want of consent, and what is about to be: see [release].
func (q Queue) reconsider(ctx context.Context, tx *postgres.Tx, submission, lead uuid.UUID) error {
	tx.AfterCommit(q.Wake)
	_, err := tx.ExecContext(ctx, `
		UPDATE deliveries SET status = 'pending', reason = '', next_attempt_at = now(), updated_at = now()
		WHERE submission_id = ?0 AND kind = ?1 AND NOT was_sent AND (status = 'pending' OR reason = ?2);
		UPDATE deliveries SET lead_id = ?3 WHERE submission_id = ?0 AND lead_id <> ?3`,
		submission, Lead, string(errNoConsent), lead)
	if err != nil {
		return fmt.Errorf("reconsider the deliveries of submission %s: %w", submission, err)
	}
	return nil
}

func (q Queue) resend(ctx context.Context, tenant uuid.UUID, where string, id uuid.UUID) (int64, error) {
	return postgres.Get(ctx, q.DB, tenant, func(tx *postgres.Tx) (int64, error) {
		tx.AfterCommit(q.Wake)
		return tx.Affected(ctx, `
			UPDATE deliveries SET status = 'pending', trying_since = NULL, next_attempt_at = now(), updated_at = now()
			WHERE `+isNotLeased+` AND `+where, id)
	})
}
