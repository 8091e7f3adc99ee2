package app

import (
	"context"
	"fmt"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/postgres"
	"cortex/migrations"
)

// Migrate creates or updates every service's database and user, and the broker's
// users and topology. It is the only command that needs the administrators' passwords.
func Migrate(ctx context.Context, settings Settings) error {
	needs := required{"ADMIN_DATABASE_URL": settings.AdminDatabaseURL, "ADMIN_BROKER_URL": settings.AdminBrokerURL}
	for name, service := range settings.Services() {
		needs.add(name, service)
	}
	if err := needs.check(); err != nil {
		return err
	}

	brokerURLs := map[string]string{}
	for name, service := range settings.Services() {
		admin, err := postgres.Provision(ctx, settings.AdminDatabaseURL, service.DatabaseURL, name)
		if err != nil {
			return fmt.Errorf("%w\nCheck CORTEX_ADMIN_DATABASE_URL and %s", err, Variable(name, "DATABASE_URL"))
		}
		if err := migrations.Apply(ctx, admin, name); err != nil {
			return err
		}
		brokerURLs[name] = service.BrokerURL
	}
	if err := broker.Provision(ctx, settings.AdminBrokerURL, facts.Topology, brokerURLs); err != nil {
		return fmt.Errorf("%w\nCheck CORTEX_ADMIN_BROKER_URL, and each service's broker URL", err)
	}
	return nil
}
