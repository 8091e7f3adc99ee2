// Package services is the registry of outside services: programs that exchange facts with Cortex, or add to its graph.
// They belong to the installation and not to a tenant, so only the command line changes them.
//
// Begin with [Service]. rules.go says what one may be granted, and graph.go keeps the graph that has their subgraphs.
package services

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/uptrace/bun"

	"cortex/internal/platform/fault"
	"cortex/internal/platform/postgres"
)

// Service is an outside service, with all that it has been granted.
type Service struct {
	bun.BaseModel `bun:"outside_services"`

	Name string `bun:",pk"`
	// Subscriptions are topic patterns, and Publications are types of fact.
	Subscriptions []string `bun:",array"`
	Publications  []string `bun:",array"`
	// HoldsPersonalData makes every erasure wait for its report.
	HoldsPersonalData bool
	Permissions       []Permission `bun:"-"`

	// SubgraphURL is empty if it adds nothing to the graph.
	SubgraphURL string
	SubgraphSDL string `bun:"subgraph_sdl"`
	// SubgraphProblem is why an upgrade had to leave its subgraph out.
	SubgraphProblem string

	UpdatedAt time.Time
}

// Permission is one that a service declares. Roles grant it like any other, and the service itself checks it.
type Permission struct {
	Code        string
	Area        string
	Service     string `bun:",nullzero"`
	Description string
}

// permissionsArea is the area of every declared permission.
const permissionsArea = "outside"

// All returns every service, by name.
func All(ctx context.Context, db *postgres.DB) ([]Service, error) {
	var (
		all      []Service
		declared []Permission
	)
	err := db.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		if err := tx.NewSelect().Model(&all).Order("name").Scan(ctx); err != nil {
			return err
		}
		return tx.NewSelect().Model(&declared).Where("service IS NOT NULL").Order("code").Scan(ctx)
	})
	if err != nil {
		return nil, fmt.Errorf("list the outside services: %w", err)
	}
	for i := range all {
		for _, permission := range declared {
			if permission.Service == all[i].Name {
				all[i].Permissions = append(all[i].Permissions, permission)
			}
		}
	}
	return all, nil
}

// Split returns the service that has a name, and all the others.
func Split(all []Service, name string) (named Service, others []Service, err error) {
	i := slices.IndexFunc(all, func(service Service) bool { return service.Name == name })
	if i < 0 {
		return Service{}, nil, fault.BadInput.Errorf("there is no service %q: cortex service list shows them", name)
	}
	return all[i], slices.Concat(all[:i], all[i+1:]), nil
}

// Holders returns the names of the services that hold personal data.
func Holders(ctx context.Context, tx *postgres.Tx) ([]string, error) {
	names := []string{}
	err := tx.NewRaw(`SELECT name FROM outside_services WHERE holds_personal_data ORDER BY name`).Scan(ctx, &names)
	if err != nil {
		return nil, fmt.Errorf("list the services that hold personal data: %w", err)
	}
	return names, nil
}

// Catalogue returns every permission, Cortex's own too.
func Catalogue(ctx context.Context, db *postgres.DB) ([]Permission, error) {
	var all []Permission
	err := db.AcrossTenants(ctx, func(tx *postgres.Tx) error { return tx.NewSelect().Model(&all).Scan(ctx) })
	if err != nil {
		return nil, fmt.Errorf("load the permissions: %w", err)
	}
	return all, nil
}

// Save adds or replaces a service and its permissions, in a transaction across tenants.
func Save(ctx context.Context, tx *postgres.Tx, service Service) error {
	service.UpdatedAt = time.Now()
	service.Subscriptions = append([]string{}, service.Subscriptions...) // A nil slice would be NULL.
	service.Publications = append([]string{}, service.Publications...)
	if _, err := tx.NewInsert().Model(&service).On("CONFLICT (name) DO UPDATE").Exec(ctx); err != nil {
		return fmt.Errorf("save the service: %w", err)
	}
	if _, err := tx.ExecContext(ctx, `DELETE FROM permissions WHERE service = ?`, service.Name); err != nil {
		return fmt.Errorf("delete the service's permissions: %w", err)
	}
	for _, permission := range service.Permissions {
		permission.Area = permissionsArea
		permission.Service = service.Name
		if _, err := tx.NewInsert().Model(&permission).Exec(ctx); err != nil {
			return fmt.Errorf("save the permission %s: %w", permission.Code, err)
		}
	}
	return nil
}

// Delete removes a service and its permissions, in a transaction across tenants.
func Delete(ctx context.Context, tx *postgres.Tx, name string) error {
	if _, err := tx.ExecContext(ctx, `DELETE FROM outside_services WHERE name = ?`, name); err != nil {
		return fmt.Errorf("delete the service: %w", err)
	}
	return nil
}
