// Package admin does the work of the commands that administer an installation, with a file for each group of them.
// Most begin with [WithDatabase]. Each opens only the databases and keys that it needs, and any facts that it writes
// wait in the outbox for the running service to publish.
package admin

import (
	"context"

	"cortex/internal/app"
	"cortex/internal/connectors/intake"
	"cortex/internal/facts"
	"cortex/internal/institutional/versioned"
	"cortex/internal/platform/outbox"
	"cortex/internal/platform/postgres"
)

// WithDatabase gives a command a service's database.
func WithDatabase(ctx context.Context, settings app.Settings, service string, fn func(*postgres.DB) error) error {
	db, err := app.OpenDatabase(ctx, settings, service)
	if err != nil {
		return err
	}
	defer db.Close()
	return fn(db)
}

// Configure lets a command change institutional's configuration.
func Configure(ctx context.Context, settings app.Settings, fn func(versioned.Store) error) error {
	return WithDatabase(ctx, settings, facts.Institutional, func(db *postgres.DB) error {
		return fn(versioned.Store{DB: db, Outbox: outbox.New(db, facts.InstitutionalExchange)})
	})
}

// Import lets a command add leads to the connectors' inbox.
func Import(ctx context.Context, settings app.Settings, fn func(intake.Store) error) error {
	if err := settings.Require("CORTEX_KEYS_DIR"); err != nil {
		return err
	}
	store, err := intake.NewStore(settings.KeysDir)
	if err != nil {
		return err
	}
	return WithDatabase(ctx, settings, facts.Connectors, func(db *postgres.DB) error {
		store.DB = db
		return fn(store)
	})
}

func brokerURL(settings app.Settings, service string) (string, error) {
	if err := settings.Require(app.Variable(service, "BROKER_URL")); err != nil {
		return "", err
	}
	return settings.Services()[service].BrokerURL, nil
}
