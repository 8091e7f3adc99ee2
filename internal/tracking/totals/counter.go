package totals

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sync/semaphore"

	"cortex/internal/facts"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/worker"
	"cortex/internal/shared/erasure"
	"cortex/internal/tracking/labels"
)

// maxParallel is how many tenants are counted at once. Each holds a connection, so it is well below the pool's size.
const maxParallel = 3

// A tenant's totals give way while at least burstSize of its forms wait for their people, but for no longer than
// longestYield. The forms get the processor meanwhile, and each is then counted once, and not again with its person.
const (
	burstSize    = 200
	longestYield = 30 * time.Second
)

// tenantRetry paces the attempts for a tenant whose totals fail.
var tenantRetry = worker.Backoff{Min: time.Second, Max: time.Minute}

// Counter keeps the daily totals.
type Counter struct {
	DB     *postgres.DB
	Log    *slog.Logger
	Limits labels.Limits
}

// Run keeps the totals up to date until ctx ends. Any number of replicas may run it.
//
// Each tenant that has work gets a goroutine, so one that fails or hangs delays no other.
func (c Counter) Run(ctx context.Context) {
	var (
		slots   = semaphore.NewWeighted(maxParallel)
		busy    sync.Map // It holds the tenants that have a goroutine.
		running sync.WaitGroup
	)
	defer running.Wait()

	startTenants := func(stepCtx context.Context) (more bool, err error) {
		tenants, err := c.tenantsWithWork(stepCtx)
		if err != nil {
			return false, err
		}
		for _, tenant := range tenants {
			_, wasBusy := busy.LoadOrStore(tenant, true)
			if wasBusy {
				continue
			}
			running.Go(func() {
				defer busy.Delete(tenant)
				c.yieldToForms(ctx, tenant)
				c.catchUp(ctx, tenant, slots)
			})
		}
		return false, nil
	}
	worker.NewLoop(time.Second).Run(ctx, c.Log, worker.Brief(startTenants))
}

const selectTenantsWithWork = `
	SELECT tenant_id FROM replicas r
	WHERE kind = ? AND (
		EXISTS (SELECT FROM sessions WHERE tenant_id = r.tenant_id AND is_uncounted)
		OR EXISTS (SELECT FROM recounts WHERE tenant_id = r.tenant_id)
	)`

func (c Counter) tenantsWithWork(ctx context.Context) ([]uuid.UUID, error) {
	var tenants []uuid.UUID
	err := c.DB.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		return tx.NewRaw(selectTenantsWithWork, facts.TenantConfig).Scan(ctx, &tenants)
	})
	if err != nil {
		return nil, fmt.Errorf("find the tenants to count: %w", err)
	}
	return tenants, nil
}

// countWaitingForms stops at a limit.
const countWaitingForms = `
	SELECT count(*) FROM (SELECT FROM submissions WHERE tenant_id = ? AND NOT processed LIMIT ?) waiting`

// yieldToForms returns once the tenant has no burst of forms, or after [longestYield].
func (c Counter) yieldToForms(ctx context.Context, tenant uuid.UUID) {
	ctx, cancel := context.WithTimeout(ctx, longestYield)
	defer cancel()
	for {
		waiting, err := postgres.Get(ctx, c.DB, tenant, func(tx *postgres.Tx) (count int, err error) {
			err = tx.NewRaw(countWaitingForms, tenant, burstSize).Scan(ctx, &count)
			return count, err
		})
		// If the database is failing, counting will report it.
		if err != nil || waiting < burstSize || !worker.Sleep(ctx, time.Second) {
			return
		}
	}
}

// catchUp counts a tenant's batches until none is left. It gives up its slot after each batch, so tenants take
// turns, and it holds no slot while it waits after a failure.
func (c Counter) catchUp(ctx context.Context, tenant uuid.UUID, slots *semaphore.Weighted) {
	countBatch := worker.Brief(func(ctx context.Context) (more bool, err error) {
		err = erasure.WithSharedLock(ctx, c.DB, tenant, func(tx *postgres.Tx) (err error) {
			more, err = c.countQueued(ctx, tx)
			return err
		})
		return more, err
	})
	failures := 0
	for {
		if err := slots.Acquire(ctx, 1); err != nil {
			return // The context has ended.
		}
		more, err := countBatch(ctx)
		slots.Release(1)
		switch {
		case ctx.Err() != nil:
			return
		case err != nil:
			failures++
			delay := tenantRetry.Delay(failures)
			c.Log.WarnContext(ctx, "a tenant's totals failed, will retry",
				"tenant_id", tenant, "failures", failures, "retry_in", delay.String(), "error", err)
			worker.Sleep(ctx, delay)
		case more:
			failures = 0
		default:
			return
		}
	}
}
