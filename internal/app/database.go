package app

import (
	"context"
	"fmt"

	"cortex/internal/platform/postgres"
	"cortex/migrations"
)

// OpenDatabase connects with a service's own rights. It refuses a database that lacks a migration of this build.
func OpenDatabase(ctx context.Context, settings Settings, service string) (*postgres.DB, error) {
	variable := Variable(service, "DATABASE_URL")
	if err := settings.Require(variable); err != nil {
		return nil, err
	}
	db, err := postgres.Open(ctx, settings.Services()[service].DatabaseURL, service)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", variable, err)
	}
	if err := db.Ping(ctx); err != nil {
		db.Close()
		return nil, fmt.Errorf("%w\nCheck %s and, on a new server, run cortex migrate", err, variable)
	}
	if err := migrations.Check(ctx, db, service); err != nil {
		db.Close()
		return nil, err
	}
	return db, nil
}
