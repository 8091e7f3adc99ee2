package directory

import (
	"context"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/identity/accesslog"
	"cortex/internal/identity/people"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/token"
	"cortex/internal/shared/pii"
)

// Reasons returns what operators wrote for some commands. It is free text about
// people, so it is read as their names are: with the permission, for one audit row.
func (d Directory) Reasons(
	ctx context.Context,
	caller token.Caller,
	commands []uuid.UUID,
) (map[uuid.UUID]pii.Text, error) {
	if err := caller.Require(RevealPermission); err != nil {
		return nil, err
	}
	return postgres.Get(ctx, d.DB, caller.Tenant, func(tx *postgres.Tx) (map[uuid.UUID]pii.Text, error) {
		var rows []people.Command
		if err := tx.NewSelect().
			Model(&rows).
			Where("id IN (?) AND reason_encrypted IS NOT NULL", bun.List(commands)).
			Scan(ctx); err != nil {
			return nil, err
		}
		read := accesslog.Read{Operation: accesslog.Listing, Purpose: accesslog.MergeReview, Fields: []string{"reason"}}
		reasons := make(map[uuid.UUID]pii.Text, len(rows))
		for _, row := range rows {
			reason, err := d.Vault.Decrypt(tx.Tenant, row.ID, row.ReasonEncrypted)
			if err != nil {
				return nil, err
			}
			reasons[row.ID], read.People = reason, append(read.People, row.People...)
		}
		return reasons, accesslog.Record(ctx, tx, caller, read)
	})
}
