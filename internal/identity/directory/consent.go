package directory

import (
	"context"
	"time"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/facts"
	"cortex/internal/identity/matching"
	"cortex/internal/platform/page"
	"cortex/internal/platform/postgres"
)

// answers are what a person has said of each part: with a submission of their own, through
// an operator, or by a later refusal on a browser that was theirs alone. A refusal that somebody
// else repeats in a form within half an hour is taken to be that somebody's; any other stands even once the browser is shared.
//
// Somebody without a full name may be any of the people with whom they wait for review. Until an operator has decided,
// the refusals of each side of such a pair hold for the other, and their grants do not. A form that was taken from a
// person for review counts as waiting with them, even if the queue has dropped that pair.
const answers = `
		WITH forms AS NOT MATERIALIZED (
			SELECT s.id, s.lead_id, p.part, p.state::text, s.submitted_at AS at
			FROM submissions s, LATERAL (VALUES ('analytics', s.consent_analytics), ('ads', s.consent_ads)) AS p (part, state)
		), self AS MATERIALIZED (
			SELECT survivor(owner.id) AS id
		), queued AS (
			SELECT person_b AS id FROM merge_candidates WHERE person_a = (SELECT id FROM self) AND status = 'pending'
			UNION ALL
			SELECT person_a FROM merge_candidates WHERE person_b = (SELECT id FROM self) AND status = 'pending'
		), taken AS (
			SELECT s.person_id AS id FROM person_merges step JOIN submissions s ON s.id = step.submission_id
			WHERE step.person_id = ANY ((SELECT ids_of(id) FROM self)::uuid[])
				AND step.kind = 'detach' AND step.signal = '` + string(matching.SharedContact) + `'
				AND s.person_id <> ALL ((SELECT kept_apart_from(id) || id FROM self)::uuid[])
		), maybe_self AS (
			SELECT id FROM (SELECT id FROM queued UNION ALL SELECT id FROM taken) other
			WHERE (SELECT NOT bool_or(has_full_name) FROM submissions WHERE person_id = other.id)
			UNION
			SELECT id FROM queued
			WHERE (SELECT NOT bool_or(has_full_name) FROM submissions WHERE person_id = (SELECT id FROM self))
		), own AS (
			SELECT id, lead_id, submitted_at, received_at, consent_analytics, consent_ads, false AS in_review
			FROM submissions WHERE person_id = (SELECT id FROM self)
			UNION ALL
			SELECT id, lead_id, submitted_at, received_at, consent_analytics, consent_ads, true
			FROM submissions WHERE person_id = ANY (ARRAY(SELECT id FROM maybe_self))
		), answers AS (
			SELECT part, state::text, submitted_at AS at, received_at, 'form' AS source, id AS form
			FROM own, LATERAL (VALUES ('analytics', consent_analytics), ('ads', consent_ads)) AS p (part, state)
			WHERE state = 'denied' OR NOT in_review
			UNION ALL
			SELECT w.part, 'denied', w.withdrawn_at, w.withdrawn_at, 'operator', NULL
			FROM own JOIN recorded_withdrawals w ON w.submission_id = own.id
			UNION ALL
			SELECT w.part, 'denied', w.withdrawn_at, w.received_at, 'banner', NULL
			FROM own JOIN consent_withdrawals w
				ON w.lead_id = own.lead_id AND (w.withdrawn_at >= own.submitted_at OR w.received_at > own.received_at)
			WHERE NOT EXISTS (
				SELECT FROM forms other WHERE (other.lead_id, other.part) = (w.lead_id, w.part) AND other.id NOT IN (SELECT id FROM own)
					AND (other.at <= w.withdrawn_at OR other.state = 'denied' AND other.at <= w.withdrawn_at + interval '30 minutes'))
		)`

// consentQuery takes, for each part, the latest answer. A browser's clock may be wrong,
// and its queue late, so a grant must be the later by both clocks. And families share contacts, so a form
// with no name or document lifts a refusal only from a browser that the person was using by then.
// An imported grant with no date may be older than any refusal, so it lifts none.
const consentQuery = answers + `, refused AS (
			SELECT part, max(at) AS at, max(received_at) AS received_at FROM answers WHERE state = 'denied' GROUP BY part
		), standing AS (
			SELECT DISTINCT ON (part) part, state FROM answers a LEFT JOIN refused r USING (part)
			WHERE state <> 'granted' OR r.at IS NULL OR a.at > r.at AND a.received_at >= r.received_at
			AND NOT (SELECT is_consent_undated FROM submissions WHERE id = a.form) AND (
				EXISTS (SELECT FROM attributes WHERE submission_id = a.form AND is_claim
					AND kind IN ('name', 'social_name', 'cpf', 'ssn', 'passport'))
				OR EXISTS (SELECT FROM submissions granting JOIN submissions earlier USING (lead_id, person_id)
					WHERE granting.id = a.form AND earlier.received_at <= r.received_at))
			ORDER BY part, state DESC -- granted, denied, absent
		)
		SELECT (SELECT state FROM standing WHERE part = 'analytics') AS analytics, (SELECT state FROM standing WHERE part = 'ads') AS ads`

// Consents returns what each of the people has consented to, as one row each.
func (d Directory) Consents(
	ctx context.Context,
	tenant uuid.UUID,
	people []uuid.UUID,
) (map[uuid.UUID][]facts.Consent, error) {
	return postgres.PerOwner[facts.Consent](ctx, d.DB, tenant, people, consentQuery)
}

// Answer is one thing that a person said about consent.
type Answer struct {
	At     time.Time
	Part   facts.ConsentPart
	State  facts.ConsentState
	Source string
}

// ConsentHistories returns each person's answers, newest first.
func (d Directory) ConsentHistories(
	ctx context.Context,
	tenant uuid.UUID,
	people []uuid.UUID,
) (map[uuid.UUID][]Answer, error) {
	return postgres.PerOwner[Answer](ctx, d.DB, tenant, people,
		answers+` SELECT DISTINCT at, part, state, source FROM answers ORDER BY at DESC, part LIMIT ?`, page.MaxSize)
}

func consentOf(ctx context.Context, tx *postgres.Tx, person uuid.UUID) (facts.Consent, error) {
	rows, err := postgres.PerOwnerIn[facts.Consent](ctx, tx, []uuid.UUID{person}, bun.Safe(consentQuery))
	if err != nil {
		return facts.Consent{}, err
	}
	return rows[person][0], nil
}
