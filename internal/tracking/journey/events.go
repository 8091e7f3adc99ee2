package journey

import (
	"context"
	"encoding/json"
	"fmt"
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
	SessionID  uuid.UUID // It is zero for an order, an enrolment or a change of stage.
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
// stage of their cards, their orders and their enrolments. With no types, it lists every type.
//
// A form that identity has not answered yet is left out of a person's events, since it may be somebody else's.
func (r Reader) EventsOf(
	ctx context.Context, by Owner, owners []uuid.UUID, period Period, types []string, request page.Request,
) (map[uuid.UUID][]Event, error) {
	onPage := request.Of("occurred_at", "id")
	wanted := func(q query) query {
		if len(types) > 0 {
			q = q.Where("event_type IN (?)", bun.List(types))
		}
		return q.Apply(period.contains("occurred_at"), onPage)
	}
	ofOwner := func(q query) query {
		observed := q.NewSelect().Model((*Event)(nil)).Apply(wanted)
		if by == ByPerson {
			observed = observed.Where(isNotUnansweredForm)
		}
		reported := q.NewSelect().
			TableExpr("(? UNION ALL ? UNION ALL ?) r", by.stageChanges(), by.orders(), by.enrolments()).
			Apply(wanted)
		return q.TableExpr("((?) UNION ALL (?)) r", by.browsing(observed), reported)
	}

	events, err := listPerOwner[Event](ctx, r, "events", owners, ofOwner, onPage)
	if err != nil {
		return nil, err
	}
	if err := r.addLanes(ctx, events); err != nil {
		return nil, err
	}
	return events, nil
}

const isNotUnansweredForm = `NOT EXISTS (SELECT FROM submissions s WHERE s.id = event.id AND NOT s.processed)`

// selectOrders returns, as rows of [Event], what checkouts have said of the owner's submissions.
const selectOrders = `
	SELECT o.id, NULL AS session_id, o.event_type, o.occurred_at, '' AS url, '' AS referrer, '' AS source_ref,
		o.sale || jsonb_build_object('system', o.system) AS metadata,
		0 AS redactions
	FROM submissions s
	JOIN orders o ON o.submission_id = s.id
	WHERE s.? = owner.id`

func (by Owner) orders() schema.QueryWithArgs { return bun.SafeQuery(selectOrders, bun.Ident(by)) }

const maxLatestEvents = 20

// latestSessions returns the last sessions of the property owner.id. The second condition is that of the index
// ix_sessions__property.
const latestSessions = `
	SELECT id, lead_id, started_at FROM sessions
	WHERE property_id = owner.id AND property_id <> '00000000-0000-0000-0000-000000000000'
	ORDER BY started_at DESC
	LIMIT ?max_sessions`

const selectLatestEvents = `
	SELECT e.*
	FROM (` + latestSessions + `) s, LATERAL (
		SELECT id, event_type, occurred_at, url, source_ref FROM events
		WHERE lead_id = s.lead_id AND session_id = s.id AND occurred_at >= s.started_at
		ORDER BY occurred_at DESC
		LIMIT ?max_events
	) e
	ORDER BY occurred_at DESC, id DESC
	LIMIT ?max_events`

// LatestEvents returns each property's last few events, robots' too, for the install check.
func (r Reader) LatestEvents(ctx context.Context, properties []uuid.UUID) (map[uuid.UUID][]Event, error) {
	args := postgres.Args{"max_sessions": maxLatestEvents, "max_events": maxLatestEvents}
	events, err := postgres.PerOwner[Event](ctx, r.DB, r.Tenant, properties, selectLatestEvents, args)
	if err != nil {
		return nil, fmt.Errorf("list the latest events: %w", err)
	}
	return events, nil
}
