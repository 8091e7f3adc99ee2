package directory

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/google/uuid"
	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect/pgdialect"

	"cortex/internal/identity/accesslog"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/token"
	"cortex/internal/shared/pii"
)

const (
	maxFound      = 50
	maxTermLength = 255
	// namePageSize is more than maxFound, since a person may have given their name many times.
	namePageSize = 2 * maxFound
)

// Find searches for people, and returns them newest first. It finds those who have, or whose guardian has, exactly this
// e-mail, phone or document, however it is punctuated. It also finds those whose civil or social name has all of the
// term's words. For some purposes, a mobile is also found with or without its ninth digit: see [findsTwins].
//
// Even to learn that there is nobody is to learn something, so every search is logged. Its term is not.
func (d Directory) Find(
	ctx context.Context, caller token.Caller, purpose accesslog.Purpose, term pii.Text,
) ([]uuid.UUID, error) {
	if err := caller.Require(RevealPermission); err != nil {
		return nil, err
	}
	if utf8.RuneCountInString(term.Expose()) > maxTermLength {
		return nil, fault.LimitExceeded.Errorf("a search term has at most %d characters", maxTermLength)
	}
	valueHashes := d.Vault.Hashes(caller.Tenant, term)
	if findsTwins(purpose) {
		valueHashes = append(valueHashes, d.Vault.TwinHashes(caller.Tenant, term)...)
	}
	var readings [][][]byte
	if !strings.Contains(term.Expose(), "@") {
		readings = d.Vault.TermKeys(caller.Tenant, term)
	}

	return postgres.Get(ctx, d.DB, caller.Tenant, func(tx *postgres.Tx) ([]uuid.UUID, error) {
		found, err := findByValue(ctx, tx, valueHashes, kindsSearchedFor(purpose))
		if err != nil {
			return nil, err
		}
		for _, nameKeys := range readings {
			found, err = appendFoundByName(ctx, tx, found, nameKeys)
			if err != nil {
				return nil, err
			}
		}
		found, err = AllowedFor(ctx, tx, purpose, found)
		if err != nil {
			return nil, err
		}
		slices.SortFunc(found, func(a, b uuid.UUID) int { return ids.Compare(b, a) })

		read := accesslog.Read{Operation: accesslog.Search, Purpose: purpose, People: found}
		return found, accesslog.Record(ctx, tx, caller, read)
	})
}

func findByValue(ctx context.Context, tx *postgres.Tx, hashes [][]byte, kinds []pii.Kind) ([]uuid.UUID, error) {
	var found []uuid.UUID
	err := tx.NewRaw(`
		SELECT DISTINCT person_id
		FROM attributes
		WHERE value_hash = ANY (?hashes::bytea[]) AND kind IN (?kinds) AND removed_by IS NULL AND unbound_at IS NULL
		LIMIT ?limit`,
		postgres.Args{"hashes": pgdialect.Array(hashes), "kinds": bun.List(kinds), "limit": maxFound},
	).Scan(ctx, &found)
	if err != nil {
		return nil, fmt.Errorf("search by contact or document: %w", err)
	}
	return found, nil
}

// appendFoundByName fills the list with the people who most recently gave a name that has all the keys. It reads newest
// first and stops when the list is full, so a common name costs no more than a rare one.
func appendFoundByName(ctx context.Context, tx *postgres.Tx, found []uuid.UUID, keys [][]byte) ([]uuid.UUID, error) {
	before := uuid.Max
	for len(found) < maxFound {
		page, err := loadNamePage(ctx, tx, keys, before)
		if err != nil {
			return nil, err
		}
		for _, name := range page {
			isNew := name.PersonID != uuid.Nil && !slices.Contains(found, name.PersonID)
			if isNew && len(found) < maxFound {
				found = append(found, name.PersonID)
			}
		}
		if len(page) < namePageSize {
			break
		}
		before = page[len(page)-1].AttributeID
	}
	return found, nil
}

// foundName is a stored name that has all the keys of a search. Its person is zero if it has been removed.
type foundName struct {
	AttributeID uuid.UUID
	PersonID    uuid.UUID
}

// loadNamePage returns the newest names with all the keys, among the attributes that are older than before.
func loadNamePage(ctx context.Context, tx *postgres.Tx, keys [][]byte, before uuid.UUID) ([]foundName, error) {
	matches := tx.NewSelect().TableExpr("name_keys k").
		Column("attribute_id").
		Where("hash = ? AND attribute_id < ?", keys[0], before).
		Order("attribute_id DESC").
		Limit(namePageSize)
	for _, key := range keys[1:] {
		matches = matches.Where("EXISTS (SELECT FROM name_keys WHERE hash = ? AND attribute_id = k.attribute_id)", key)
	}

	var page []foundName
	err := tx.NewRaw(`
		SELECT attribute_id, (SELECT person_id FROM attributes WHERE id = attribute_id AND removed_by IS NULL)
		FROM (?) matches
		ORDER BY attribute_id DESC`,
		matches).Scan(ctx, &page)
	if err != nil {
		return nil, fmt.Errorf("search by name: %w", err)
	}
	return page, nil
}
