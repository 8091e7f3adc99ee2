// Package vault is how identity keeps personal data. Each value is encrypted, and can be found only by a keyed hash.
// Neither key is in the database.
//
// Begin with [Vault.Protect], which turns a value into the [Attribute] that is stored.
package vault

import (
	"fmt"
	"slices"

	"github.com/google/uuid"
	"github.com/tink-crypto/tink-go/v2/tink"

	"cortex/internal/platform/keyring"
	"cortex/internal/shared/identifier"
	"cortex/internal/shared/pii"
)

// Vault holds identity's keys for data at rest.
type Vault struct {
	cipher tink.AEAD
	hasher keyring.Hasher
}

// Open loads the keys.
func Open(keys keyring.Dir) (Vault, error) {
	cipher, err := keys.Cipher()
	if err != nil {
		return Vault{}, err
	}
	hasher, err := keys.IndexHasher()
	if err != nil {
		return Vault{}, err
	}
	return Vault{cipher: cipher, hasher: hasher}, nil
}

// Encrypt binds a value to its row, so that it cannot be copied to another.
func (v Vault) Encrypt(tenant, row uuid.UUID, value pii.Text) ([]byte, error) {
	encrypted, err := v.cipher.Encrypt([]byte(value.Expose()), slices.Concat(tenant[:], row[:]))
	if err != nil {
		return nil, fmt.Errorf("encrypt %s: %w", row, err)
	}
	return encrypted, nil
}

// Decrypt is the reverse of [Vault.Encrypt].
func (v Vault) Decrypt(tenant, row uuid.UUID, encrypted []byte) (pii.Text, error) {
	value, err := v.cipher.Decrypt(encrypted, slices.Concat(tenant[:], row[:]))
	if err != nil {
		return "", fmt.Errorf("decrypt %s: %w", row, err)
	}
	return pii.Text(value), nil
}

// Hash is equal for equal values of one kind in one tenant. A document's country
// is left out, so that the same number from two countries is noticed.
func (v Vault) Hash(tenant uuid.UUID, kind pii.Kind, value pii.Text) []byte {
	return v.hasher.Hash(tenant, string(kind), value.Expose())
}

// Hashes returns the hash of a text read as each kind of contact and document that it could be. They include
// that of the text as it stands, which is how a value was stored if it could not be read when it came.
func (v Vault) Hashes(tenant uuid.UUID, text pii.Text) (hashes [][]byte) {
	kinds := []pii.Kind{
		pii.Email, pii.Phone, pii.GuardianEmail, pii.GuardianPhone, pii.CPF, pii.CNPJ, pii.RG, pii.SSN, pii.Passport,
		pii.WhatsAppID, pii.WhatsAppUsername,
	}
	hashes = append(hashes, v.Hash(tenant, pii.Email, text), v.Hash(tenant, pii.Phone, text))
	for _, kind := range kinds {
		for _, value := range identifier.Parse([]pii.Field{{Kind: kind, Value: text}}) {
			hashes = append(hashes, v.Hash(tenant, kind, value.Value))
		}
	}
	return hashes
}

// TwinHashes returns the hashes of a Brazilian mobile's [identifier.Twin], as a person's phone and as a guardian's. It
// returns none for any other text.
func (v Vault) TwinHashes(tenant uuid.UUID, text pii.Text) (hashes [][]byte) {
	for _, phone := range identifier.Parse([]pii.Field{{Kind: pii.Phone, Value: text}}) {
		if twin := identifier.Twin(phone.Value); twin != "" {
			hashes = append(hashes, v.Hash(tenant, pii.Phone, twin), v.Hash(tenant, pii.GuardianPhone, twin))
		}
	}
	return hashes
}
