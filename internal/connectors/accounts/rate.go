package accounts

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"

	"cortex/internal/connectors/connector"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/worker"
)

// limiter implements [connector.Limiter] as a leaky bucket in the database, which all the replicas share.
type limiter struct {
	db          *postgres.DB
	tenant      uuid.UUID
	connectorID uuid.UUID
}

// addCall counts a call, and returns in how many seconds the bucket will be empty.
const addCall = `
	INSERT INTO call_rates (tenant_id, connector_id, drained_at)
	VALUES (current_tenant(), ?connector_id, clock_timestamp() + make_interval(secs => ?interval))
	ON CONFLICT (tenant_id, connector_id) DO UPDATE
	SET drained_at = greatest(call_rates.drained_at, clock_timestamp()) + make_interval(secs => ?interval)
	RETURNING extract(epoch FROM drained_at - clock_timestamp())::float8`

func (l limiter) Wait(ctx context.Context, rate connector.Rate) error {
	interval := 1 / rate.PerSecond
	var untilEmpty float64
	err := l.db.InTenant(ctx, l.tenant, func(tx *postgres.Tx) error {
		args := postgres.Args{"connector_id": l.connectorID, "interval": interval}
		return tx.NewRaw(addCall, args).Scan(ctx, &untilEmpty)
	})
	if err != nil {
		return fmt.Errorf("count a call of connector %s: %w", l.connectorID, err)
	}
	if excess := untilEmpty - float64(rate.Burst)*interval; excess > 0 {
		worker.Sleep(ctx, time.Duration(excess*float64(time.Second)))
	}
	return ctx.Err()
}
