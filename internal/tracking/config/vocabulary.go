package config

import (
	"context"
	"fmt"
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

// selectVocabulary joins the catalogues with the first sighting of each name. A parameter needs no entry in its
// catalogue, and a business key does.
const selectVocabulary = `
	WITH declared AS (
		SELECT catalog, key, bool_or(tenant_id IS NULL) AS is_global
		FROM catalog_entries
		WHERE deleted_at IS NULL
		GROUP BY catalog, key
	), seen AS (
		SELECT kind AS catalog, name AS key, first_seen_at
		FROM sightings
		WHERE kind IN (?params, ?business_keys) AND name <> ''
	)
	SELECT catalog, key, first_seen_at,
		CASE WHEN is_global THEN 'built_in' WHEN NOT is_global THEN 'tenant' ELSE 'traffic' END AS source
	FROM declared
	FULL JOIN seen USING (catalog, key)
	WHERE is_global IS NOT NULL OR catalog = ?params
	ORDER BY catalog, key`

// Vocabulary returns every word that a tenant has: the global ones, its own, and
// the parameters that registered themselves by appearing.
func Vocabulary(ctx context.Context, db *postgres.DB, tenant uuid.UUID) ([]Word, error) {
	var words []Word
	args := postgres.Args{"params": facts.AcquisitionParams, "business_keys": facts.BusinessKeys}
	err := db.InTenant(ctx, tenant, func(tx *postgres.Tx) error {
		return tx.NewRaw(selectVocabulary, args).Scan(ctx, &words)
	})
	if err != nil {
		return nil, fmt.Errorf("load the vocabulary: %w", err)
	}
	return words, nil
}

// Accepted returns the keys of a catalogue that may come from outside: the global ones and the tenant's own.
func Accepted(ctx context.Context, tx *postgres.Tx, catalog facts.Catalog) (map[string]bool, error) {
	var keys []string
	err := tx.NewSelect().
		Model((*catalogEntry)(nil)).
		Column("key").
		Where("catalog = ?", catalog).
		Group("key").
		Having("bool_and(through_edge)").
		Scan(ctx, &keys)
	if err != nil {
		return nil, fmt.Errorf("load the catalogue %s: %w", catalog, err)
	}
	accepted := make(map[string]bool, len(keys))
	for _, key := range keys {
		accepted[key] = true
	}
	return accepted, nil
}
