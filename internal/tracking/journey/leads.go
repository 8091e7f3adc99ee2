package journey

import (
	"context"
	"time"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/page"
	"cortex/internal/tracking/links"
)

// Lead is a browser, or a contact through another channel.
type Lead struct {
	ID           uuid.UUID
	BirthSource  facts.Channel
	PropertyID   uuid.UUID
	PersonID     uuid.UUID // It is zero while the lead is anonymous, and when it is shared.
	SharingState links.SharingState
	IsRobot      bool
	Consent      facts.Consent
	FirstSeenAt  time.Time
	LastSeenAt   time.Time
}

// Cursor implements [page.Row].
func (l Lead) Cursor() page.Cursor { return page.Cursor{At: l.LastSeenAt, ID: l.ID} }

// Leads lists leads by when they were last seen.
//
// A filter on sessions may leave out very many of the newest leads, so the list is put together from parts that each
// have an index. Most leads are brief: they are last seen within a day of being first seen, and so within a day of the
// session that the filter asks for. Only those that returned have to be looked for all the way from the top.
func (r Reader) Leads(ctx context.Context, filter Filter, request page.Request) ([]Lead, error) {
	if filter.Credit != nil {
		return nil, errCreditOfVisits
	}
	filter, err := r.resolve(ctx, filter)
	if err != nil {
		return nil, err
	}
	onPage := request.Of("last_seen_at", "id")
	if filter.Period.To.IsZero() && !filter.hasIndexedCampaign() {
		return list[Lead](ctx, r, "leads", filter.leads, onPage)
	}

	var visits campaignVisits
	if filter.hasIndexedCampaign() {
		visits, err = r.visitsOf(ctx, filter, request)
		if err != nil {
			return nil, err
		}
		if visits.Run.To.IsZero() {
			return nil, nil // No session has that campaign.
		}
	}

	boundary := visits.boundary(time.Now())
	belowBoundary := request.Before(dayAfter(filter.Period.To)).Before(boundary).Of("last_seen_at", "id")
	return list[Lead](ctx, r, "leads", onPage, func(q query) query {
		part := func(condition string, clauses ...clause) query {
			return subquery(q, leadsTable).Where(condition).Apply(filter.leads, visits.Run.leadsSeen).Apply(clauses...)
		}
		parts := part(hasReturned, onPage).UnionAll(part(isBrief, belowBoundary))
		if !boundary.IsZero() {
			parts = parts.UnionAll(part(isBrief, filter.leadsSince(boundary, request), onPage))
		}
		return q.ModelTableExpr("(?) AS lead", parts)
	})
}

const (
	// hasReturned is the condition of the index ix_leads__returned.
	hasReturned = `last_seen_at - first_seen_at > interval '24 hours'`
	isBrief     = `NOT (` + hasReturned + `)`
	briefSpan   = 24 * time.Hour
)

// dayAfter leaves an open end open.
func dayAfter(end time.Time) time.Time {
	if end.IsZero() {
		return end
	}
	return end.Add(briefSpan)
}

// leadsSeen keeps the leads that may have a session in the period. It is checked within the
// index by which they are listed, which spares a look at the sessions of all the others.
func (p Period) leadsSeen(q query) query {
	return q.Apply(p.overlaps("lead.first_seen_at", "lead.last_seen_at"))
}

// LeadsByID returns those of the leads that the tenant has.
func (r Reader) LeadsByID(ctx context.Context, ids ...uuid.UUID) ([]Lead, error) {
	return list[Lead](ctx, r, "leads", withIDs(ids))
}
