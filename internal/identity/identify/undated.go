package identify

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/identity/matching"
	"cortex/internal/identity/people"
	"cortex/internal/platform/lists"
	"cortex/internal/platform/postgres"
)

// refusedPartsQuery returns, for each of ?granting, the parts of consent that have ever been refused by its person, or
// by somebody who has one of its contacts or documents. Submissions that come after it in ?run do not count. A contact
// that a crowd holds says nothing of who somebody is, so only its first ?crowd holders are read.
const refusedPartsQuery = `
	SELECT run.id, ARRAY(
		WITH related AS (
			SELECT person_id FROM submissions WHERE id = run.id
			UNION
			SELECT holder.person_id
			FROM attributes own, LATERAL (
				SELECT DISTINCT person_id
				FROM attributes
				WHERE value_hash = own.value_hash AND submission_id <> ALL (run.later)
				ORDER BY person_id
				LIMIT ?crowd
			) holder
			WHERE own.submission_id = run.id
				AND own.is_claim
				AND own.kind IN ('email', 'phone', 'cpf', 'rg', 'ssn', 'passport')
		), forms AS (
			SELECT id, lead_id, consent_analytics, consent_ads
			FROM submissions
			WHERE tenant_id = ?tenant_id
				AND person_id = ANY (ARRAY(SELECT person_id FROM related))
				AND id <> ALL (run.later)
		)
		SELECT 'analytics' FROM forms WHERE consent_analytics = 'denied'
		UNION SELECT 'ads' FROM forms WHERE consent_ads = 'denied'
		UNION SELECT part FROM recorded_withdrawals WHERE submission_id = ANY (ARRAY(SELECT id FROM forms))
		UNION SELECT part FROM consent_withdrawals WHERE lead_id = ANY (ARRAY(SELECT lead_id FROM forms))
	) AS parts
	FROM (
		SELECT id, (?run::uuid[])[place + 1:] AS later
		FROM unnest(?run::uuid[]) WITH ORDINALITY AS run (id, place)
		WHERE id = ANY (?granting)
	) run`

// dropRefusedGrants is for the stored submissions of a run whose answers were imported with no date. It drops a grant
// if the submission's person has already refused that part, or if somebody who shares a contact or a document has,
// since the two may be one.
func dropRefusedGrants(ctx context.Context, e *people.Editor, run []*submission) error {
	granting := map[uuid.UUID]*people.Submission{}
	for _, incoming := range run {
		row := incoming.row
		if incoming.isUndated() && (row.ConsentAnalytics == facts.Granted || row.ConsentAds == facts.Granted) {
			granting[row.ID] = row
		}
	}
	if len(granting) == 0 {
		return nil
	}

	var refusals []struct {
		ID    uuid.UUID
		Parts []facts.ConsentPart `bun:",array"`
	}
	err := e.NewRaw(refusedPartsQuery, postgres.Args{
		"tenant_id": e.Tenant,
		"run":       postgres.IDs(lists.Map(run, func(s *submission) uuid.UUID { return s.row.ID })),
		"granting":  postgres.IDs(slices.Collect(maps.Keys(granting))),
		"crowd":     matching.Crowd + 1,
	}).Scan(ctx, &refusals)
	if err != nil {
		return fmt.Errorf("look for earlier refusals: %w", err)
	}
	for _, refused := range refusals {
		row := granting[refused.ID]
		if !row.DropGrants(refused.Parts...) {
			continue
		}
		if err := e.SaveColumns(ctx, row, "consent_analytics", "consent_ads"); err != nil {
			return err
		}
	}
	return nil
}

func (f Form) isUndated() bool { return f.Sent.Consent.Source == facts.UndatedImportSource }
