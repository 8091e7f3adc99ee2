package discovery

import (
	"context"
	"fmt"
	"slices"

	"github.com/google/uuid"
	"github.com/uptrace/bun/dialect/pgdialect"

	"cortex/internal/platform/postgres"
	"cortex/internal/tracking/contributors"
)

// selectSentBy returns the sightings that any of some browsers contributed to.
const selectSentBy = `
	SELECT kind, owner_id, name, pages, contributors,
		EXISTS (
			SELECT FROM catalog_entries c
			WHERE (c.catalog, c.key) = (s.kind, s.name) AND c.deleted_at IS NULL
		) AS is_catalogued
	FROM sightings s
	WHERE EXISTS (SELECT FROM jsonb_each(contributors) WHERE jsonb_exists_any(value, ?))`

const storeErasure = `
	UPDATE sightings s
	SET pages = c.pages, contributors = c.contributors
	FROM jsonb_to_recordset(?changed) AS c (kind text, owner_id uuid, name text, pages text[], contributors jsonb)
	WHERE (s.kind, s.owner_id, s.name) = (c.kind, c.owner_id, c.name);

	DELETE FROM sightings s
	USING jsonb_to_recordset(?deleted) AS d (kind text, owner_id uuid, name text)
	WHERE (s.kind, s.owner_id, s.name) = (d.kind, d.owner_id, d.name)`

// Erase takes erased browsers off the sightings, and removes each name and page that only they sent.
// The edge's writers wait from here to the commit, so call it last.
func Erase(ctx context.Context, tx *postgres.Tx, browsers []uuid.UUID) error {
	if err := tx.Lock(ctx, lockName); err != nil {
		return fmt.Errorf("lock the sightings: %w", err)
	}
	var rows []struct {
		Sighting

		IsCatalogued bool
	}
	if err := tx.NewRaw(selectSentBy, pgdialect.Array(browsers)).Scan(ctx, &rows); err != nil {
		return fmt.Errorf("load the erased browsers' sightings: %w", err)
	}

	// Neither slice may be nil, since each must be a JSON array.
	changed := []Sighting{}
	deleted := []Sighting{}
	for _, row := range rows {
		left, ownsName := row.without(browsers)
		if ownsName && !row.IsCatalogued {
			deleted = append(deleted, left)
		} else {
			changed = append(changed, left)
		}
	}
	if _, err := tx.ExecContext(ctx, storeErasure, postgres.Args{"changed": changed, "deleted": deleted}); err != nil {
		return fmt.Errorf("erase sightings: %w", err)
	}
	return nil
}

// without returns the sighting without some browsers and the pages that only they sent.
// It also reports whether they were the only ones to send its name.
func (s Sighting) without(browsers []uuid.UUID) (left Sighting, ownsName bool) {
	left = s
	left.Pages = append([]string{}, s.Pages...)
	left.Contributors = map[string]contributors.Set{}
	for text, senders := range s.Contributors {
		others := senders.Without(browsers...)
		switch {
		case len(others) > 0:
			left.Contributors[text] = others
		case text == ofName:
			ownsName = true
		default:
			left.Pages = slices.DeleteFunc(left.Pages, func(page string) bool { return page == text })
		}
	}
	return left, ownsName
}

// makeCommon gives the common set of contributors to each parameter and key's page that names a missing lead.
const makeCommon = `
	UPDATE sightings
	SET contributors = ?common
	WHERE ctid = ANY (ARRAY(
		SELECT ctid FROM sightings
		WHERE kind IN (?param, ?key_page)
			AND contributors <> ?common::jsonb
			AND EXISTS (
				SELECT FROM jsonb_array_elements_text(contributors->?of_name) AS contributor
				WHERE (SELECT id FROM leads WHERE id = contributor::uuid) IS NULL
			)
		FOR UPDATE SKIP LOCKED
	))`

// ExpireContributors makes a parameter or a key's page common once a lead that sent it has expired, since no erasure
// can ever name that lead. It returns how many it changed, and waits for no writer.
func ExpireContributors(ctx context.Context, tx *postgres.Tx) (int64, error) {
	changed, err := tx.Affected(ctx, makeCommon, postgres.Args{
		"common":   map[string]contributors.Set{ofName: contributors.Common()},
		"param":    Param,
		"key_page": KeyPage,
		"of_name":  ofName,
	})
	if err != nil {
		return 0, fmt.Errorf("expire sightings' contributors: %w", err)
	}
	return changed, nil
}
