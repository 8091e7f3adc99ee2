package consent

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/facts"
	"cortex/internal/identity/matching"
	"cortex/internal/platform/postgres"
)

// Records is everything stored that may bear on one person's consent. It holds no personal data.
type Records struct {
	PersonID uuid.UUID
	// QueuedWith are the people with whom the person waits in the merge queue.
	QueuedWith []uuid.UUID `bun:",array"`
	// DetachedForReview are the people who now hold a form that matching had guessed to be this person's, and has since
	// detached. Each is listed until an operator rejects the pair, even if the queue has dropped it.
	DetachedForReview []uuid.UUID `bun:",array"`

	// Forms are those of all these people, and all the others from the browsers of BannerRefusals.
	Forms            []Form            `bun:"type:jsonb"`
	OperatorRefusals []OperatorRefusal `bun:"type:jsonb"`
	BannerRefusals   []BannerRefusal   `bun:"type:jsonb"`
}

// Form is a submission, with the answers that came with it.
type Form struct {
	ID          uuid.UUID          `json:"id"`
	PersonID    uuid.UUID          `json:"person_id"`
	LeadID      uuid.UUID          `json:"lead_id"`
	Analytics   facts.ConsentState `json:"consent_analytics"`
	Ads         facts.ConsentState `json:"consent_ads"`
	SubmittedAt time.Time          `json:"submitted_at"`
	ReceivedAt  time.Time          `json:"received_at"`
	HasFullName bool               `json:"has_full_name"`
	// IsUndated means that the answers were imported, and may be much older than SubmittedAt.
	IsUndated bool `json:"is_consent_undated"`
	// HasNameOrDocument is looked up only for a grant that may have a refusal to lift, and is false for any other.
	HasNameOrDocument bool `json:"has_name_or_document"`
}

// OperatorRefusal is a refusal that an operator recorded. There is one for each submission that the person then had.
type OperatorRefusal struct {
	SubmissionID uuid.UUID         `json:"submission_id"`
	Part         facts.ConsentPart `json:"part"`
	At           time.Time         `json:"withdrawn_at"`
}

// BannerRefusal is a refusal that somebody made on a browser's consent banner.
type BannerRefusal struct {
	LeadID     uuid.UUID         `json:"lead_id"`
	Part       facts.ConsentPart `json:"part"`
	At         time.Time         `json:"withdrawn_at"`
	ReceivedAt time.Time         `json:"received_at"`
}

// recordsQuery returns the [Records] of the person that owner.id stands for, as one row. It is one statement so that it
// sees one snapshot: between two statements, a merge could move a refusal out of sight.
//
// Each OFFSET 0 keeps its subquery an index lookup by one id. Given a join or a list of ids instead, the planner may
// read the whole tenant for every person, while a table's statistics are out of date. It spells out survivor and
// ids_of, since a call to either costs several lookups.
const recordsQuery = `
	WITH self AS MATERIALIZED (
		SELECT (SELECT coalesce(alias_of, id) FROM people WHERE id = owner.id) AS id
	), queued AS (
		SELECT person_b AS id FROM merge_candidates WHERE person_a = (SELECT id FROM self) AND status = 'pending'
		UNION ALL
		SELECT person_a FROM merge_candidates WHERE person_b = (SELECT id FROM self) AND status = 'pending'
	), detached AS (
		SELECT s.person_id AS id
		FROM (SELECT id FROM self UNION ALL SELECT id FROM people WHERE alias_of = (SELECT id FROM self)) own,
			LATERAL (
				SELECT submission_id FROM person_merges
				WHERE person_id = own.id AND kind = 'detach' AND signal = ?shared_contact
				OFFSET 0
			) step,
			LATERAL (SELECT person_id FROM submissions WHERE id = step.submission_id OFFSET 0) s
		WHERE s.person_id <> ALL ((SELECT kept_apart_from(id) || id FROM self)::uuid[])
	), related AS (
		SELECT own.*
		FROM (SELECT id FROM self UNION SELECT id FROM queued UNION SELECT id FROM detached) person,
			LATERAL (SELECT * FROM submissions WHERE person_id = person.id OFFSET 0) own
	), operator_refusals AS (
		SELECT refusal.submission_id, refusal.part, refusal.withdrawn_at
		FROM related,
			LATERAL (SELECT * FROM recorded_withdrawals WHERE submission_id = related.id OFFSET 0) refusal
	), banner_refusals AS (
		SELECT refusal.lead_id, refusal.part, refusal.withdrawn_at, refusal.received_at
		FROM (SELECT DISTINCT lead_id FROM related) browser,
			LATERAL (SELECT * FROM consent_withdrawals WHERE lead_id = browser.lead_id OFFSET 0) refusal
	), from_refusing_browsers AS (
		SELECT sent.*
		FROM (SELECT DISTINCT lead_id FROM banner_refusals) browser,
			LATERAL (SELECT * FROM submissions WHERE lead_id = browser.lead_id OFFSET 0) sent
	), refusal AS (
		SELECT FROM related WHERE 'denied' IN (consent_analytics, consent_ads)
		UNION ALL SELECT FROM operator_refusals
		UNION ALL SELECT FROM banner_refusals
	), forms AS (
		SELECT id, person_id, lead_id, consent_analytics, consent_ads, submitted_at, received_at,
			has_full_name, is_consent_undated,
			'granted' IN (consent_analytics, consent_ads) AND EXISTS (SELECT FROM refusal) AND (
				SELECT count(*) > 0
				FROM attributes
				WHERE submission_id = s.id AND is_claim AND kind IN ('name', 'social_name', 'cpf', 'ssn', 'passport')
			) AS has_name_or_document
		FROM (SELECT * FROM related UNION SELECT * FROM from_refusing_browsers) s
	)
	SELECT (SELECT id FROM self) AS person_id,
		ARRAY(SELECT id FROM queued) AS queued_with,
		ARRAY(SELECT id FROM detached) AS detached_for_review,
		(SELECT json_agg(forms) FROM forms) AS forms,
		(SELECT json_agg(operator_refusals) FROM operator_refusals) AS operator_refusals,
		(SELECT json_agg(banner_refusals) FROM banner_refusals) AS banner_refusals`

// Load returns the records of each of the people, with one statement. An absorbed person's id gives the survivor's
// records, and an unknown id gives empty ones.
func Load(ctx context.Context, tx *postgres.Tx, people []uuid.UUID) (map[uuid.UUID]Records, error) {
	query := bun.SafeQuery(recordsQuery, postgres.Args{"shared_contact": matching.SharedContact})
	rows, err := postgres.PerOwnerIn[Records](ctx, tx, people, query)
	if err != nil {
		return nil, fmt.Errorf("load the records of consent: %w", err)
	}
	records := make(map[uuid.UUID]Records, len(rows))
	for person, own := range rows {
		records[person] = own[0]
	}
	return records, nil
}

// Current loads and decides the consent of each of the people.
func Current(ctx context.Context, tx *postgres.Tx, people ...uuid.UUID) (map[uuid.UUID]facts.Consent, error) {
	records, err := Load(ctx, tx, people)
	if err != nil {
		return nil, err
	}
	consents := make(map[uuid.UUID]facts.Consent, len(records))
	for person, own := range records {
		consents[person] = Decide(own)
	}
	return consents, nil
}
