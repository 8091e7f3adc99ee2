package people

import (
	"context"
	"fmt"
)

// markUndated is for a submission whose answers have no date. It is kept under the time of its import, so its grants
// would pass for later than every refusal. The mark stops them from lifting one, whomever it is merged with later.
// They are dropped outright if its person has already refused that part, or if somebody who shares a contact or a
// document has, since the two may be one.
func (l *Ledger) markUndated(ctx context.Context, row *submission) error {
	err := l.exec(ctx, `
		WITH related AS (
			SELECT person_id FROM submissions WHERE id = ?0
			UNION
			SELECT other.person_id FROM attributes own JOIN attributes other USING (value_hash)
			WHERE own.submission_id = ?0 AND own.is_claim AND own.kind IN ('email', 'phone', 'cpf', 'rg', 'ssn', 'passport')
		), theirs AS (
			SELECT s.id, s.lead_id, s.consent_analytics, s.consent_ads FROM related JOIN submissions s USING (person_id)
		), refused AS (
			SELECT 'analytics' AS part FROM theirs WHERE consent_analytics = 'denied'
			UNION SELECT 'ads' FROM theirs WHERE consent_ads = 'denied'
			UNION SELECT w.part::text FROM theirs JOIN recorded_withdrawals w ON w.submission_id = theirs.id
			UNION SELECT w.part::text FROM theirs JOIN consent_withdrawals w USING (lead_id)
		)
		UPDATE submissions SET is_consent_undated = true,
			consent_analytics = CASE WHEN consent_analytics = 'granted' AND 'analytics' IN (SELECT part FROM refused)
				THEN 'absent' ELSE consent_analytics END,
			consent_ads = CASE WHEN consent_ads = 'granted' AND 'ads' IN (SELECT part FROM refused)
				THEN 'absent' ELSE consent_ads END
		WHERE id = ?0`, row.ID)
	if err != nil {
		return fmt.Errorf("mark undated answers: %w", err)
	}
	return nil
}
