package people

import (
	"context"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/facts"
	"cortex/internal/shared/sealing"
)

// settle restores the rules that hold between people, after values have moved to or from these:
//
//   - a document has one holder, who is whoever gave it first;
//   - a contact of verified possession is bound to whoever used it last, and its earlier binding ends;
//   - a person's status follows their orders.
func (l *Ledger) settle(ctx context.Context, people ...uuid.UUID) error {
	// With NOT is_disputed, the planner would look for the people in the index of every document, and read most of it.
	return l.exec(ctx, `
		UPDATE attributes a SET is_disputed = true, updated_at = now()
		WHERE person_id IN (?0) AND kind IN ('cpf', 'ssn', 'passport') AND is_claim AND is_disputed IS NOT TRUE AND person_id <> (
			SELECT person_id FROM attributes first
			WHERE (first.value_hash, first.country) = (a.value_hash, a.country) AND first.is_claim AND NOT first.is_disputed
			ORDER BY first.person_id IN (?0), first.id LIMIT 1);

		WITH possessions AS (
			SELECT value_hash, person_id, max(bound_at) AS used_at FROM attributes
			WHERE acquisition_mode = ?1 AND is_claim AND value_hash IN (
				SELECT value_hash FROM attributes WHERE person_id IN (?0) AND acquisition_mode = ?1 AND is_claim)
			GROUP BY value_hash, person_id
		), ended AS (
			SELECT *, lag(used_at) OVER (PARTITION BY value_hash ORDER BY used_at DESC, person_id DESC) AS ended_at FROM possessions
		)
		UPDATE attributes a SET unbound_at = ended_at, updated_at = now() FROM ended e
		WHERE (a.value_hash, a.person_id) = (e.value_hash, e.person_id) AND e.ended_at IS NOT NULL AND a.unbound_at IS NULL;

		UPDATE people p SET updated_at = now(), status = CASE
			WHEN EXISTS (SELECT FROM presences WHERE service = ?2 AND subject_id = ANY ((SELECT subjects_of(p.id))::uuid[])) THEN 'enrolled'
			ELSE 'identified' END
		WHERE id IN (?0) AND status <> 'erased'`, bun.List(people), sealing.VerifiedPossession, facts.OrderExchange.Name)
}

// contradicted says that the person of attribute a has another value of a kind of which one can have only one.
const contradicted = `EXISTS (
	SELECT FROM attributes other
	WHERE (other.person_id, other.kind, other.country) = (a.person_id, a.kind, a.country) AND other.value_hash <> a.value_hash
		AND other.kind IN ('cpf', 'ssn', 'passport', 'birth_date') AND other.is_claim AND NOT other.is_disputed)`
