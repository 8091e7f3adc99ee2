package people

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"cortex/internal/identity/ownership"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/sealing"
)

// isExclusive is true of an attribute that only one person can own: an undisputed document, or a contact that was
// proved by use. With NOT is_disputed, the planner could choose the index of every document, and read most of it.
const isExclusive = `is_claim AND (
	kind IN ('cpf', 'ssn', 'passport') AND is_disputed IS NOT TRUE OR acquisition_mode = ?proved_by_use)`

// exclusiveClaimsQuery returns everybody's [ownership.Claim] to each exclusive value that one of ?people has.
const exclusiveClaimsQuery = `
	SELECT claims.*
	FROM (SELECT DISTINCT value_hash FROM attributes WHERE person_id = ANY (?people) AND ` + isExclusive + `) own,
		LATERAL (
			SELECT person_id, value_hash, country,
				kind IN ('cpf', 'ssn', 'passport') AS is_document,
				(array_agg(id ORDER BY id))[1] AS first_attribute_id,
				max(bound_at) AS last_used_at
			FROM attributes
			WHERE value_hash = own.value_hash AND ` + isExclusive + `
			GROUP BY person_id, value_hash, country, kind
		) claims`

// IsContradicted is true of the attribute "a" if its person has another value of a kind that allows only one.
const IsContradicted = `EXISTS (
	SELECT FROM attributes other
	WHERE (other.person_id, other.kind, other.country) = (a.person_id, a.kind, a.country)
		AND other.value_hash <> a.value_hash
		AND other.kind IN ('cpf', 'ssn', 'passport', 'birth_date')
		AND other.is_claim
		AND NOT other.is_disputed)`

// enforceOwnership applies the rules of package ownership to the values of people who have just changed.
func (e *Editor) enforceOwnership(ctx context.Context, changed []uuid.UUID) error {
	var claims []ownership.Claim
	args := postgres.Args{"people": postgres.IDs(changed), "proved_by_use": sealing.VerifiedPossession}
	if err := e.NewRaw(exclusiveClaimsQuery, args).Scan(ctx, &claims); err != nil {
		return fmt.Errorf("load the claims to documents and contacts: %w", err)
	}

	for _, claim := range ownership.DisputedDocuments(claims, changed) {
		_, err := e.ExecContext(ctx, `
			UPDATE attributes
			SET is_disputed = true, updated_at = now()
			WHERE (person_id, value_hash, country) = (?person_id, ?value_hash, ?country)
				AND is_claim AND is_disputed IS NOT TRUE`,
			postgres.Args{"person_id": claim.PersonID, "value_hash": claim.ValueHash, "country": claim.Country})
		if err != nil {
			return fmt.Errorf("mark a document as disputed: %w", err)
		}
	}
	for _, binding := range ownership.EndedBindings(claims) {
		_, err := e.ExecContext(ctx, `
			UPDATE attributes
			SET unbound_at = ?ended_at, updated_at = now()
			WHERE person_id = ?person_id AND value_hash = ?value_hash AND unbound_at IS NULL`,
			postgres.Args{"person_id": binding.PersonID, "value_hash": binding.ValueHash, "ended_at": binding.EndedAt})
		if err != nil {
			return fmt.Errorf("unbind a contact: %w", err)
		}
	}
	return nil
}
