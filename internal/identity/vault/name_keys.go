package vault

import (
	"slices"

	"github.com/google/uuid"

	"cortex/internal/identity/names"
	"cortex/internal/shared/pii"
)

// maxNameWords is more than any real name has.
const maxNameWords = 12

// NameKeys returns a keyed hash for each word of a name. With a birth date's
// hash, each key stands for the word and that date together.
func (v Vault) NameKeys(tenant uuid.UUID, name pii.Text, birthDate []byte) [][]byte {
	words := sortedWords(name)
	keys := make([][]byte, len(words))
	for i, word := range words {
		keys[i] = v.WordKey(tenant, word, birthDate)
	}
	return keys
}

// WordKey returns the one of [Vault.NameKeys] that is for a word.
func (v Vault) WordKey(tenant uuid.UUID, word string, birthDate []byte) []byte {
	return v.hasher.Hash(tenant, "name word", word+" "+string(birthDate))
}

// SearchKeys returns the keys under which a search finds a name: one for each
// word, and one for each pair of words, which is rare even when both are common.
func (v Vault) SearchKeys(tenant uuid.UUID, name pii.Text) [][]byte {
	keys := v.NameKeys(tenant, name, nil)
	words := sortedWords(name)
	for i, first := range words {
		for _, second := range words[i+1:] {
			keys = append(keys, v.pairKey(tenant, first, second))
		}
	}
	return keys
}

// TermKeys returns, for each way to read a term, some of its [Vault.SearchKeys]: a name has all of them if it has all
// those words. There is a reading for each of its [names.Spellings].
func (v Vault) TermKeys(tenant uuid.UUID, term pii.Text) (readings [][][]byte) {
	for _, words := range names.Spellings(term) {
		if len(words) > 0 {
			readings = append(readings, v.keysOfReading(tenant, firstWords(words)))
		}
	}
	return readings
}

// keysOfReading puts first the key that should be the rarest. Neighbouring words often go together, as in Maria José or
// Castelo Branco, so it is that of the first word and the last.
func (v Vault) keysOfReading(tenant uuid.UUID, words []string) (keys [][]byte) {
	for _, word := range slices.Backward(words) {
		if word != words[0] {
			keys = append(keys, v.pairKey(tenant, min(words[0], word), max(words[0], word)))
		}
	}
	if keys == nil {
		return [][]byte{v.WordKey(tenant, words[0], nil)}
	}
	return keys
}

func (v Vault) pairKey(tenant uuid.UUID, first, second string) []byte {
	return v.hasher.Hash(tenant, "name pair", first+" "+second)
}

func sortedWords(name pii.Text) []string {
	return slices.Compact(slices.Sorted(slices.Values(firstWords(names.Words(name)))))
}

func firstWords(words []string) []string { return words[:min(len(words), maxNameWords)] }
