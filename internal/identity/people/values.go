package people

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	"cortex/internal/identity/vault"
	"cortex/internal/platform/lists"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/pii"
)

// Values are attributes of one submission, with the keys by which their names are found.
type Values struct {
	Attributes []vault.Attribute

	nameKeys []nameKey
	// namesByKey are the names that count, under each key that has a birth date.
	namesByKey []keyedName
}

// nameKey is a keyed hash by which an encrypted name is found.
type nameKey struct {
	Hash        []byte
	AttributeID uuid.UUID
}

type keyedName struct {
	key  string
	name pii.Text
}

// NewValues makes, for each of the person's own names, the keys that a search uses, and those by which the matcher
// finds a namesake with the same birth date.
func NewValues(keys vault.Vault, attributes []vault.Attribute) (Values, error) {
	birthDates, _ := lists.Partition(attributes, func(attribute vault.Attribute) bool {
		return attribute.Kind == pii.BirthDate && attribute.IsClaim()
	})

	values := Values{Attributes: attributes}
	for _, attribute := range attributes {
		if !attribute.Kind.IsOwnName() {
			continue
		}
		name, err := keys.Read(attribute)
		if err != nil {
			return Values{}, err
		}
		tenant := attribute.TenantID
		var withBirthDate [][]byte
		for _, birthDate := range birthDates {
			withBirthDate = append(withBirthDate, keys.NameKeys(tenant, name, birthDate.ValueHash)...)
		}
		for _, hash := range slices.Concat(keys.SearchKeys(tenant, name), withBirthDate) {
			values.nameKeys = append(values.nameKeys, nameKey{Hash: hash, AttributeID: attribute.ID})
		}
		for _, hash := range withBirthDate {
			if attribute.IsClaim() {
				values.namesByKey = append(values.namesByKey, keyedName{key: string(hash), name: name})
			}
		}
	}
	return values, nil
}

// GiveTo makes the values a person's.
func (v Values) GiveTo(person uuid.UUID) {
	for i := range v.Attributes {
		v.Attributes[i].PersonID = person
	}
}

// StoreValues stores the values of some submissions, which must be stored already.
func (e *Editor) StoreValues(ctx context.Context, all ...Values) error {
	var attributes []vault.Attribute
	var keys []nameKey
	for _, values := range all {
		attributes = append(attributes, values.Attributes...)
		keys = append(keys, values.nameKeys...)
	}
	if err := e.storeAttributes(ctx, attributes); err != nil {
		return err
	}
	return e.storeNameKeys(ctx, insertNameKeys, keys)
}

// AddValue gives one more value to a stored submission, which has the attributes in own. Its fingerprint stays, so a
// repeat of the form as it was sent is still known for one.
func (e *Editor) AddValue(ctx context.Context, added vault.Attribute, own []vault.Attribute) error {
	// A name is found together with its submission's birth date, so either of them gives the other new keys.
	values, err := NewValues(e.Store.Vault, append(slices.Clone(own), added))
	if err != nil {
		return err
	}
	if err := e.storeAttributes(ctx, []vault.Attribute{added}); err != nil {
		return err
	}
	if err := e.storeNameKeys(ctx, insertNameKeys+` ON CONFLICT DO NOTHING`, values.nameKeys); err != nil {
		return err
	}

	profile, err := BuildProfile(e.Store.Vault, uuid.Nil, []vault.Attribute{added})
	if err != nil {
		return err
	}
	if !profile.HasFullName() {
		return nil
	}
	return e.SaveColumns(ctx, &Submission{ID: added.SubmissionID, HasFullName: true}, "has_full_name")
}

// insertAttributes takes an array for each column, which PostgreSQL parses faster than a list of rows.
const insertAttributes = `
	INSERT INTO attributes (
		tenant_id, id, person_id, submission_id, kind, value_encrypted, value_hash, country, acquisition_mode,
		is_valid, is_placeholder, is_listed, is_disputed, is_one_word, bound_at)
	SELECT ?tenant_id, * FROM unnest(
		?ids::uuid[], ?people::uuid[], ?submissions::uuid[], ?kinds::text[], ?encrypted::bytea[], ?hashes::bytea[],
		?countries::text[], ?modes::text[], ?valid::boolean[], ?placeholder::boolean[], ?listed::boolean[],
		?disputed::boolean[], ?one_word::boolean[], ?bound_at::timestamptz[])`

// storeAttributes is for new values, which have been neither unbound nor removed.
func (e *Editor) storeAttributes(ctx context.Context, rows []vault.Attribute) error {
	if len(rows) == 0 {
		return nil
	}
	_, err := e.ExecContext(ctx, insertAttributes, postgres.Args{
		"tenant_id":   e.Tenant,
		"ids":         postgres.Column(rows, func(a vault.Attribute) uuid.UUID { return a.ID }),
		"people":      postgres.Column(rows, func(a vault.Attribute) uuid.UUID { return a.PersonID }),
		"submissions": postgres.Column(rows, func(a vault.Attribute) uuid.UUID { return a.SubmissionID }),
		"kinds":       postgres.Column(rows, func(a vault.Attribute) string { return string(a.Kind) }),
		"encrypted":   postgres.Column(rows, func(a vault.Attribute) []byte { return a.ValueEncrypted }),
		"hashes":      postgres.Column(rows, func(a vault.Attribute) []byte { return a.ValueHash }),
		"countries":   postgres.Column(rows, func(a vault.Attribute) string { return a.Country }),
		"modes":       postgres.Column(rows, func(a vault.Attribute) string { return string(a.AcquisitionMode) }),
		"valid":       postgres.Column(rows, func(a vault.Attribute) bool { return a.IsValid }),
		"placeholder": postgres.Column(rows, func(a vault.Attribute) bool { return a.IsPlaceholder }),
		"listed":      postgres.Column(rows, func(a vault.Attribute) bool { return a.IsListed }),
		"disputed":    postgres.Column(rows, func(a vault.Attribute) bool { return a.IsDisputed }),
		"one_word":    postgres.Column(rows, func(a vault.Attribute) bool { return a.IsOneWord }),
		"bound_at":    postgres.Column(rows, func(a vault.Attribute) time.Time { return a.BoundAt }),
	})
	if err != nil {
		return fmt.Errorf("store attributes: %w", err)
	}
	return nil
}

const insertNameKeys = `
	INSERT INTO name_keys (tenant_id, hash, attribute_id)
	SELECT ?tenant_id, * FROM unnest(?hashes::bytea[], ?attributes::uuid[])`

func (e *Editor) storeNameKeys(ctx context.Context, statement string, keys []nameKey) error {
	if len(keys) == 0 {
		return nil
	}
	_, err := e.ExecContext(ctx, statement, postgres.Args{
		"tenant_id":  e.Tenant,
		"hashes":     postgres.Column(keys, func(k nameKey) []byte { return k.Hash }),
		"attributes": postgres.Column(keys, func(k nameKey) uuid.UUID { return k.AttributeID }),
	})
	if err != nil {
		return fmt.Errorf("store the keys of names: %w", err)
	}
	return nil
}
