package deliveries

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"cortex/internal/connectors/accounts"
	"cortex/internal/platform/postgres"
)

// isStopped is true of a row of pauses whose connector answered 410, and has not been changed since.
const isStopped = `stopped_version >= (SELECT version FROM replicas settings WHERE settings.id = pauses.connector_id)`

const upsertStop = `
	INSERT INTO pauses (connector_id, tenant_id, until, stopped_version)
	VALUES (?, current_tenant(), now(), ?)
	ON CONFLICT (connector_id) DO UPDATE
	SET stopped_version = greatest(pauses.stopped_version, excluded.stopped_version)`

// restartRetries keeps the time for which a connector is stopped out of its deliveries' retry windows.
const restartRetries = `
	UPDATE deliveries
	SET trying_since = NULL
	WHERE connector_id = ? AND status = 'pending' AND trying_since IS NOT NULL AND ` + isNotLeased

// stop keeps all of a connector's deliveries waiting, because its address has asked not to be called again.
func (d *Dispatcher) stop(ctx context.Context, tx *postgres.Tx, account *accounts.Account) error {
	d.config.Log.WarnContext(ctx, "a destination answered 410, so its deliveries wait until it is resumed",
		"tenant_id", account.Tenant, "connector_id", account.ID)
	if _, err := tx.ExecContext(ctx, upsertStop, account.ID, account.Version); err != nil {
		return fmt.Errorf("stop the connector: %w", err)
	}
	if _, err := tx.ExecContext(ctx, restartRetries, account.ID); err != nil {
		return fmt.Errorf("restart the deliveries' retry windows: %w", err)
	}
	return nil
}

// Resume sends to a stopped connector again, and reports whether it was stopped.
func (q Queue) Resume(ctx context.Context, tenant, connectorID uuid.UUID) (bool, error) {
	return postgres.Get(ctx, q.DB, tenant, func(tx *postgres.Tx) (bool, error) {
		stopped, err := tx.Affected(ctx,
			`UPDATE pauses SET stopped_version = NULL WHERE connector_id = ? AND `+isStopped, connectorID)
		if err != nil {
			return false, fmt.Errorf("resume the connector: %w", err)
		}
		if stopped == 0 {
			return false, nil
		}
		_, err = q.makeDueIn(ctx, tx, "status = 'pending' AND attempts > 0 AND connector_id = ?", connectorID)
		return true, err
	})
}
