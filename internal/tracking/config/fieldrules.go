package config

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/formfields"
)

// FieldRules returns the field map and the catalogue of each of a tenant's properties.
func FieldRules(ctx context.Context, db *postgres.DB, tenant uuid.UUID) (map[uuid.UUID]formfields.Rules, error) {
	rules := map[uuid.UUID]formfields.Rules{}
	err := db.InTenant(ctx, tenant, func(tx *postgres.Tx) error {
		var sites []property
		if err := tx.NewSelect().Model(&sites).Scan(ctx); err != nil {
			return fmt.Errorf("list properties: %w", err)
		}
		businessKeys, err := Accepted(ctx, tx, facts.BusinessKeys)
		if err != nil {
			return err
		}
		for _, site := range sites {
			rules[site.ID] = formfields.Rules{Map: site.FieldMap, BusinessKeys: businessKeys}.Indexed()
		}
		return nil
	})
	return rules, err
}
