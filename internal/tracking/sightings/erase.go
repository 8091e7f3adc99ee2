package sightings

import (
	"context"
	"fmt"
	"slices"

	"github.com/google/uuid"
	"github.com/uptrace/bun/dialect/pgdialect"

	"cortex/internal/platform/postgres"
	"cortex/internal/tracking/contributors"
)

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
	err := tx.NewRaw(`
		SELECT kind, owner_id, name, pages, contributors,
			EXISTS (SELECT FROM catalog_entries c WHERE (c.catalog, c.key) = (s.kind, s.name) AND c.deleted_at IS NULL)
				AS is_catalogued
		FROM sightings s WHERE EXISTS (SELECT FROM jsonb_each(contributors) WHERE jsonb_exists_any(value, ?))`,
		pgdialect.Array(browsers)).Scan(ctx, &rows)
	if err != nil {
		return fmt.Errorf("load the erased browsers' sightings: %w", err)
	}

	changed, deleted := []Sighting{}, []Sighting{}
	for _, row := range rows {
		left, ownsName := row.without(browsers)
		if ownsName && !row.IsCatalogued {
			deleted = append(deleted, left)
		} else {
			changed = append(changed, left)
		}
	}
	if _, err := tx.ExecContext(ctx, storeErasure, changed, deleted); err != nil {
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
	for of, senders := range s.Contributors {
		switch others := senders.Without(browsers...); {
		case len(others) > 0:
			left.Contributors[of] = others
		case of == ofName:
			ownsName = true
		default:
			left.Pages = slices.DeleteFunc(left.Pages, func(page string) bool { return page == of })
		}
	}
	return left, ownsName
}

const storeErasure = `
	UPDATE sightings s SET pages = c.pages, contributors = c.contributors
	FROM jsonb_to_recordset(?) AS c (kind text, owner_id uuid, name text, pages text[], contributors jsonb)
	WHERE (s.kind, s.owner_id, s.name) = (c.kind, c.owner_id, c.name);

	DELETE FROM sightings s USING jsonb_to_recordset(?) AS d (kind text, owner_id uuid, name text)
	WHERE (s.kind, s.owner_id, s.name) = (d.kind, d.owner_id, d.name)`

// ExpireContributors makes a parameter or a key's page common once a lead that sent it has expired, since no erasure
// can ever name that lead. It returns how many it changed, and waits for no writer.
func ExpireContributors(ctx context.Context, tx *postgres.Tx) (int64, error) {
	changed, err := tx.Affected(ctx, `
		UPDATE sightings SET contributors = ?0 WHERE ctid = ANY (ARRAY(
			SELECT ctid FROM sightings WHERE kind IN (?1, ?2) AND contributors <> ?0::jsonb AND EXISTS (
				SELECT FROM jsonb_array_elements_text(contributors->?3) AS contributor
				WHERE (SELECT id FROM leads WHERE id = contributor::uuid) IS NULL)
			FOR UPDATE SKIP LOCKED))`,
		map[string]contributors.Set{ofName: contributors.Common()}, Param, KeyPage, ofName)
	if err != nil {
		return 0, fmt.Errorf("expire sightings' contributors: %w", err)
	}
	return changed, nil
}
