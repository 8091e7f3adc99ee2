package journey

import (
	"context"
	"encoding/json"
	"time"

	"github.com/google/uuid"
	"github.com/uptrace/bun"
	"github.com/uptrace/bun/schema"

	"cortex/internal/platform/page"
	"cortex/internal/platform/postgres"
)

// Event is one thing that happened to a lead, as it was observed.
type Event struct {
	ID         uuid.UUID
	SessionID  uuid.UUID // zero outside a visit
	EventType  string
	OccurredAt time.Time
	URL        string
	Referrer   string
	SourceRef  string
	Metadata   json.RawMessage
	Redactions int
}

// Cursor implements [page.Row].
func (e Event) Cursor() page.Cursor { return page.Cursor{At: e.OccurredAt, ID: e.ID} }

// EventsOf lists what each lead or person did in the period, with the changes of
// stage of their cards and their orders. With no types, it lists every type.
//
// A form that identity has not answered yet is left out of a person's events, since it may be somebody else's.
func (r Reader) EventsOf(
	ctx context.Context, by Owner, owners []uuid.UUID, period Period, types []string, request page.Request,
) (map[uuid.UUID][]Event, error) {
	wanted := func(q query) query {
		if len(types) > 0 {
			q = q.Where("event_type IN (?)", bun.List(types))
		}
		return q.Apply(period.overlaps("occurred_at", "occurred_at"), request.Of("occurred_at", "id"))
	}
	events, err := perOwner[Event](ctx, r, owners, request, "occurred_at", func(q query) query {
		observed := q.NewSelect().Model((*Event)(nil)).Apply(wanted)
		if by == ByPerson {
			observed = observed.Where(
				"NOT EXISTS (SELECT FROM submissions s WHERE s.id = event.id AND NOT s.processed)",
			)
		}
		return q.TableExpr(
			"((?) UNION ALL (?)) r",
			by.browsing(observed),
			q.NewSelect().TableExpr("(? UNION ALL ?) r", by.stageChanges(), by.orders()).Apply(wanted),
		)
	})
	if err != nil {
		return nil, err
	}
	return events, r.translateStages(ctx, events)
}

// orders selects, as events, what checkouts have said of the owner's submissions.
func (by Owner) orders() schema.QueryWithArgs {
	return bun.SafeQuery(`
		SELECT o.id, NULL, o.event_type, o.occurred_at, '', '', '', o.sale || jsonb_build_object('system', o.system), 0
		FROM submissions s JOIN orders o ON o.submission_id = s.id WHERE s.? = owner.id`, bun.Ident(by))
}

// LatestOn returns each property's last few events, robots' too, from its latest visits.
func (r Reader) LatestOn(ctx context.Context, properties []uuid.UUID) (map[uuid.UUID][]Event, error) {
	return postgres.PerOwner[Event](ctx, r.DB, r.Tenant, properties, `
		SELECT e.* FROM (SELECT id, lead_id, started_at FROM sessions WHERE property_id = owner.id AND started_at < 'infinity' ORDER BY started_at DESC LIMIT ?0) s, LATERAL (
			SELECT id, event_type, occurred_at, url, source_ref FROM events
			WHERE lead_id = s.lead_id AND session_id = s.id AND occurred_at >= s.started_at ORDER BY occurred_at DESC LIMIT ?0
		) e ORDER BY occurred_at DESC, id DESC LIMIT ?0`, latestEvents)
}

const latestEvents = 20
