package totals

import (
	"context"
	"fmt"
	"slices"

	"github.com/google/uuid"

	"cortex/internal/platform/lists"
	"cortex/internal/platform/postgres"
	"cortex/internal/tracking/attribution"
)

// Credit is what a submission is credited to, as it is shown.
type Credit struct {
	First, Last attribution.Path
	// PropertyID and Fields are those of the person's latest application up to then, so a purchase has them too.
	PropertyID uuid.UUID
	Fields     map[string]string
}

// selectCounted returns what some submissions are counted as, or null for those that wait to be counted.
const selectCounted = `
	SELECT id, (
		SELECT counted FROM counted_submissions
		WHERE submission_id = sub.id AND (SELECT true FROM recounts WHERE submission_id = sub.id LIMIT 1) IS NULL
	) AS counted
	FROM submissions sub
	WHERE id = ANY (?)`

// Credits returns that of each submission but a robot's. One that the [Counter] has yet to reach is worked out by the
// same rule, so a CRM that is told of a form at once hears what the reports will say.
func Credits(ctx context.Context, tx *postgres.Tx, submissions []uuid.UUID) (map[uuid.UUID]Credit, error) {
	var stored []struct {
		ID      uuid.UUID
		Counted *credit
	}
	if err := tx.NewRaw(selectCounted, postgres.Keys(submissions)).Scan(ctx, &stored); err != nil {
		return nil, fmt.Errorf("load the submissions' credit: %w", err)
	}
	counted := map[uuid.UUID]credit{}
	var waiting []uuid.UUID
	for _, row := range stored {
		if row.Counted == nil {
			waiting = append(waiting, row.ID)
		} else {
			counted[row.ID] = *row.Counted
		}
	}
	if err := addWaiting(ctx, tx, waiting, counted); err != nil {
		return nil, err
	}

	aliases, err := LoadAliases(ctx, tx)
	if err != nil {
		return nil, err
	}
	credits := map[uuid.UUID]Credit{}
	for id, c := range counted {
		if c.Day != "" {
			first, last := aliases.Resolve(c.First.Origin), aliases.Resolve(c.Last.Origin)
			credits[id] = Credit{First: first, Last: last, PropertyID: c.Property, Fields: c.Fields}
		}
	}
	return credits, nil
}

func addWaiting(ctx context.Context, tx *postgres.Tx, waiting []uuid.UUID, counted map[uuid.UUID]credit) error {
	if len(waiting) == 0 {
		return nil
	}
	tenant, err := loadTenantRules(ctx, tx)
	if err != nil {
		return err
	}
	recounts, err := loadRecounts(ctx, tx, tenant, waiting)
	if err != nil {
		return err
	}
	for _, r := range recounts {
		if slices.Contains(waiting, r.submission) {
			counted[r.submission] = r.after
		}
	}
	return nil
}

// selectLatestSubmissions returns the latest of each of some people that is not a robot's.
const selectLatestSubmissions = `
	SELECT person.id AS person_id, latest.id AS submission_id
	FROM unnest(?::uuid[]) AS person (id), LATERAL (
		SELECT id FROM submissions sub
		WHERE person_id = person.id AND NOT (SELECT is_robot FROM leads WHERE id = sub.lead_id)
		ORDER BY submitted_at DESC, id DESC
		LIMIT 1
	) latest`

// PeopleCredits returns, by person, the credit of their latest submission.
func PeopleCredits(ctx context.Context, tx *postgres.Tx, people []uuid.UUID) (map[uuid.UUID]Credit, error) {
	type latestSubmission struct{ PersonID, SubmissionID uuid.UUID }
	var latest []latestSubmission
	if err := tx.NewRaw(selectLatestSubmissions, postgres.IDs(people)).Scan(ctx, &latest); err != nil {
		return nil, fmt.Errorf("find the people's latest submissions: %w", err)
	}
	credits, err := Credits(ctx, tx, lists.Map(latest, func(l latestSubmission) uuid.UUID { return l.SubmissionID }))
	if err != nil {
		return nil, err
	}
	byPerson := map[uuid.UUID]Credit{}
	for _, l := range latest {
		if c, has := credits[l.SubmissionID]; has {
			byPerson[l.PersonID] = c
		}
	}
	return byPerson, nil
}
