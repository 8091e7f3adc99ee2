package people

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/identity/vault"
	"cortex/internal/shared/identifier"
	"cortex/internal/shared/pii"
	"cortex/internal/shared/sealing"
)

func (l *Ledger) protect(
	sent facts.SealedSubmission,
	fields []pii.Field,
	mode sealing.Mode,
) (attributes []vault.Attribute, err error) {
	for _, value := range identifier.Parse(identifier.SplitContacts(fields)) {
		attribute, err := l.store.Vault.Protect(l.Tenant, value, mode)
		if err != nil {
			return nil, err
		}
		attribute.SubmissionID, attribute.BoundAt = sent.SubmissionID, sent.OccurredAt
		attribute.IsListed = l.settings.lists(attribute.ValueHash)
		attributes = append(attributes, attribute)
	}
	return attributes, nil
}

// fingerprint is equal for two submissions with the same values, in any order. A guardian's values count,
// which can only keep submissions apart: the matcher follows a repeat only for what it says of the person.
func (l *Ledger) fingerprint(attributes []vault.Attribute) []byte {
	values := make([]string, len(attributes))
	for i, attribute := range attributes {
		values[i] = fmt.Sprintf("%x%s", attribute.ValueHash, attribute.Country)
	}
	slices.Sort(values)
	return l.store.Vault.Hash(l.Tenant, "submission", pii.Text(strings.Join(values, " ")))
}

type nameKey struct {
	TenantID    uuid.UUID
	Hash        []byte
	AttributeID uuid.UUID
}

// insert gives the attributes to the submission's person, with the keys by which their names are found.
func (l *Ledger) insert(ctx context.Context, row *submission, attributes []vault.Attribute) error {
	if len(attributes) == 0 {
		return nil
	}
	var births [][]byte
	for i, attribute := range attributes {
		attributes[i].PersonID = row.PersonID
		if attribute.Kind == pii.BirthDate && attribute.IsClaim() {
			births = append(births, attribute.ValueHash)
		}
	}
	if _, err := l.NewInsert().Model(&attributes).Exec(ctx); err != nil {
		return err
	}

	var keys []nameKey
	for _, attribute := range attributes {
		if !attribute.Kind.IsOwnName() {
			continue
		}
		name, err := l.store.Vault.Read(attribute)
		if err != nil {
			return err
		}
		hashes := l.store.Vault.SearchKeys(l.Tenant, name)
		for _, birth := range births {
			hashes = append(hashes, l.store.Vault.NameKeys(l.Tenant, name, birth)...)
		}
		for _, hash := range hashes {
			keys = append(keys, nameKey{l.Tenant, hash, attribute.ID})
		}
	}
	if len(keys) == 0 {
		return nil
	}
	_, err := l.NewInsert().Model(&keys).Exec(ctx)
	return err
}
