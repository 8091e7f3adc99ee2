package journey

import (
	"context"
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
	PersonID     uuid.UUID // zero while anonymous, and when shared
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
	var running Period
	if filter.Campaign.Name != "" {
		err := r.DB.InTenant(ctx, r.Tenant, func(tx *postgres.Tx) error {
			return tx.NewRaw(`SELECT min(started_at), max(started_at) + interval '1 second' FROM sessions WHERE utm_campaign = ?`,
				filter.Campaign.Name).
				Scan(ctx, &running.From, &running.To)
		})
		if err != nil || running.To.IsZero() {
			return nil, err
		}
	}
	cut := request.Of("last_seen_at", "id")
	if filter.Period.To.IsZero() && running.To.IsZero() {
		return list[Lead](ctx, r, filter.leads, cut)
	}

	// Most leads are last seen within a day of being first seen, so their part of the list starts a day
	// after the period's end. Only those that returned have to be looked for all the way from the top.
	early := request.Before(dayAfter(filter.Period.To)).Before(dayAfter(running.To))
	return list[Lead](ctx, r, cut, func(q query) query {
		return q.ModelTableExpr(
			"((?) UNION ALL (?)) AS lead",
			from(
				q,
				"leads",
			).Where("NOT ("+returned+")").
				Apply(filter.leads, running.leads, early.Of("last_seen_at", "id")),
			from(q, "leads").Where(returned).Apply(filter.leads, running.leads, cut),
		)
	})
}

// returned is the condition of the index ix_leads__returned.
const returned = `last_seen_at - first_seen_at > interval '24 hours'`

// dayAfter leaves an open end open.
func dayAfter(end time.Time) time.Time {
	if end.IsZero() {
		return end
	}
	return end.Add(24 * time.Hour)
}

// leads keeps those that may have a session in the period. It is checked within the
// index by which they are listed, which spares a look at the sessions of all the others.
func (p Period) leads(q query) query { return p.overlaps("lead.first_seen_at", "lead.last_seen_at")(q) }

// LeadsByID returns those of the leads that the tenant has.
func (r Reader) LeadsByID(ctx context.Context, ids ...uuid.UUID) ([]Lead, error) {
	return list[Lead](ctx, r, withIDs(ids))
}
