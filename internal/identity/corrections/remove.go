package corrections

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/identity/people"
	"cortex/internal/identity/vault"
	"cortex/internal/platform/ids"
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
	return finishRemoval(ctx, e, removed)
}

// removedValue is one of the rows that held a value, and all the submissions that had it.
type removedValue struct {
	vault.Attribute

	submissions []uuid.UUID
}

// finishRemoval passes a removed document on, brings the merge queue up to date, and announces the change.
func finishRemoval(ctx context.Context, e *people.Editor, removed removedValue) (touched []uuid.UUID, err error) {
	touched = []uuid.UUID{removed.PersonID}
	if people.TraitOf(removed.Attribute).IsDocument() {
		claimant, err := passDocumentOn(ctx, e, removed.Attribute)
		if err != nil {
			return nil, err
		}
		if claimant != uuid.Nil {
			touched = append(touched, claimant)
		}
	}
	if err := e.RefreshCandidates(ctx, touched...); err != nil {
		return nil, err
	}
	return touched, announceCorrection(ctx, e, removed.PersonID, removed)
}

// announceCorrection publishes [facts.PersonCorrected], unless no value was removed.
func announceCorrection(ctx context.Context, e *people.Editor, person uuid.UUID, removed ...removedValue) error {
	if len(removed) == 0 {
		return nil
	}
	correction := facts.Correction{CorrectionID: e.CommandID, PersonID: person}
	for _, value := range removed {
		correction.Submissions = ids.Union(correction.Submissions, value.submissions)
		if !slices.Contains(correction.Kinds, string(value.Kind)) {
			correction.Kinds = append(correction.Kinds, string(value.Kind))
		}
	}
	return e.Store.Outbox.Add(ctx, e.Tx, facts.PersonCorrected.With(correction))
}

// removeValue marks an attribute as removed, with every other row of its person that has the same value.
func removeValue(ctx context.Context, e *people.Editor, attributeID uuid.UUID) (removedValue, error) {
	removed := removedValue{Attribute: vault.Attribute{ID: attributeID}}
	err := e.NewSelect().Model(&removed.Attribute).WherePK().Where("removed_by IS NULL").Scan(ctx)
	if errors.Is(err, sql.ErrNoRows) {
		return removedValue{}, people.NotFound("attribute", attributeID)
	}
	if err != nil {
		return removedValue{}, fmt.Errorf("load the attribute: %w", err)
	}

	err = e.NewRaw(`
		UPDATE attributes
		SET removed_by = ?command_id, updated_at = now()
		WHERE (person_id, value_hash, country) = (?person_id, ?value_hash, ?country) AND removed_by IS NULL
		RETURNING submission_id`,
		postgres.Args{
			"command_id": e.CommandID,
			"person_id":  removed.PersonID,
			"value_hash": removed.ValueHash,
			"country":    removed.Country,
		}).Scan(ctx, &removed.submissions)
	if err != nil {
		return removedValue{}, fmt.Errorf("remove the value: %w", err)
	}
	return removed, nil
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
