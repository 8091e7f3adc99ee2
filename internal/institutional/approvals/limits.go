package approvals

import (
	"cmp"
	"context"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/facts"
	"cortex/internal/institutional/versioned"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/money"
	"cortex/internal/platform/postgres"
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

// Approver is a member, with their limit if they have one.
type Approver struct {
	UserID          uuid.UUID
	Name            string
	Permitted       bool
	IsAdministrator bool
	Limit           *Limit `bun:"-"`
}

// Chain is a tenant's members as they are now, by name.
type Chain []Approver

// ReadChain returns the transaction's tenant's.
func ReadChain(ctx context.Context, tx *postgres.Tx) (chain Chain, err error) {
	var limits []*Limit
	err = cmp.Or(tx.NewSelect().Model(&limits).Scan(ctx), tx.NewRaw(`
		SELECT m.user_id, m.name, r.all_permissions AS is_administrator, r.all_permissions OR ? = ANY (r.permissions) AS permitted
		FROM memberships m JOIN roles r ON r.id = m.role_id WHERE m.deleted_at IS NULL ORDER BY lower(m.name)`, Permission).Scan(ctx, &chain))
	for _, limit := range limits {
		if approver := chain.find(&limit.UserID); approver != nil {
			approver.Limit = limit
		}
	}
	return chain, err
}

func (c Chain) find(user *uuid.UUID) *Approver {
	for i := range c {
		if user != nil && c[i].UserID == *user {
			return &c[i]
		}
	}
	return nil
}

// above returns the next one up who can decide, passing over the requester and whoever has lost the permission. It is nil at the top.
func (c Chain) above(approver *Approver, a *Approval) *Approver {
	for range c {
		if approver = c.find(approver.Limit.NextUserID); approver == nil || approver.Limit == nil {
			return nil
		}
		if approver.Permitted && !a.isOwn(approver.UserID) {
			return approver
		}
	}
	return nil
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
			return fault.BadInput.Because("next_has_no_limit", "whoever is next must be a member with a limit of their own")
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
