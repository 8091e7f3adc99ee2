package approvals

import (
	"context"

	"github.com/uptrace/bun"

	"cortex/internal/facts"
	"cortex/internal/institutional/versioned"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/money"
)

// Permission says that somebody may decide requests. How far their decision stands is their [Limit].
const Permission = "commercial.discounts.approve"

// Limit is how far one member's approval stands alone.
type Limit struct {
	bun.BaseModel `bun:"approval_limits,alias:approval_limit"`
	versioned.Record
	facts.ApprovalLimit
}

// Fact implements [versioned.Entity].
func (l *Limit) Fact() broker.Fact { return facts.ApprovalLimitConfig.At(l.Stamp(), l.ApprovalLimit) }

// covers holds a discount to both figures, whichever way it was asked for.
func (l *Limit) covers(a *Approval) bool {
	if l.MaxAmount != nil && a.Worth() > *l.MaxAmount {
		return false
	}
	if a.Percent != nil {
		return *a.Percent <= l.MaxPercent
	}
	return a.Worth()*money.Whole <= a.Price*l.MaxPercent
}

// SetLimit gives a member their limit, or changes it. Only an administrator sets their own: anybody else could raise it to fit a request.
func SetLimit(ctx context.Context, editor versioned.Editor, version int, typed facts.ApprovalLimit) (*Limit, error) {
	limit := &Limit{}
	return limit, editor.Set(ctx, limit, version, func() error {
		limit.ApprovalLimit = typed
		chain, err := ReadChain(ctx, editor.Tx)
		switch member, next := chain.find(&typed.UserID), chain.find(typed.NextUserID); {
		case err != nil:
			return err
		case typed.MaxPercent > money.Whole:
			return fault.BadInput.Because("limit_over_100", "a limit is at most 100 percent")
		case member == nil:
			return fault.BadInput.Errorf("no member has that user id")
		case member.UserID == editor.Author.ID && !member.IsAdministrator:
			return fault.Forbidden.Because("own_limit", "only an administrator sets their own limit: ask somebody else")
		case typed.NextUserID != nil && (next == nil || next.Limit == nil):
			return fault.BadInput.Because(
				"next_has_no_limit",
				"whoever is next must be a member with a limit of their own",
			)
		}
		next := chain.find(typed.NextUserID)
		for i := 0; next != nil && next.Limit != nil && i < len(chain); i, next = i+1, chain.find(next.Limit.NextUserID) {
			if next.UserID == typed.UserID {
				return fault.BadInput.Because("chain_loops", "that chain would come back to them")
			}
		}
		return nil
	}, "user_id = ?", typed.UserID)
}
