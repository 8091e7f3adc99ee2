package approvals

import (
	"context"
	"slices"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/facts"
	"cortex/internal/institutional/versioned"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/money"
)

// Permission lets a member decide requests. How large a discount they can approve is their [Limit].
const Permission = "commercial.discounts.approve"

// Limit is the largest discount that one member can approve, and who is next above them.
type Limit struct {
	bun.BaseModel `bun:"approval_limits,alias:approval_limit"`
	versioned.Record
	facts.ApprovalLimit
}

// Fact implements [versioned.Entity].
func (l *Limit) Fact() broker.Fact { return facts.ApprovalLimitConfig.At(l.Stamp(), l.ApprovalLimit) }

// covers reports whether a request is within both the limit's percentage and its amount, whichever way it was asked.
func (l *Limit) covers(request *Approval) bool {
	if l.MaxAmount != nil && request.Worth() > *l.MaxAmount {
		return false
	}
	if request.Percent != nil {
		return *request.Percent <= l.MaxPercent
	}
	// This compares worth / price with the percentage, multiplied out so that nothing is rounded.
	return request.Worth()*money.Whole <= request.Price*l.MaxPercent
}

// SetLimit gives a member their limit, or changes it.
func SetLimit(ctx context.Context, editor versioned.Editor, version int, input facts.ApprovalLimit) (*Limit, error) {
	limit := &Limit{}
	return limit, editor.PutByKey(ctx, limit, limitKey(input.UserID), version, func() error {
		chain, err := LoadChain(ctx, editor.Tx)
		if err != nil {
			return err
		}
		limit.ApprovalLimit = input
		return chain.checkLimit(input, editor.Author.ID)
	})
}

func limitKey(userID uuid.UUID) versioned.NaturalKey { return bun.SafeQuery("user_id = ?", userID) }

// checkLimit says whether the author may set a limit. Only an administrator sets their own, because anybody else could
// raise it to fit a request.
func (c Chain) checkLimit(limit facts.ApprovalLimit, authorID uuid.UUID) error {
	member := c.find(&limit.UserID)
	above := c.upFrom(limit.NextUserID)
	switch {
	case limit.MaxPercent > money.Whole:
		return fault.BadInput.Because("limit_over_100", "a limit is at most 100 percent")
	case member == nil:
		return fault.BadInput.Errorf("no member has that user id")
	case member.UserID == authorID && !member.IsAdministrator:
		return fault.Forbidden.Because("own_limit", "only an administrator sets their own limit: ask somebody else")
	case limit.NextUserID != nil && len(above) == 0:
		return fault.BadInput.Because("next_has_no_limit", "whoever is next must be a member with a limit of their own")
	case slices.Contains(above, member):
		return fault.BadInput.Because("chain_loops", "that chain would come back to them")
	}
	return nil
}
