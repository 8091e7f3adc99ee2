package access

import (
	"context"
	"database/sql"
	"errors"
	"slices"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/platform/fault"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/postgres"
)

// Whoever is shown a link or a secret could keep the account for themselves. That gains them nothing
// at the time, since they cover its role. So each account records whom it is known to, and is never given more than they have.

// accounts selects the members and the service accounts, under the ids that their tokens have.
const accounts = `
	SELECT user_id AS id, name, role_id, known_to FROM memberships WHERE deleted_at IS NULL
	UNION ALL SELECT id, name, role_id, known_to FROM service_accounts WHERE deleted_at IS NULL`

// witnesses returns who will know a credential that the grantor is shown: they, and
// whoever could be acting as them. An administrator has nothing to gain, and is left out.
func (g Grantor) witnesses(ctx context.Context) (known []uuid.UUID, err error) {
	if g.own.AllPermissions {
		return nil, nil
	}
	err = g.NewRaw(`SELECT unnest(known_to) FROM (`+accounts+`) account WHERE id = ?`, g.Author.ID).Scan(ctx, &known)
	return ids.Distinct(append(known, g.Author.ID)), err
}

// checkGain refuses to take some accounts from one role to another, if that gives them
// a permission that somebody who may know their credentials lacks. changing is a condition on [accounts].
func (g Grantor) checkGain(ctx context.Context, before, after *Role, changing string, arg any) error {
	var exposed []struct {
		Name           string
		Permissions    []string `bun:",array"`
		AllPermissions bool
	}
	err := g.NewRaw(`
		WITH account AS (`+accounts+`), changing AS (SELECT * FROM account WHERE ?)
		SELECT changing.name, r.permissions, r.all_permissions
		FROM changing CROSS JOIN unnest(changing.known_to) AS witness (id) LEFT JOIN account ON account.id = witness.id LEFT JOIN roles r ON r.id = account.role_id
		WHERE witness.id NOT IN (SELECT id FROM changing) ORDER BY changing.name`, bun.SafeQuery(changing, arg)).Scan(ctx, &exposed)
	if err != nil || before.AllPermissions {
		return err
	}
	for _, e := range exposed {
		lacks := func(code string) bool {
			return !slices.Contains(before.Permissions, code) && !slices.Contains(e.Permissions, code)
		}
		if !e.AllPermissions && (after.AllPermissions || slices.ContainsFunc(after.Permissions, lacks)) {
			return knownToAnother(e.Name)
		}
	}
	return nil
}

func knownToAnother(account string) error {
	return fault.Conflict.Because(
		"known_to_another",
		"the link or secret of %q came from somebody who lacks that access: replace it yourself first",
		account,
	)
}

// Behind returns who, administrators aside, may know the caller's secret if it is a service account.
func Behind(ctx context.Context, tx *postgres.Tx, caller uuid.UUID) ([]uuid.UUID, error) {
	var account ServiceAccount
	if err := tx.NewSelect().
		Model(&account).
		Where("id = ?", caller).
		WhereAllWithDeleted().
		Scan(ctx); !errors.Is(
		err,
		sql.ErrNoRows,
	) {
		return account.KnownTo, err
	}
	return nil, nil
}
