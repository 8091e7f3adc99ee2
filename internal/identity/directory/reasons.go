package directory

import (
	"context"
	"fmt"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/identity/accesslog"
	"cortex/internal/identity/people"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/token"
	"cortex/internal/shared/pii"
)

// Reasons returns what operators wrote for some commands. That is free text about people, so reading it needs the
// permission to reveal, and writes an audit row.
func (d Directory) Reasons(
	ctx context.Context,
	caller token.Caller,
	commands []uuid.UUID,
) (map[uuid.UUID]pii.Text, error) {
	if err := caller.Require(RevealPermission); err != nil {
		return nil, err
	}
	return postgres.Get(ctx, d.DB, caller.Tenant, func(tx *postgres.Tx) (map[uuid.UUID]pii.Text, error) {
		var records []people.CommandRecord
		err := tx.NewSelect().Model(&records).
			Where("id IN (?) AND reason_encrypted IS NOT NULL", bun.List(commands)).
			Scan(ctx)
		if err != nil {
			return nil, fmt.Errorf("load the reasons of commands: %w", err)
		}

		read := accesslog.Read{
			Operation: accesslog.Listing,
			Purpose:   accesslog.MergeReview,
			Fields:    []string{reasonKind},
		}
		reasons := make(map[uuid.UUID]pii.Text, len(records))
		for _, record := range records {
			reason, err := d.Vault.Decrypt(tx.Tenant, record.ID, record.ReasonEncrypted)
			if err != nil {
				return nil, err
			}
			reasons[record.ID] = reason
			read.People = append(read.People, record.People...)
		}
		return reasons, accesslog.Record(ctx, tx, caller, read)
	})
}
