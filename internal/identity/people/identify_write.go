package people

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/identity/matching"
	"cortex/internal/identity/vault"
	"cortex/internal/shared/identifier"
	"cortex/internal/shared/pii"
	"cortex/internal/shared/sealing"
)

// encryptFields normalises a submission's fields, and returns them as attributes that have no person yet.
func (e *Editor) encryptFields(
	sent facts.SealedSubmission, fields []pii.Field, mode sealing.Mode,
) ([]vault.Attribute, error) {
	var attributes []vault.Attribute
	for _, value := range identifier.Parse(identifier.SplitContacts(fields)) {
		attribute, err := e.store.Vault.Protect(e.Tenant, value, mode)
		if err != nil {
			return nil, err
		}
		attribute.SubmissionID = sent.SubmissionID
		attribute.BoundAt = sent.OccurredAt
		attribute.IsListed = e.settings.isPlaceholder(attribute.ValueHash)
		attributes = append(attributes, attribute)
	}
	return attributes, nil
}

// fingerprint is equal for two submissions with the same values, in any order. A guardian's values count too. That can
// only keep submissions apart, since the matcher follows a repeat only for what it says of the person.
func (e *Editor) fingerprint(attributes []vault.Attribute) []byte {
	values := make([]string, len(attributes))
	for i, attribute := range attributes {
		values[i] = fmt.Sprintf("%x%s", attribute.ValueHash, attribute.Country)
	}
	slices.Sort(values)
	return e.store.Vault.Hash(e.Tenant, "submission", pii.Text(strings.Join(values, " ")))
}

// storeDecision stores a new submission and its attributes, with the person whom it joins or with a new one.
func (e *Editor) storeDecision(ctx context.Context, incoming newSubmission, decision matching.Decision) error {
	person := decision.Person
	if !decision.Joins {
		created, err := e.createPerson(ctx)
		if err != nil {
			return err
		}
		person = created
	}

	row := incoming.row
	row.PersonID = person
	row.HomeID = person
	row.Joined = decision.Joins
	row.Grounds = e.grounds(decision.Evidence)
	if _, err := e.NewInsert().Model(row).Exec(ctx); err != nil {
		return fmt.Errorf("store the submission: %w", err)
	}
	if decision.Joins {
		step := &lineageStep{Kind: stepJoin, PersonID: person, SubmissionID: row.ID, Grounds: row.Grounds}
		if err := e.recordStep(ctx, step); err != nil {
			return err
		}
	}

	for i, attribute := range incoming.attributes {
		incoming.attributes[i].IsDisputed = slices.Contains(decision.Disputed, traitOf(attribute))
	}
	return e.storeAttributes(ctx, person, incoming.attributes)
}

// storeAttributes gives one submission's attributes to a person, with the keys by which their names are found.
func (e *Editor) storeAttributes(ctx context.Context, person uuid.UUID, attributes []vault.Attribute) error {
	if len(attributes) == 0 {
		return nil
	}
	for i := range attributes {
		attributes[i].PersonID = person
	}
	if _, err := e.NewInsert().Model(&attributes).Exec(ctx); err != nil {
		return fmt.Errorf("store attributes: %w", err)
	}

	keys, err := e.buildNameKeys(attributes)
	if err != nil {
		return err
	}
	if len(keys) == 0 {
		return nil
	}
	if _, err := e.NewInsert().Model(&keys).Exec(ctx); err != nil {
		return fmt.Errorf("store the keys of names: %w", err)
	}
	return nil
}

// nameKey is a keyed hash by which an encrypted name is found.
type nameKey struct {
	TenantID    uuid.UUID
	Hash        []byte
	AttributeID uuid.UUID
}

// buildNameKeys returns, for each of the person's own names, the keys that a search uses, and those by which the
// matcher finds a namesake with the same birth date.
func (e *Editor) buildNameKeys(attributes []vault.Attribute) ([]nameKey, error) {
	var birthDates [][]byte
	for _, attribute := range attributes {
		if attribute.Kind == pii.BirthDate && attribute.IsClaim() {
			birthDates = append(birthDates, attribute.ValueHash)
		}
	}

	var keys []nameKey
	for _, attribute := range attributes {
		if !attribute.Kind.IsOwnName() {
			continue
		}
		name, err := e.store.Vault.Read(attribute)
		if err != nil {
			return nil, err
		}
		hashes := e.store.Vault.SearchKeys(e.Tenant, name)
		for _, birthDate := range birthDates {
			hashes = append(hashes, e.store.Vault.NameKeys(e.Tenant, name, birthDate)...)
		}
		for _, hash := range hashes {
			keys = append(keys, nameKey{TenantID: e.Tenant, Hash: hash, AttributeID: attribute.ID})
		}
	}
	return keys, nil
}

// keepValuesRemoved stops an exact repeat of a form from bringing back a value that an operator removed.
func (e *Editor) keepValuesRemoved(ctx context.Context, repeat *submission) error {
	_, err := e.ExecContext(ctx, `
		UPDATE attributes a
		SET removed_by = removed.removed_by
		FROM attributes removed
		WHERE a.submission_id = ?
			AND (removed.person_id, removed.value_hash) = (a.person_id, a.value_hash)
			AND removed.removed_by IS NOT NULL`,
		repeat.ID)
	if err != nil {
		return fmt.Errorf("keep removed values removed: %w", err)
	}
	return nil
}
