package people

import (
	"context"
	"fmt"

	"cortex/internal/facts"
	"cortex/internal/platform/postgres"
)

// refusedPartsQuery returns the parts of consent that have ever been refused by the person of ?submission_id, or by
// anybody who has one of its contacts or documents.
const refusedPartsQuery = `
	WITH related AS (
		SELECT person_id FROM submissions WHERE id = ?submission_id
		UNION
		SELECT other.person_id
		FROM attributes own
		JOIN attributes other USING (value_hash)
		WHERE own.submission_id = ?submission_id
			AND own.is_claim
			AND own.kind IN ('email', 'phone', 'cpf', 'rg', 'ssn', 'passport')
	), forms AS (
		SELECT s.id, s.lead_id, s.consent_analytics, s.consent_ads
		FROM related
		JOIN submissions s USING (person_id)
	)
	SELECT 'analytics' AS part FROM forms WHERE consent_analytics = 'denied'
	UNION SELECT 'ads' FROM forms WHERE consent_ads = 'denied'
	UNION SELECT w.part FROM forms JOIN recorded_withdrawals w ON w.submission_id = forms.id
	UNION SELECT w.part FROM forms JOIN consent_withdrawals w USING (lead_id)`

// markConsentUndated is for an imported submission whose answers have no date. It is stored under the time of its
// import, so its grants would pass for later than every refusal. The mark stops them from lifting one, whomever it is
// merged with later.
//
// A grant is dropped outright if its person has already refused that part, or if somebody who shares a contact or a
// document has, since the two may be one.
func (e *Editor) markConsentUndated(ctx context.Context, row *submission) error {
	if row.ConsentAnalytics == facts.Granted || row.ConsentAds == facts.Granted {
		var refused []facts.ConsentPart
		if err := e.NewRaw(refusedPartsQuery, postgres.Args{"submission_id": row.ID}).Scan(ctx, &refused); err != nil {
			return fmt.Errorf("look for earlier refusals: %w", err)
		}
		row.dropGrants(refused...)
	}

	_, err := e.ExecContext(ctx, `
		UPDATE submissions
		SET is_consent_undated = true, consent_analytics = ?analytics, consent_ads = ?ads
		WHERE id = ?id`,
		postgres.Args{"id": row.ID, "analytics": row.ConsentAnalytics, "ads": row.ConsentAds})
	if err != nil {
		return fmt.Errorf("mark answers as undated: %w", err)
	}
	return nil
}
