package journey

import (
	"github.com/uptrace/bun"
	"github.com/uptrace/bun/schema"

	"cortex/internal/facts"
	"cortex/internal/platform/postgres"
)

// selectEnrolments returns, as rows of [Event], the enrolments that are tied to the owner's submissions, and their
// cancellations. Where an order began or ended one, the purchase or the refund is already in the journey.
const selectEnrolments = `
	SELECT md5(step.event_type || (enrolment ->> 'id'))::uuid AS id, NULL AS session_id, step.event_type,
		step.at::timestamptz AS occurred_at, '' AS url, '' AS referrer, '' AS source_ref,
		jsonb_strip_nulls(jsonb_build_object(
			'source', step.source, 'product', enrolment -> 'product',
			'cents', enrolment -> 'cents', 'currency', enrolment -> 'currency'
		)) AS metadata,
		0 AS redactions
	FROM submissions s
	JOIN person_enrolments own ON own.person_id = s.person_id,
		jsonb_array_elements(own.enrolments) AS enrolment,
		LATERAL (VALUES
			(?recorded, enrolment ->> 'enrolled_at', enrolment #>> '{reports,0,source}'),
			(?cancelled, enrolment ->> 'cancelled_at', enrolment ->> 'cancelled_by')
		) AS step (event_type, at, source)
	WHERE s.?owner_column = owner.id AND enrolment ->> 'submission_id' = s.id::text AND step.source <> ?order`

func (by Owner) enrolments() schema.QueryWithArgs {
	return bun.SafeQuery(selectEnrolments, postgres.Args{
		"owner_column": bun.Ident(by),
		"recorded":     facts.EnrolmentEvent,
		"cancelled":    facts.CancellationEvent,
		"order":        facts.FromOrder,
	})
}
