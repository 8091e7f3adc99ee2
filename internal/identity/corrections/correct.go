package corrections

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	"cortex/internal/identity/people"
	"cortex/internal/identity/vault"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/lists"
	"cortex/internal/shared/identifier"
	"cortex/internal/shared/pii"
	"cortex/internal/shared/sealing"
)

// CorrectAttribute removes a value as [RemoveAttribute] does, and gives the right one to each submission that had it.
// So the right value goes wherever an unmerge or a detachment takes those submissions.
//
// It merges nobody. If the right value is somebody else's too, the pair goes to the merge queue, and a document stays
// with whoever had it.
func CorrectAttribute(
	ctx context.Context, e *people.Editor, attributeID uuid.UUID, typed pii.Text,
) (touched []uuid.UUID, err error) {
	wrong, err := removeValue(ctx, e, attributeID)
	if err != nil {
		return nil, err
	}
	right, err := parseReplacement(wrong.Attribute, typed)
	if err != nil {
		return nil, err
	}
	if err := addReplacements(ctx, e, wrong.PersonID, right); err != nil {
		return nil, err
	}
	if err := e.RefreshPeople(ctx, wrong.PersonID); err != nil {
		return nil, err
	}
	touched, err = finishRemoval(ctx, e, wrong)
	if err != nil {
		return nil, err
	}
	return touched, e.ReviewGuesses(ctx, touched...)
}

// parseReplacement reads a text as the same kind of value as the wrong one. A passport keeps its country.
func parseReplacement(wrong vault.Attribute, typed pii.Text) (identifier.Identifier, error) {
	parsed := identifier.Parse([]pii.Field{
		{Kind: wrong.Kind, Value: typed},
		{Kind: pii.PassportCountry, Value: pii.Text(wrong.Country)},
	})
	right := identifier.Identifier{Kind: wrong.Kind} // A text in which nothing can be seen is not valid.
	if len(parsed) > 0 {
		right = parsed[0]
	}
	if flaw, isFlawed := right.Flaw(); isFlawed {
		return identifier.Identifier{}, people.Refuse(flaw.Code, "%s", flaw.Cause)
	}
	return right, nil
}

// addReplacements stores the right value beside each row that the current command has removed.
func addReplacements(ctx context.Context, e *people.Editor, person uuid.UUID, right identifier.Identifier) error {
	stored, err := e.LoadAttributes(ctx, person)
	if err != nil {
		return err
	}
	removed, others := lists.Partition(stored, func(row vault.Attribute) bool { return row.RemovedBy == e.CommandID })
	for _, row := range removed {
		// The earliest value of a kind is the one that is shown and delivered, so the id decides its place.
		replacement, err := e.Store.Vault.Protect(e.Tenant, ids.JustBefore(row.ID), right, sealing.Declared)
		if err != nil {
			return err
		}
		replacement.PersonID = row.PersonID
		replacement.SubmissionID = row.SubmissionID
		replacement.BoundAt = time.Now()
		replacement.IsListed = e.Settings.IsPlaceholder(replacement.ValueHash)
		if err := checkReplacement(replacement, row, others); err != nil {
			return err
		}
		own, _ := lists.Partition(others, func(other vault.Attribute) bool {
			return other.SubmissionID == row.SubmissionID
		})
		if err := e.AddValue(ctx, replacement, own); err != nil {
			return fmt.Errorf("store the right value: %w", err)
		}
	}
	return nil
}

// checkReplacement refuses a value that changes nothing, or that could not be used beside the person's others.
func checkReplacement(right, wrong vault.Attribute, others []vault.Attribute) error {
	trait := people.TraitOf(right)
	if trait == people.TraitOf(wrong) {
		return people.Refuse("same_value", "that is the value that is stored")
	}
	if right.IsListed {
		return people.Refuse("placeholder_value", "that value is on your list of placeholders")
	}
	isContradicted := slices.ContainsFunc(others, func(other vault.Attribute) bool {
		return other.IsClaim() && !other.IsDisputed && trait.Contradicts(people.TraitOf(other))
	})
	if isContradicted {
		return people.Refuse("contradicted", "the person has another %s: correct or remove that one", right.Kind)
	}
	return nil
}
