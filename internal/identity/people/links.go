package people

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/postgres"
)

// linksQuery returns one row of [facts.Links] for ?submissions. It also marks as shared each of their leads that has
// more than one person.
const linksQuery = `
	WITH bindings AS (
		SELECT DISTINCT ON (lead_id, person_id) lead_id, person_id, id AS submission_id, submitted_at AS bound_at
		FROM submissions
		WHERE lead_id IN (SELECT lead_id FROM submissions WHERE id = ANY (?submissions))
		ORDER BY lead_id, person_id, submitted_at, id
	), leads AS (
		UPDATE lead_registry registry
		SET is_shared = is_shared OR jsonb_array_length(bound.people) > 1, updated_at = now()
		FROM (SELECT lead_id, jsonb_agg(bindings) AS people FROM bindings GROUP BY lead_id) bound
		WHERE registry.lead_id = bound.lead_id
		RETURNING registry.lead_id, registry.is_shared AS shared, bound.people
	)
	SELECT nextval('link_versions') AS version,
		(SELECT jsonb_agg(leads) FROM leads) AS leads,
		(
			SELECT jsonb_agg(jsonb_build_object('submission_id', id, 'person_id', person_id))
			FROM submissions
			WHERE id = ANY (?submissions)
		) AS submissions`

// refreshLinks returns whose some submissions and their leads are, for other services to copy. The result is the whole
// state under a new version, so a consumer can take facts in any order. A lead that has a second person is marked
// shared, and stays so.
func (e *Editor) refreshLinks(ctx context.Context, submissions ...uuid.UUID) (facts.Links, error) {
	var links facts.Links
	if err := e.NewRaw(linksQuery, postgres.Args{"submissions": idArray(submissions)}).Scan(ctx, &links); err != nil {
		return facts.Links{}, fmt.Errorf("refresh the links between leads and people: %w", err)
	}
	return links, nil
}

// unshareBrowsers clears the shared mark from the browsers that two people have both used, just before they are
// merged. The merge puts it back on any that has a third person.
func (e *Editor) unshareBrowsers(ctx context.Context, a, b uuid.UUID, except ...uuid.UUID) error {
	_, err := e.ExecContext(ctx, `
		UPDATE lead_registry
		SET is_shared = false
		WHERE lead_id <> ALL (?except) AND lead_id IN (
			SELECT lead_id FROM submissions WHERE person_id = ?person_a
			INTERSECT
			SELECT lead_id FROM submissions WHERE person_id = ?person_b)`,
		postgres.Args{"person_a": a, "person_b": b, "except": idArray(except)})
	if err != nil {
		return fmt.Errorf("clear the shared mark of browsers: %w", err)
	}
	return nil
}
