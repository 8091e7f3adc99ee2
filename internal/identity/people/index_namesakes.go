package people

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/google/uuid"
	"github.com/uptrace/bun/dialect/pgdialect"

	"cortex/internal/identity/matching"
	"cortex/internal/identity/names"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/postgres"
)

// maxNamesakes bounds the people who are found by their name and birth date.
const maxNamesakes = 50

// closeName is somebody else's name that came with the subject's birth date, and may make them a namesake.
type closeName struct {
	names.Resemblance

	person uuid.UUID
	// key is the one under which it was found.
	key string
}

// closeNames needs the subject's [Index.nameLookups] to have been loaded.
func (x *Index) closeNames(subject matching.Profile) []closeName {
	var found []closeName
	var own *names.Parsed
	for _, key := range x.nameLookups(subject) {
		for _, other := range x.namesakes[key] {
			if other.person == subject.ID {
				continue
			}
			if own == nil {
				own = new(names.Parse(subject.Names...))
			}
			resemblance := names.Resemble(*own, other.name)
			if resemblance.OnlyWord != "" || matching.IsNamesake(resemblance, nil) {
				found = append(found, closeName{Resemblance: resemblance, person: other.person, key: key})
			}
		}
	}
	return found
}

// namesakesOf returns who else has the subject's birth date and a name like theirs, most words in common first. It also
// returns the rare words on which any of those likenesses rests. The subject must have been looked up.
func (x *Index) namesakesOf(subject matching.Profile) (namesakes []uuid.UUID, rareWords map[string]bool) {
	rareWords = map[string]bool{}
	keysInCommon := map[uuid.UUID][]string{}
	for _, name := range x.closeNames(subject) {
		if name.OnlyWord != "" && x.isRare(name.OnlyWord) {
			rareWords[name.OnlyWord] = true
		}
		if matching.IsNamesake(name.Resemblance, rareWords) && !slices.Contains(keysInCommon[name.person], name.key) {
			keysInCommon[name.person] = append(keysInCommon[name.person], name.key)
		}
	}
	namesakes = slices.SortedFunc(maps.Keys(keysInCommon), func(a, b uuid.UUID) int {
		return cmp.Or(cmp.Compare(len(keysInCommon[b]), len(keysInCommon[a])), ids.Compare(a, b))
	})
	return namesakes[:min(len(namesakes), maxNamesakes)], rareWords
}

func (x *Index) isRare(word string) bool {
	key := x.wordKey(word)
	return x.storedNames[key]+x.addedNames[key] <= matching.MaxNamesWithRareWord
}

func (x *Index) wordKey(word string) string {
	return string(x.editor.Store.Vault.WordKey(x.editor.Tenant, word, nil))
}

// nameCountsQuery counts the names under each of ?keys, up to ?limit.
const nameCountsQuery = `
	SELECT key, (
		SELECT count(*) FROM (SELECT FROM name_keys WHERE tenant_id = ?tenant_id AND hash = key LIMIT ?limit) counted
	) AS names
	FROM unnest(?keys::bytea[]) AS key`

// loadNameCounts counts the names with each word on which a likeness of one of the subjects rests. Usually there is no
// such word, and it reads nothing.
func (x *Index) loadNameCounts(ctx context.Context, subjects []matching.Profile) error {
	var missing [][]byte
	for _, subject := range subjects {
		for _, name := range x.closeNames(subject) {
			if name.OnlyWord == "" {
				continue
			}
			key := x.wordKey(name.OnlyWord)
			if _, known := x.storedNames[key]; !known {
				x.storedNames[key] = 0
				missing = append(missing, []byte(key))
			}
		}
	}
	if len(missing) == 0 {
		return nil
	}

	var rows []struct {
		Key   []byte
		Names int
	}
	err := x.editor.NewRaw(nameCountsQuery, postgres.Args{
		"tenant_id": x.editor.Tenant,
		"keys":      pgdialect.Array(missing),
		"limit":     matching.MaxNamesWithRareWord + 1,
	}).Scan(ctx, &rows)
	if err != nil {
		return fmt.Errorf("count the names that have a word: %w", err)
	}
	for _, row := range rows {
		x.storedNames[string(row.Key)] = row.Names
	}
	return nil
}
