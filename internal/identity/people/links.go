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
		WHERE lead_id = ANY (ARRAY(SELECT lead_id FROM submissions WHERE id = ANY (?submissions)))
		ORDER BY lead_id, person_id, submitted_at, id
	), leads AS (
		SELECT lead_id, registry.is_shared OR count(*) > 1 AS shared, jsonb_agg(bindings) AS people
		FROM bindings
		JOIN lead_registry registry USING (lead_id)
		GROUP BY lead_id, registry.is_shared
	), marked AS (
		UPDATE lead_registry
		SET is_shared = true, updated_at = now()
		WHERE lead_id = ANY (ARRAY(SELECT lead_id FROM leads WHERE shared)) AND NOT is_shared
	)
	SELECT nextval('link_versions') AS version,
		(SELECT jsonb_agg(leads) FROM leads) AS leads,
		(
			SELECT jsonb_agg(jsonb_build_object('submission_id', id, 'person_id', person_id))
			FROM submissions
			WHERE id = ANY (?submissions)
		) AS submissions`

// RefreshLinks returns whose some submissions and their leads are, for other services to copy. The result is the whole
// state under a new version, so a consumer can take facts in any order. A lead that has a second person is marked
// shared, and stays so.
func (e *Editor) RefreshLinks(ctx context.Context, submissions ...uuid.UUID) (facts.Links, error) {
	var links facts.Links
	if err := e.NewRaw(linksQuery, postgres.Args{"submissions": postgres.IDs(submissions)}).
		Scan(ctx, &links); err != nil {
		return facts.Links{}, fmt.Errorf("refresh the links between leads and people: %w", err)
	}
	return links, nil
}

// UnshareBrowsers clears the shared mark from the browsers that two people have both used, just before they are
// merged. The merge puts it back on any that has a third person.
func (e *Editor) UnshareBrowsers(ctx context.Context, a, b uuid.UUID, except ...uuid.UUID) error {
	_, err := e.ExecContext(ctx, `
		UPDATE lead_registry
		SET is_shared = false
		WHERE lead_id <> ALL (?except) AND lead_id IN (
			SELECT lead_id FROM submissions WHERE person_id = ?person_a
			INTERSECT
			SELECT lead_id FROM submissions WHERE person_id = ?person_b)`,
		postgres.Args{"person_a": a, "person_b": b, "except": postgres.IDs(except)})
	if err != nil {
		return fmt.Errorf("clear the shared mark of browsers: %w", err)
	}
	return nil
}
