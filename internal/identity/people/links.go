package people

import (
	"context"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/facts"
)

// links returns the whole state of some submissions and their leads, under a new
// version. A lead that has a second person is marked shared, and stays so.
func (l *Ledger) links(ctx context.Context, submissions ...uuid.UUID) (links facts.Links, err error) {
	err = l.NewRaw(`
		WITH bindings AS (
			SELECT DISTINCT ON (lead_id, person_id) lead_id, person_id, id AS submission_id, submitted_at AS bound_at
			FROM submissions WHERE lead_id IN (SELECT lead_id FROM submissions WHERE id IN (?0))
			ORDER BY lead_id, person_id, submitted_at, id
		), leads AS (
			UPDATE lead_registry r SET is_shared = is_shared OR jsonb_array_length(b.people) > 1, updated_at = now()
			FROM (SELECT lead_id, jsonb_agg(bindings) AS people FROM bindings GROUP BY lead_id) b WHERE r.lead_id = b.lead_id
			RETURNING r.lead_id, r.is_shared AS shared, b.people
		)
		SELECT nextval('link_versions') AS version, (SELECT jsonb_agg(leads) FROM leads) AS leads,
			(SELECT jsonb_agg(jsonb_build_object('submission_id', id, 'person_id', person_id)) FROM submissions WHERE id IN (?0)) AS submissions`,
		bun.List(submissions)).Scan(ctx, &links)
	return links, err
}

// unshare clears the mark from the browsers that two people have both used, just
// before they are merged. The merge puts it back on any that has a third person.
func (l *Ledger) unshare(ctx context.Context, a, b uuid.UUID, except ...uuid.UUID) error {
	return l.exec(ctx, `
		UPDATE lead_registry SET is_shared = false WHERE lead_id NOT IN (?) AND lead_id IN (
			SELECT lead_id FROM submissions WHERE person_id = ? INTERSECT SELECT lead_id FROM submissions WHERE person_id = ?)`,
		bun.List(append(except, uuid.Nil)), a, b)
}
