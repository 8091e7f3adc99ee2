package journey

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/page"
	"cortex/internal/platform/postgres"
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
func (r Reader) Leads(ctx context.Context, filter Filter, request page.Request) ([]Lead, error) {
	var campaignRun Period
	if filter.Campaign.Name != "" {
		var err error
		campaignRun, err = r.runOf(ctx, filter.Campaign.Name)
		if err != nil {
			return nil, err
		}
		if campaignRun.To.IsZero() {
			return nil, nil // No session has that campaign.
		}
	}

	onPage := request.Of("last_seen_at", "id")
	if filter.Period.To.IsZero() && campaignRun.To.IsZero() {
		return list[Lead](ctx, r, "leads", filter.leads, onPage)
	}

	// Most leads are last seen within a day of being first seen, so their part of the list starts a day
	// after the period's end. Only those that returned have to be looked for all the way from the top.
	nearEnd := request.Before(dayAfter(filter.Period.To)).Before(dayAfter(campaignRun.To))
	return list[Lead](ctx, r, "leads", onPage, func(q query) query {
		brief := subquery(q, leadsTable).
			Where("NOT ("+hasReturned+")").
			Apply(filter.leads, campaignRun.leadsSeen, nearEnd.Of("last_seen_at", "id"))
		returning := subquery(q, leadsTable).
			Where(hasReturned).
			Apply(filter.leads, campaignRun.leadsSeen, onPage)
		return q.ModelTableExpr("((?) UNION ALL (?)) AS lead", brief, returning)
	})
}

// runOf returns the period in which a campaign's sessions started, or the zero period if it has none.
func (r Reader) runOf(ctx context.Context, campaignName string) (Period, error) {
	var run Period
	err := r.DB.InTenant(ctx, r.Tenant, func(tx *postgres.Tx) error {
		return tx.NewRaw(`
			SELECT min(started_at), max(started_at) + interval '1 second'
			FROM sessions
			WHERE utm_campaign = ?`, campaignName).Scan(ctx, &run.From, &run.To)
	})
	if err != nil {
		return Period{}, fmt.Errorf("find when the campaign ran: %w", err)
	}
	return run, nil
}

// hasReturned is the condition of the index ix_leads__returned.
const hasReturned = `last_seen_at - first_seen_at > interval '24 hours'`

// dayAfter leaves an open end open.
func dayAfter(end time.Time) time.Time {
	if end.IsZero() {
		return end
	}
	return end.Add(24 * time.Hour)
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
