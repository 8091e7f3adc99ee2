package config

import (
	"context"
	"time"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/postgres"
)

// Word is an entry of a catalogue.
type Word struct {
	Catalog facts.Catalog
	Key     string
	// Source is built_in, tenant or traffic.
	Source      string
	FirstSeenAt time.Time
}

// Vocabulary returns every word that a tenant has: the global ones, its own, and
// the parameters that registered themselves by appearing.
func Vocabulary(ctx context.Context, db *postgres.DB, tenant uuid.UUID) (words []Word, err error) {
	err = db.InTenant(ctx, tenant, func(tx *postgres.Tx) error {
		return tx.NewRaw(`
			SELECT catalog, key, first_seen_at,
				CASE WHEN is_global THEN 'built_in' WHEN NOT is_global THEN 'tenant' ELSE 'traffic' END AS source
			FROM (SELECT catalog, key, bool_or(tenant_id IS NULL) AS is_global FROM catalog_entries WHERE deleted_at IS NULL GROUP BY 1, 2) declared
			FULL JOIN (SELECT kind AS catalog, name AS key, first_seen_at FROM sightings WHERE kind IN (?0, ?1) AND name <> '') seen USING (catalog, key)
			WHERE is_global IS NOT NULL OR catalog = ?0
			ORDER BY catalog, key`, facts.AcquisitionParams, facts.BusinessKeys).Scan(ctx, &words)
	})
	return words, err
}

// Accepted returns the keys of a catalogue that may come from outside: the global ones and the tenant's own.
func Accepted(ctx context.Context, tx *postgres.Tx, catalog facts.Catalog) (map[string]bool, error) {
	var keys []string
	err := tx.NewSelect().Model((*catalogEntry)(nil)).Column("key").Where("catalog = ?", catalog).
		Group("key").Having("bool_and(through_edge)").Scan(ctx, &keys)
	set := make(map[string]bool, len(keys))
	for _, key := range keys {
		set[key] = true
	}
	return set, err
}
