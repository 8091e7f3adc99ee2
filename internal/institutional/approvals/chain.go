package approvals

import (
	"cmp"
	"context"

	"github.com/google/uuid"

	"cortex/internal/platform/civil"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/postgres"
)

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

// Weigh says the most that a member's decision can do to a request today: approve it, send it up to
// somebody, or only reject it. It refuses if the request is not theirs to decide at all.
func (c Chain) Weigh(a *Approval, user uuid.UUID, today civil.Day) (most Action, next *Approver, err error) {
	if most, next, err = c.reach(a, user); err == nil && a.LastDay < today {
		return Reject, nil, nil
	}
	return most, next, err
}

// reach is how far the member's limit and place in the chain go, whatever the day.
func (c Chain) reach(a *Approval, user uuid.UUID) (most Action, next *Approver, err error) {
	approver, waitingFor := c.find(&user), c.find(a.WaitingFor)
	switch {
	case a.Status != pending:
		return "", nil, a.requirePending()
	case a.isOwn(user):
		return "", nil, fault.Forbidden.Because(
			"own_request",
			"nobody decides their own request, nor that of a program whose secret they were given",
		)
	case approver == nil || !approver.Permitted || approver.Limit == nil:
		return "", nil, fault.NoRule.Because("no_limit", "you have no approval limit")
	case approver.Limit.covers(a): // whoever it waits for, so that nobody's absence holds it up
		return Approve, nil, nil
	case waitingFor != nil && waitingFor != approver && waitingFor.Permitted && waitingFor.Limit != nil:
		return "", nil, fault.Forbidden.Because(
			"waits_for_another",
			"that is above your limit, and has gone up to %s",
			waitingFor.Name,
		)
	}
	if next = c.above(approver, a); next == nil {
		return Reject, nil, nil
	}
	return Escalate, next, nil
}
