// Package admin is what commands do beside the running services. Each job takes only the
// rights that it needs, and the facts that it writes go out with the service's own relay.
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

// Import lets a command take rows in.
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
	return settings.Services()[service].BrokerURL, settings.Require(app.Variable(service, "BROKER_URL"))
}
