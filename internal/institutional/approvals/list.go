package approvals

import (
	"context"

	"github.com/google/uuid"

	"cortex/internal/platform/page"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/token"
)

// View is which requests to list.
type View string

// The views, besides all.
const (
	Inbox View = "inbox"
	Mine  View = "mine"
)

// List returns requests newest first, or only one if it is given an id. Somebody who cannot approve sees only their own.
func List(
	ctx context.Context,
	tx *postgres.Tx,
	caller token.Caller,
	chain Chain,
	view View,
	id *uuid.UUID,
	request page.Request,
) (listed []*Approval, err error) {
	for {
		var rows []*Approval
		err := tx.NewSelect().
			Model(&rows).
			Where("?0 IS NULL OR id = ?0", id).
			Where("? OR status = ?", view != Inbox, pending).
			Where("? OR created_by = ?", view != Mine && caller.Can(Permission), caller.ID).
			Apply(request.Of("created_at", "id")).
			Scan(ctx)
		if err != nil {
			return nil, err
		}
		for _, a := range rows {
			if _, _, refusal := chain.reach(a, caller.ID); view != Inbox || refusal == nil {
				listed = append(listed, a)
			}
			request.After = a.Cursor()
		}
		if len(rows) <= request.Size || len(listed) > request.Size {
			return listed, nil
		}
	}
}
