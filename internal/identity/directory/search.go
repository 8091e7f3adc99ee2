package directory

import (
	"context"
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
)

// Find returns the people who have exactly this e-mail, phone or document, however
// it is punctuated, or whose guardian has, or who have a civil or social name with all of these words.
// Even to learn that there is nobody is to learn something, so every search is logged; its term is not.
func (d Directory) Find(
	ctx context.Context,
	caller token.Caller,
	purpose accesslog.Purpose,
	term pii.Text,
) ([]uuid.UUID, error) {
	if err := caller.Require(RevealPermission); err != nil {
		return nil, err
	}
	if utf8.RuneCountInString(term.Expose()) > maxTermLength {
		return nil, fault.LimitExceeded.Errorf("a search term has at most %d characters", maxTermLength)
	}
	values, keys := append([][]byte{}, d.Vault.Hashes(caller.Tenant, term)...), [][]byte{}
	if !strings.Contains(term.Expose(), "@") {
		keys = d.Vault.TermKeys(caller.Tenant, term)
	}

	return postgres.Get(ctx, d.DB, caller.Tenant, func(tx *postgres.Tx) (found []uuid.UUID, err error) {
		err = tx.NewRaw(`
			SELECT DISTINCT person_id FROM attributes
			WHERE value_hash = ANY (?::bytea[]) AND kind IN (?) AND removed_by IS NULL AND unbound_at IS NULL LIMIT ?`,
			pgdialect.Array(values), bun.List(kindsSearchedFor(purpose)), maxFound).Scan(ctx, &found)
		if err == nil && len(keys) > 0 {
			found, err = addNamed(ctx, tx, found, keys)
		}
		if err != nil {
			return nil, err
		}
		if found, err = AllowedFor(ctx, tx, purpose, found); err != nil {
			return nil, err
		}
		slices.SortFunc(found, func(a, b uuid.UUID) int { return ids.Compare(b, a) })
		return found, accesslog.Record(
			ctx,
			tx,
			caller,
			accesslog.Read{Operation: accesslog.Search, Purpose: purpose, People: found},
		)
	})
}

// addNamed fills the list with the people who last gave a name that has all the keys.
// It reads newest first and stops when the list is full, so a common name costs no more than a rare one.
func addNamed(ctx context.Context, tx *postgres.Tx, found []uuid.UUID, keys [][]byte) ([]uuid.UUID, error) {
	const pageSize = 2 * maxFound // a person may have given their name many times
	for before := uuid.Max; ; {
		page := tx.NewSelect().TableExpr("name_keys k").Column("attribute_id").
			Where("hash = ? AND attribute_id < ?", keys[0], before).Order("attribute_id DESC").Limit(pageSize)
		for _, key := range keys[1:] {
			page = page.Where("EXISTS (SELECT FROM name_keys WHERE hash = ? AND attribute_id = k.attribute_id)", key)
		}
		var names []struct{ AttributeID, PersonID uuid.UUID }
		err := tx.NewRaw(`
			SELECT attribute_id, (SELECT person_id FROM attributes WHERE id = attribute_id AND removed_by IS NULL)
			FROM (?) page ORDER BY attribute_id DESC`, page).Scan(ctx, &names)
		for _, name := range names {
			if before = name.AttributeID; name.PersonID != uuid.Nil && len(found) < maxFound &&
				!slices.Contains(found, name.PersonID) {
				found = append(found, name.PersonID)
			}
		}
		if err != nil || len(names) < pageSize || len(found) == maxFound {
			return found, err
		}
	}
}
