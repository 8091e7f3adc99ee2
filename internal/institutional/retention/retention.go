// Package retention is each tenant's period for people who never enrolled, and the daily command that applies it.
package retention

import (
	"context"
	"database/sql"
	"errors"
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

// Get returns the transaction's tenant's policy.
func Get(ctx context.Context, tx *postgres.Tx) (*Policy, error) {
	policy := &Policy{}
	if err := tx.NewSelect().Model(policy).Scan(ctx); !errors.Is(err, sql.ErrNoRows) {
		return policy, err
	}
	return policy, nil
}

// Set changes the period, or with nil ends it.
func Set(ctx context.Context, editor versioned.Editor, version int, days *int) (*Policy, error) {
	policy := &Policy{}
	return policy, editor.Set(ctx, policy, version, func() error {
		if policy.Days = 0; days == nil {
			return nil
		}
		policy.Days = *days
		_, err := retentionperiod.IdleSince(*days, time.Now())
		return err
	}, "true")
}

// Apply erases now whoever is due under the version that the author saw.
func Apply(
	ctx context.Context,
	desk commands.Desk,
	author token.Caller,
	version int,
	now time.Time,
) (*commands.Command, error) {
	return postgres.Get(ctx, desk.DB, author.Tenant, func(tx *postgres.Tx) (*commands.Command, error) {
		policy, err := lock(ctx, tx, version)
		if err != nil {
			return nil, err
		}
		if policy.Days == 0 {
			return nil, fault.BadInput.Errorf("no retention period is set")
		}
		return policy.apply(ctx, tx, desk, author, erasures.Retention, now)
	})
}

// ApplyDue applies each period that has not been applied on schedule in the last day. Two runs may overlap safely.
func ApplyDue(ctx context.Context, desk commands.Desk, now time.Time) error {
	var tenants []uuid.UUID
	err := desk.DB.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		return tx.NewRaw(`SELECT tenant_id FROM retention_policies WHERE days IS NOT NULL`).Scan(ctx, &tenants)
	})
	for _, tenant := range tenants {
		err = errors.Join(err, desk.DB.InTenant(ctx, tenant, func(tx *postgres.Tx) error {
			policy, err := lock(ctx, tx, anyVersion)
			if err != nil || policy.Days == 0 {
				return err
			}
			recent, err := tx.NewSelect().
				Table("erasures").
				Where("cause = ? AND created_at > ?", erasures.Schedule, now.AddDate(0, 0, -1)).
				Exists(ctx)
			if err == nil && !recent {
				_, err = policy.apply(ctx, tx, desk, versioned.System(tenant), erasures.Schedule, now)
			}
			return err
		}))
	}
	return err
}

func (p *Policy) apply(
	ctx context.Context, tx *postgres.Tx, desk commands.Desk, author token.Caller, cause erasures.Cause, now time.Time,
) (*commands.Command, error) {
	idleSince, err := retentionperiod.IdleSince(p.Days, now)
	if err != nil {
		return nil, err
	}
	return erasures.Open(
		ctx,
		tx,
		desk,
		author,
		erasures.Erasure{Cause: cause, CreatedAt: now},
		"the retention period",
		func(r facts.Request) broker.Fact {
			return facts.RetentionRequested.With(facts.RetentionRequest{Request: r, IdleSince: idleSince})
		},
	)
}

const anyVersion = -1

func lock(ctx context.Context, tx *postgres.Tx, version int) (*Policy, error) {
	if err := tx.Lock(ctx, "retention"); err != nil {
		return nil, err
	}
	policy, err := Get(ctx, tx)
	if err == nil && version != anyVersion {
		err = policy.Expect(version)
	}
	return policy, err
}
