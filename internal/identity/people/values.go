package people

import (
	"context"
	"fmt"
	"slices"

	"github.com/google/uuid"

	"cortex/internal/identity/vault"
	"cortex/internal/platform/lists"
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
	TenantID    uuid.UUID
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
			values.nameKeys = append(values.nameKeys, nameKey{TenantID: tenant, Hash: hash, AttributeID: attribute.ID})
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
	if len(attributes) > 0 {
		if _, err := e.NewInsert().Model(&attributes).Returning("NULL").Exec(ctx); err != nil {
			return fmt.Errorf("store attributes: %w", err)
		}
	}
	if len(keys) > 0 {
		if _, err := e.NewInsert().Model(&keys).Exec(ctx); err != nil {
			return fmt.Errorf("store the keys of names: %w", err)
		}
	}
	return nil
}
