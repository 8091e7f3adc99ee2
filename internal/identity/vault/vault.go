// Package vault is how identity keeps personal data: each value encrypted, and
// findable only by a keyed hash. Neither key is in the database.
package vault

import (
	"fmt"
	"slices"

	"github.com/google/uuid"
	"github.com/tink-crypto/tink-go/v2/tink"

	"cortex/internal/identity/names"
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
func Open(keys keyring.Dir) (v Vault, err error) {
	if v.cipher, err = keys.Cipher(); err != nil {
		return v, err
	}
	v.hasher, err = keys.IndexHasher()
	return v, err
}

// Encrypt binds a value to its row, so that it cannot be copied to another.
func (v Vault) Encrypt(tenant, row uuid.UUID, value pii.Text) ([]byte, error) {
	return v.cipher.Encrypt([]byte(value.Expose()), slices.Concat(tenant[:], row[:]))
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

// maxNameWords is more than any real name has.
const maxNameWords = 12

// NameKeys returns a keyed hash for each word of a name. With a birth date's
// hash, each key stands for the word and that date together.
func (v Vault) NameKeys(tenant uuid.UUID, name pii.Text, birthDate []byte) [][]byte {
	words := sortedWords(name)
	keys := make([][]byte, len(words))
	for i, word := range words {
		keys[i] = v.hasher.Hash(tenant, "name word", word+" "+string(birthDate))
	}
	return keys
}

// SearchKeys returns the keys under which a search finds a name: one for each
// word, and one for each pair of words, which is rare even when both are common.
func (v Vault) SearchKeys(tenant uuid.UUID, name pii.Text) [][]byte {
	keys, words := v.NameKeys(tenant, name, nil), sortedWords(name)
	for i, first := range words {
		for _, second := range words[i+1:] {
			keys = append(keys, v.pairKey(tenant, first, second))
		}
	}
	return keys
}

// TermKeys returns some of the [Vault.SearchKeys] of a term: a name has all of them if it has all its words.
// Words that stand together often go together, as in Maria José or Castelo Branco, so the first key is of the two furthest apart.
func (v Vault) TermKeys(tenant uuid.UUID, term pii.Text) (keys [][]byte) {
	words := firstWords(term)
	for _, word := range slices.Backward(words) {
		if word != words[0] {
			keys = append(keys, v.pairKey(tenant, min(words[0], word), max(words[0], word)))
		}
	}
	if keys == nil {
		return v.NameKeys(tenant, term, nil)
	}
	return keys
}

func (v Vault) pairKey(tenant uuid.UUID, first, second string) []byte {
	return v.hasher.Hash(tenant, "name pair", first+" "+second)
}

func sortedWords(name pii.Text) []string {
	return slices.Compact(slices.Sorted(slices.Values(firstWords(name))))
}

func firstWords(name pii.Text) []string {
	words := names.Words(name)
	return words[:min(len(words), maxNameWords)]
}

// Hashes returns the hash of a text read as each kind of contact and document that it could be. They include
// that of the text as it stands, which is how a value was stored if it could not be read when it came.
func (v Vault) Hashes(tenant uuid.UUID, text pii.Text) (hashes [][]byte) {
	kinds := []pii.Kind{
		pii.Email, pii.Phone, pii.GuardianEmail, pii.GuardianPhone, pii.CPF, pii.CNPJ, pii.RG, pii.SSN, pii.Passport,
	}
	hashes = append(hashes, v.Hash(tenant, pii.Email, text), v.Hash(tenant, pii.Phone, text))
	for _, kind := range kinds {
		for _, value := range identifier.Parse([]pii.Field{{Kind: kind, Value: text}}) {
			hashes = append(hashes, v.Hash(tenant, kind, value.Value))
		}
	}
	return hashes
}
