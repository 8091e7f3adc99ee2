package admin

import (
	"context"
	"fmt"
	"slices"

	"cortex/internal/app"
	"cortex/internal/facts"
	"cortex/internal/identity/directory"
	"cortex/internal/identity/vault"
	"cortex/internal/institutional/commands"
	"cortex/internal/institutional/erasures"
	"cortex/internal/institutional/tenants"
	"cortex/internal/institutional/versioned"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/erasure"
)

// WithPeople gives a command what it needs in order to find a person and ask for their erasure.
// The running services carry it out.
func WithPeople(
	ctx context.Context,
	settings app.Settings,
	fn func(directory.Directory, commands.Sender) error,
) error {
	if err := settings.Require("CORTEX_KEYS_DIR", "CORTEX_IDENTITY_DATABASE_URL"); err != nil {
		return err
	}
	keys, err := vault.Open(settings.KeysDir)
	if err != nil {
		return err
	}
	sealer, err := settings.KeysDir.Sealer()
	if err != nil {
		return err
	}
	db, err := app.OpenDatabase(ctx, settings, facts.Identity)
	if err != nil {
		return err
	}
	defer db.Close()
	return Configure(ctx, settings, func(store versioned.Store) error {
		return fn(
			directory.Directory{DB: db, Vault: keys},
			commands.Sender{DB: store.DB, Outbox: store.Outbox, Sealer: sealer},
		)
	})
}

// Restored is the databases after a restore, for a command that erases again what it has brought back.
type Restored struct {
	Sender  commands.Sender
	Tenants []tenants.Tenant

	holders []*postgres.DB
}

// WithRestored opens the databases for such a command. The running services carry out the erasures.
func WithRestored(ctx context.Context, settings app.Settings, fn func(Restored) error) error {
	if err := settings.Require("CORTEX_KEYS_DIR"); err != nil {
		return err
	}
	sealer, err := settings.KeysDir.Sealer()
	if err != nil {
		return err
	}
	var restored Restored
	for _, name := range facts.Holders {
		db, err := app.OpenDatabase(ctx, settings, name)
		if err != nil {
			return err
		}
		defer db.Close()
		restored.holders = append(restored.holders, db)
	}
	return Configure(ctx, settings, func(store versioned.Store) (err error) {
		restored.Sender = commands.Sender{DB: store.DB, Outbox: store.Outbox, Sealer: sealer}
		restored.Tenants, err = tenants.All(ctx, store.DB)
		if err != nil {
			return err
		}
		return fn(restored)
	})
}

// NeedsReapplying reports whether some service has yet to apply an erasure. It asks each of them,
// because a backup may have been made when one had and the next had not.
func (r Restored) NeedsReapplying(ctx context.Context, record erasures.Record) (bool, error) {
	if !slices.ContainsFunc(r.Tenants, func(t tenants.Tenant) bool { return t.ID == record.Tenant }) {
		return false, nil // the tenant is newer than the backup
	}
	for _, db := range r.holders {
		done, err := postgres.Get(ctx, db, record.Tenant, func(tx *postgres.Tx) (bool, error) {
			return erasure.AllErased(ctx, tx, slices.Concat(record.People, record.Submissions))
		})
		if err != nil {
			return false, fmt.Errorf("look for the tombstones of erasure %s: %w", record.ErasureID, err)
		}
		if !done {
			return true, nil
		}
	}
	return false, nil
}
