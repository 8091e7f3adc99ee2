package corrections

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/identity/people"
	"cortex/internal/identity/vault"
	"cortex/internal/platform/postgres"
)

// RemoveAttribute takes a value from its person, from whichever submissions it came. If it was a document that one
// other person was disputing, it becomes theirs.
func RemoveAttribute(
	ctx context.Context,
	e *people.Editor,
	removal facts.AttributeRemoval,
) (touched []uuid.UUID, err error) {
	removed, err := removeValue(ctx, e, removal.AttributeID)
	if err != nil {
		return nil, err
	}
	touched = []uuid.UUID{removed.PersonID}
	if people.TraitOf(removed).IsDocument() {
		claimant, err := passDocumentOn(ctx, e, removed)
		if err != nil {
			return nil, err
		}
		if claimant != uuid.Nil {
			touched = append(touched, claimant)
		}
	}
	return touched, e.RefreshCandidates(ctx, touched...)
}

// removeValue marks an attribute as removed, with every other row of its person that has the same value.
func removeValue(ctx context.Context, e *people.Editor, attributeID uuid.UUID) (vault.Attribute, error) {
	attribute := vault.Attribute{ID: attributeID}
	err := e.NewSelect().Model(&attribute).WherePK().Where("removed_by IS NULL").Scan(ctx)
	if errors.Is(err, sql.ErrNoRows) {
		return vault.Attribute{}, people.NotFound("attribute", attributeID)
	}
	if err != nil {
		return vault.Attribute{}, fmt.Errorf("load the attribute: %w", err)
	}

	_, err = e.ExecContext(ctx, `
		UPDATE attributes
		SET removed_by = ?command_id, updated_at = now()
		WHERE (person_id, value_hash, country) = (?person_id, ?value_hash, ?country) AND removed_by IS NULL`,
		postgres.Args{
			"command_id": e.CommandID,
			"person_id":  attribute.PersonID,
			"value_hash": attribute.ValueHash,
			"country":    attribute.Country,
		})
	if err != nil {
		return vault.Attribute{}, fmt.Errorf("remove the value: %w", err)
	}
	return attribute, nil
}

// passDocumentOn returns the only person who still claims a removed document, or zero if there are none or several.
// Their claim is no longer disputed, unless they have another document of that kind.
func passDocumentOn(ctx context.Context, e *people.Editor, removed vault.Attribute) (uuid.UUID, error) {
	document := postgres.Args{"value_hash": removed.ValueHash, "country": removed.Country}
	var claimants []uuid.UUID
	err := e.NewRaw(`
		SELECT DISTINCT person_id
		FROM attributes
		WHERE value_hash = ?value_hash AND country = ?country AND is_claim`,
		document).Scan(ctx, &claimants)
	if err != nil {
		return uuid.Nil, fmt.Errorf("find who else claims the document: %w", err)
	}
	if len(claimants) != 1 {
		return uuid.Nil, nil
	}

	_, err = e.ExecContext(ctx, `
		UPDATE attributes a
		SET is_disputed = false, updated_at = now()
		WHERE value_hash = ?value_hash AND country = ?country AND is_claim AND NOT `+people.IsContradicted,
		document)
	if err != nil {
		return uuid.Nil, fmt.Errorf("end the dispute over the document: %w", err)
	}
	return claimants[0], nil
}
