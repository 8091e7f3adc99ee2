package app

import (
	"context"
	"fmt"
	"strings"

	"cortex/internal/platform/postgres"
	"cortex/migrations"
)

// WithDatabase gives a command a service's database, with that service's rights.
func WithDatabase(ctx context.Context, settings Settings, service string, fn func(*postgres.DB) error) error {
	url := settings.Services()[service].DatabaseURL
	if err := (required{strings.ToUpper(service) + "_DATABASE_URL": url}).check(); err != nil {
		return err
	}
	db, err := openDatabase(ctx, url, service)
	if err != nil {
		return err
	}
	defer db.Close()
	return fn(db)
}

// openDatabase refuses one that lacks a migration of this build.
func openDatabase(ctx context.Context, url, service string) (*postgres.DB, error) {
	db, err := postgres.Open(ctx, url, service)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", Variable(service, "DATABASE_URL"), err)
	}
	if err := db.Ping(ctx); err != nil {
		db.Close()
		return nil, fmt.Errorf("%w\nCheck %s and, on a new server, run cortex migrate", err, Variable(service, "DATABASE_URL"))
	}
	if err := migrations.Check(ctx, db, service); err != nil {
		db.Close()
		return nil, err
	}
	return db, nil
}
