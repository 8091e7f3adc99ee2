// Package retention stores how long each tenant keeps people who never enrolled. [ApplyDue] asks identity, once a day,
// to erase those who have been idle for longer.
package retention

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/facts"
	"cortex/internal/institutional/commands"
	"cortex/internal/institutional/erasures"
	"cortex/internal/institutional/versioned"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/token"
	"cortex/internal/shared/retentionperiod"
)

// Policy is a tenant's period. One that was never set has version 0.
type Policy struct {
	bun.BaseModel `bun:"retention_policies,alias:policy"`
	versioned.Record

	// Days is zero for no period.
	Days int `bun:",nullzero"`
}

// Fact implements [versioned.Entity].
func (p *Policy) Fact() broker.Fact {
	return facts.RetentionConfig.At(p.Stamp(), facts.Retention{Days: p.Days})
}

// Get returns the policy of the transaction's tenant.
func Get(ctx context.Context, tx *postgres.Tx) (*Policy, error) {
	policy := &Policy{}
	err := tx.NewSelect().Model(policy).Scan(ctx)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return nil, fmt.Errorf("load the retention policy: %w", err)
	}
	return policy, nil
}

// Set changes the period. Nil days remove it.
func Set(ctx context.Context, editor versioned.Editor, version int, days *int) (*Policy, error) {
	policy := &Policy{}
	onlyOne := bun.SafeQuery("true") // A tenant has at most one policy.
	return policy, editor.PutByKey(ctx, policy, onlyOne, version, func() error {
		if days == nil {
			policy.Days = 0
			return nil
		}
		policy.Days = *days
		_, err := retentionperiod.IdleSince(*days, time.Now()) // It refuses a period that is out of range.
		return err
	})
}

// Apply erases now whoever is due, if the policy is still at the version that the author saw.
func Apply(
	ctx context.Context,
	sender commands.Sender,
	author token.Caller,
	version int,
	now time.Time,
) (*commands.Command, error) {
	return postgres.Get(ctx, sender.DB, author.Tenant, func(tx *postgres.Tx) (*commands.Command, error) {
		policy, err := lockPolicy(ctx, tx)
		if err != nil {
			return nil, err
		}
		if err := policy.CheckVersion(version); err != nil {
			return nil, err
		}
		if policy.Days == 0 {
			return nil, fault.BadInput.Errorf("no retention period is set")
		}
		return policy.startErasure(ctx, tx, sender, author, erasures.Retention, now)
	})
}

// ApplyDue applies each tenant's period, unless that was done on schedule in the last day. One tenant's failure does
// not stop the others, and two runs may overlap safely.
func ApplyDue(ctx context.Context, sender commands.Sender, now time.Time) error {
	var tenantIDs []uuid.UUID
	err := sender.DB.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		return tx.NewRaw(`SELECT tenant_id FROM retention_policies WHERE days IS NOT NULL`).Scan(ctx, &tenantIDs)
	})
	if err != nil {
		return fmt.Errorf("list the tenants that have a retention period: %w", err)
	}
	var failures []error
	for _, tenant := range tenantIDs {
		err := sender.DB.InTenant(ctx, tenant, func(tx *postgres.Tx) error { return applyIfDue(ctx, tx, sender, now) })
		if err != nil {
			failures = append(failures, fmt.Errorf("apply the retention period of tenant %s: %w", tenant, err))
		}
	}
	return errors.Join(failures...)
}

func applyIfDue(ctx context.Context, tx *postgres.Tx, sender commands.Sender, now time.Time) error {
	policy, err := lockPolicy(ctx, tx)
	if err != nil {
		return err
	}
	if policy.Days == 0 {
		return nil
	}
	ranInLastDay, err := tx.NewSelect().
		Table("erasures").
		Where("cause = ? AND created_at > ?", erasures.Schedule, now.AddDate(0, 0, -1)).
		Exists(ctx)
	if err != nil {
		return fmt.Errorf("look for a recent run: %w", err)
	}
	if ranInLastDay {
		return nil
	}
	_, err = policy.startErasure(ctx, tx, sender, versioned.System(tx.Tenant), erasures.Schedule, now)
	return err
}

func (p *Policy) startErasure(
	ctx context.Context,
	tx *postgres.Tx,
	sender commands.Sender,
	author token.Caller,
	cause erasures.Cause,
	now time.Time,
) (*commands.Command, error) {
	idleSince, err := retentionperiod.IdleSince(p.Days, now)
	if err != nil {
		return nil, err
	}
	erasure := erasures.Erasure{Cause: cause, CreatedAt: now}
	build := func(request facts.Request) broker.Fact {
		return facts.RetentionRequested.With(facts.RetentionRequest{Request: request, IdleSince: idleSince})
	}
	return erasures.Start(ctx, tx, sender, author, erasure, "the retention period", build)
}

// lockPolicy is [Get] that also keeps anybody else from applying the policy until the commit.
func lockPolicy(ctx context.Context, tx *postgres.Tx) (*Policy, error) {
	if err := tx.Lock(ctx, "retention"); err != nil {
		return nil, fmt.Errorf("lock the retention policy: %w", err)
	}
	return Get(ctx, tx)
}
