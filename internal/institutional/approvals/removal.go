package approvals

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"cortex/internal/institutional/versioned"
)

// RemoveApprover follows the removal of a member, whose user id comes back if the address is invited again. Their
// limit is deleted, whoever was below them now climbs to whoever was above, and the requests that waited for them
// return to every approver's inbox.
func RemoveApprover(ctx context.Context, editor versioned.Editor, user uuid.UUID) error {
	// This lock keeps anybody from setting a limit until the commit.
	own := &Limit{}
	if err := editor.LockByKey(ctx, own, limitKey(user)); err != nil {
		return fmt.Errorf("find the member's limit: %w", err)
	}
	if own.ID != uuid.Nil {
		if err := editor.Delete(ctx, own, own.ID, own.Version); err != nil {
			return fmt.Errorf("delete the member's limit: %w", err)
		}
	}

	var below []*Limit
	if err := editor.NewSelect().Model(&below).Where("next_user_id = ?", user).For("UPDATE").Scan(ctx); err != nil {
		return fmt.Errorf("find who is below the member: %w", err)
	}
	for _, limit := range below {
		err := editor.Update(ctx, limit, limit.ID, limit.Version, func() error {
			limit.NextUserID = own.NextUserID
			return nil
		})
		if err != nil {
			return fmt.Errorf("take the member out of the chain: %w", err)
		}
	}

	var waiting []*Approval
	if err := editor.NewSelect().Model(&waiting).Where("waiting_for = ?", user).For("UPDATE").Scan(ctx); err != nil {
		return fmt.Errorf("find the requests that wait for the member: %w", err)
	}
	for _, request := range waiting {
		err := editor.Update(ctx, request, request.ID, request.Version, func() error {
			request.WaitingFor = nil
			return nil
		})
		if err != nil {
			return fmt.Errorf("return a request to the inbox: %w", err)
		}
	}
	return nil
}
