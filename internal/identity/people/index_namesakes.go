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

// namesake is a name that somebody gave together with a birth date.
type namesake struct {
	person uuid.UUID
	name   names.Parsed
}

// namesakesQuery returns up to ?limit of the names under each of ?keys.
const namesakesQuery = `
	SELECT key, a.person_id, a.id, a.value_hash, a.value_encrypted, a.is_claim
	FROM unnest(?keys::bytea[]) AS key,
		LATERAL (SELECT attribute_id FROM name_keys WHERE tenant_id = ?tenant_id AND hash = key LIMIT ?limit) k
	JOIN attributes a ON (a.id, a.tenant_id) = (k.attribute_id, ?tenant_id)`

// storedName is a row of [namesakesQuery].
type storedName struct {
	Key            []byte
	PersonID       uuid.UUID
	ID             uuid.UUID
	ValueHash      []byte
	ValueEncrypted []byte
	IsClaim        bool
}

// loadNamesakes reads the names under those keys that have not been looked up.
func (x *Index) loadNamesakes(ctx context.Context, keys []string) error {
	var missing [][]byte
	for _, key := range keys {
		if _, known := x.namesakes[key]; !known {
			x.namesakes[key] = nil
			missing = append(missing, []byte(key))
		}
	}
	if len(missing) == 0 {
		return nil
	}

	var rows []storedName
	err := x.editor.NewRaw(namesakesQuery, postgres.Args{
		"tenant_id": x.editor.Tenant,
		"keys":      pgdialect.Array(missing),
		"limit":     matching.MaxNamesWithBirthDate + 1,
	}).Scan(ctx, &rows)
	if err != nil {
		return fmt.Errorf("find namesakes: %w", err)
	}
	for _, row := range rows {
		x.storedNames[string(row.Key)]++
	}
	return x.keepNamesakes(rows)
}

// keepNamesakes decrypts each person's distinct names under each key that is not a crowd's.
func (x *Index) keepNamesakes(rows []storedName) error {
	type distinctName struct {
		key, hash string
		person    uuid.UUID
	}
	seen := map[distinctName]bool{}
	for _, row := range rows {
		key := string(row.Key)
		distinct := distinctName{key: key, hash: string(row.ValueHash), person: row.PersonID}
		if !row.IsClaim || seen[distinct] || x.isCrowded(key) {
			continue
		}
		seen[distinct] = true
		name, err := x.editor.Store.Vault.Decrypt(x.editor.Tenant, row.ID, row.ValueEncrypted)
		if err != nil {
			return err
		}
		x.namesakes[key] = append(x.namesakes[key], namesake{person: row.PersonID, name: names.Parse(name)})
	}
	return nil
}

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
		if x.isCrowded(key) {
			continue
		}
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
	return x.namesUnder(x.wordKey(word)) <= matching.MaxNamesWithRareWord
}

// isCrowded is for the key of a word with a birth date.
func (x *Index) isCrowded(key string) bool { return x.namesUnder(key) > matching.MaxNamesWithBirthDate }

func (x *Index) namesUnder(key string) int { return x.storedNames[key] + x.addedNames[key] }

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
