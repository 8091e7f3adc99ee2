package journey

import (
	"context"
	"fmt"
	"time"

	"cortex/internal/facts"
	"cortex/internal/platform/page"
	"cortex/internal/platform/postgres"
)

const (
	// visitsPerRow is how many of a campaign's sessions are expected to give one row of a page, at the least.
	visitsPerRow = 4
	// maxVisits is the most sessions through which leads are looked up. A campaign with more in a day is common enough
	// to be found among the newest leads.
	maxVisits = 5000
)

// campaignVisits says when the sessions of a campaign started, counting back from the top of a page.
type campaignVisits struct {
	// Run holds them all.
	Run Period
	// Enough is the start of the session that is likely to fill the page, and TooMany that of the first past
	// [maxVisits]. Each is zero if there are fewer.
	Enough, TooMany time.Time
}

// boundary divides the brief leads. Those last seen since then are looked up through the campaign's sessions, and the
// older ones are read in order. It is zero if all are read in order.
func (v campaignVisits) boundary(now time.Time) time.Time {
	boundary := v.Run.From
	if !v.Enough.IsZero() {
		boundary = v.Enough
	}
	if earliest := v.TooMany.Add(briefSpan + time.Microsecond); !v.TooMany.IsZero() && earliest.After(boundary) {
		boundary = earliest
	}
	if boundary.After(now) {
		return time.Time{}
	}
	return boundary
}

const selectCampaignVisits = `
	SELECT
		(SELECT min(started_at) FROM (?visits) visits),
		(SELECT max(started_at) + interval '1 second' FROM (?visits) visits),
		(?visits ORDER BY started_at DESC OFFSET ?enough LIMIT 1),
		(?visits ORDER BY started_at DESC OFFSET ?most LIMIT 1)`

func (r Reader) visitsOf(ctx context.Context, filter Filter, request page.Request) (campaignVisits, error) {
	var v campaignVisits
	err := r.DB.InTenant(ctx, r.Tenant, func(tx *postgres.Tx) error {
		visits := tx.NewSelect().TableExpr(sessionsTable).Column("started_at").Apply(filter.campaignSessions(request))
		args := postgres.Args{"visits": visits, "enough": visitsPerRow * request.Size, "most": maxVisits}
		return tx.NewRaw(selectCampaignVisits, args).Scan(ctx, &v.Run.From, &v.Run.To, &v.Enough, &v.TooMany)
	})
	if err != nil {
		return campaignVisits{}, fmt.Errorf("find when the campaign ran: %w", err)
	}
	return v, nil
}

// hasIndexedCampaign reports whether the filter names a part of a campaign by which sessions are indexed.
func (f Filter) hasIndexedCampaign() bool { return f.Campaign.Name != "" || f.Campaign.Source != "" }

// campaignSessions keeps the sessions that may put a lead on the page, by conditions that one index can answer.
func (f Filter) campaignSessions(request page.Request) clause {
	indexed := Filter{Campaign: facts.Campaign{Name: f.Campaign.Name}, Period: Period{To: f.Period.To}}
	if f.Campaign.Name == "" {
		indexed.Campaign.Source = f.Campaign.Source
	}
	return func(q query) query {
		return q.Apply(indexed.sessionConditions).Where("session.started_at <= ?", request.After.At)
	}
}

// leadsSince keeps the brief leads of the campaign that were last seen at the boundary or later.
func (f Filter) leadsSince(boundary time.Time, request page.Request) clause {
	return func(q query) query {
		visitors := subquery(q, sessionsTable).
			Column("lead_id").
			Where("session.started_at >= ?", boundary.Add(-briefSpan)).
			Apply(f.campaignSessions(request))
		return q.Where("lead.last_seen_at >= ? AND lead.id = ANY (ARRAY(?))", boundary, visitors)
	}
}
