package admin

import (
	"context"
	"fmt"
	"slices"

	"cortex/internal/app"
	"cortex/internal/institutional/services"
	"cortex/internal/platform/postgres"
	"cortex/schema/composition"
)

// UpgradeServices gives the outside services this release's facts, and composes their subgraphs with its own.
func UpgradeServices(ctx context.Context, settings app.Settings) error {
	return withRegistry(ctx, settings, func(ctx context.Context, r registry) error {
		for _, service := range r.all {
			// After the loss of the broker, the queue collects facts until the service is given a new password.
			if _, err := r.admit(ctx, service.Routes(), false); err != nil {
				return fmt.Errorf("admit the service %s: %w", service.Name, err)
			}
		}
		return r.composeIfMissing(ctx)
	})
}

func (r registry) composeIfMissing(ctx context.Context) error {
	if !slices.ContainsFunc(r.all, func(service services.Service) bool { return service.SubgraphURL != "" }) {
		return nil
	}
	stored, err := services.LoadGraph(ctx, r.store.DB)
	if err != nil || stored != nil {
		return err
	}

	graph, checked, err := services.ComposeWhatFits(ctx, r.all)
	if err != nil {
		return fmt.Errorf("compose the outside subgraphs: %w", err)
	}
	if graph == nil {
		graph = new(composition.Own())
	}
	return r.store.DB.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		for i, service := range checked {
			if service.SubgraphProblem == r.all[i].SubgraphProblem {
				continue
			}
			if err := services.Save(ctx, tx, service); err != nil {
				return err
			}
		}
		return services.AddGraph(ctx, tx, *graph)
	})
}
