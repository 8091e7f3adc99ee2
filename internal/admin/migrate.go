package admin

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"cortex/internal/app"
	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/postgres"
	"cortex/migrations"
)

// Migrate creates or updates every service's database and user, and the broker's
// users and topology. It then brings the outside services up to date with them.
func Migrate(ctx context.Context, settings app.Settings) error {
	variables := append(app.Connections(app.Names...), "CORTEX_ADMIN_DATABASE_URL", "CORTEX_ADMIN_BROKER_URL")
	if err := settings.Require(variables...); err != nil {
		return err
	}

	// Roles belong to the whole server, so every user is checked against every service before any role is made.
	services := slices.Sorted(maps.Keys(settings.Services()))
	for name, service := range settings.Services() {
		if err := postgres.CheckUser(service.DatabaseURL, services...); err != nil {
			return fmt.Errorf("%w\nCheck %s", err, app.Variable(name, "DATABASE_URL"))
		}
	}

	brokerURLs := map[string]string{}
	for name, service := range settings.Services() {
		owner, err := postgres.Provision(ctx, settings.AdminDatabaseURL, service.DatabaseURL, name)
		if err != nil {
			return fmt.Errorf("%w\nCheck CORTEX_ADMIN_DATABASE_URL and %s", err, app.Variable(name, "DATABASE_URL"))
		}
		if err := migrations.Apply(ctx, owner, name); err != nil {
			return err
		}
		brokerURLs[name] = service.BrokerURL
	}
	if err := broker.Provision(ctx, settings.AdminBrokerURL, facts.Topology, brokerURLs); err != nil {
		return fmt.Errorf("%w\nCheck CORTEX_ADMIN_BROKER_URL, and each service's broker URL", err)
	}
	return UpgradeServices(ctx, settings)
}
