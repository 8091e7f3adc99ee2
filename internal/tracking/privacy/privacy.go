// Package privacy applies what identity has decided on a person's behalf: an erasure, or a withdrawal of consent.
// It also says what tracking holds on a person. Begin at [Holdings], which lists that, table by table.
package privacy

import (
	"context"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/erasure"
	"cortex/internal/tracking/totals"
)

// Handlers apply the erasures and withdrawals of [facts.PeopleQueue].
func Handlers(db *postgres.DB, holder *erasure.Holder, counter totals.Counter) []broker.Handler {
	onErasure := func(ctx context.Context, event broker.Event[facts.Erasure]) error {
		return db.InTenant(ctx, event.Tenant, func(tx *postgres.Tx) error {
			return erase(ctx, tx, holder, counter, event)
		})
	}
	onWithdrawal := func(ctx context.Context, event broker.Event[facts.Withdrawal]) error {
		return db.InTenant(ctx, event.Tenant, func(tx *postgres.Tx) error { return withdraw(ctx, tx, event) })
	}
	return []broker.Handler{
		broker.Handle(onErasure, facts.PersonErased),
		broker.Handle(onWithdrawal, facts.ConsentWithdrawn),
	}
}
