package people

import (
	"context"
	"slices"

	"github.com/google/uuid"

	"cortex/internal/identity/matching"
	"cortex/internal/platform/lists"
	"cortex/internal/shared/pii"
)

const (
	// maxLookups bounds the search for a person with more values than any real one has. The newest are used.
	maxLookups = 100
	// maxHolders is enough to tell that a value is a crowd's, even when the subject is among its holders.
	maxHolders = matching.Crowd + 2
)

func firstLookups[T any](values []T) []T { return values[:min(len(values), maxLookups)] }

// valueLookups returns the hashes of the subject's contacts and documents, and of each phone with and without its ninth
// digit.
func valueLookups(subject matching.Profile) []string {
	var hashes []string
	for _, claim := range firstLookups(subject.Claims) {
		if claim.IsContact() || claim.IsDocument() {
			hashes = append(hashes, claim.Hash)
		}
		if claim.Twin != "" {
			hashes = append(hashes, claim.Twin)
		}
	}
	return hashes
}

// nameLookups returns a key for each word of the subject's names, together with each of their birth dates.
func (x *Index) nameLookups(subject matching.Profile) []string {
	var keys []string
	for _, claim := range firstLookups(subject.Claims) {
		if claim.Kind != pii.BirthDate || claim.Disputed {
			continue
		}
		for _, name := range firstLookups(subject.Names) {
			keys = append(keys, x.keysOf(datedName{name: name, birthDate: claim.Hash})...)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(keys)))
}

// datedName is a name, and the hash of a birth date.
type datedName struct {
	name      pii.Text
	birthDate string
}

// keysOf hashes each name once, since every step of a decision asks for the same keys.
func (x *Index) keysOf(dated datedName) []string {
	keys, known := x.nameKeys[dated]
	if !known {
		for _, key := range x.editor.Store.Vault.NameKeys(x.editor.Tenant, dated.name, []byte(dated.birthDate)) {
			keys = append(keys, string(key))
		}
		x.nameKeys[dated] = keys
	}
	return keys
}

// lookUp finds who has each value and each name of the subjects. It loads none of those people.
func (x *Index) lookUp(ctx context.Context, subjects ...matching.Profile) error {
	var hashes, keys []string
	for _, subject := range subjects {
		hashes = append(hashes, valueLookups(subject)...)
		keys = append(keys, x.nameLookups(subject)...)
	}
	if err := x.loadHolders(ctx, hashes); err != nil {
		return err
	}
	if err := x.loadNamesakes(ctx, keys); err != nil {
		return err
	}
	return x.loadNameCounts(ctx, subjects)
}

// loadSimilar loads everybody who has something in common with one of the subjects, and the people in also.
func (x *Index) loadSimilar(ctx context.Context, subjects []matching.Profile, also []uuid.UUID) error {
	if err := x.lookUp(ctx, subjects...); err != nil {
		return err
	}
	people := slices.Clone(also)
	for _, subject := range subjects {
		namesakes, _ := x.namesakesOf(subject)
		people = append(people, namesakes...)
		people = append(people, x.sharersWith(subject)...)
	}
	return x.loadPeople(ctx, people)
}

// sharersWith returns who else has given a contact or a document of a subject who has been looked up.
func (x *Index) sharersWith(subject matching.Profile) []uuid.UUID {
	var people []uuid.UUID
	for _, hash := range valueLookups(subject) {
		value := x.values[hash]
		people = slices.Concat(people, others(value.Holders, subject.ID), others(value.Disputers, subject.ID))
	}
	return people
}

// others returns the holders besides the subject, up to one more than a crowd.
func others(holders []uuid.UUID, subject uuid.UUID) []uuid.UUID {
	_, rest := lists.Partition(holders, func(id uuid.UUID) bool { return id == subject })
	return rest[:min(len(rest), matching.Crowd+1)]
}
