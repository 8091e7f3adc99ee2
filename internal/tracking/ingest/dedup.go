package ingest

import (
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
)

// claims says which events are new.
type claims struct {
	won         map[uuid.UUID]*Event
	submissions map[uuid.UUID]Receipt // by client event id
}

// queueClaims claims each client event id. A claim that another transaction holds
// waits for it, so a retry is a repeat only if the first try really committed.
//
// A form outranks a plain event with its id: nothing may cost a submission.
func queueClaims(batch *pgx.Batch, visits []*Visit) claims {
	var all []*Event
	for _, visit := range visits {
		for i := range visit.Events {
			if event := &visit.Events[i]; event.Form == nil || !event.Form.IsEmpty() {
				all = append(all, event)
			}
		}
	}
	c := claims{won: make(map[uuid.UUID]*Event, len(all)), submissions: map[uuid.UUID]Receipt{}}
	for _, event := range all {
		if rival := c.won[event.ClientID]; rival == nil || (rival.Form == nil && event.Form != nil) {
			c.won[event.ClientID] = event
		}
	}
	var forms, plain []*Event
	for _, event := range c.won {
		if event.Form != nil {
			forms = append(forms, event)
		} else {
			plain = append(plain, event)
		}
	}

	var (
		id       pgID
		first    Receipt
		clientID = func(e *Event) pgID { return e.ClientID }
	)
	// The forms go first, so that unnest pads the shorter arrays with nulls. It returns the ids that were taken, which are few.
	batch.Queue(`
		WITH won AS (
			INSERT INTO event_dedup AS d (tenant_id, client_event_id, submission_id, digest)
			SELECT (SELECT current_tenant()), unnest($1::uuid[]), unnest($2::uuid[]), unnest($3::bytea[]) ORDER BY 2
			ON CONFLICT (tenant_id, client_event_id) DO UPDATE SET submission_id = excluded.submission_id, digest = excluded.digest
				WHERE d.submission_id IS NULL AND excluded.submission_id IS NOT NULL
			RETURNING client_event_id
		) SELECT unnest($1::uuid[]) EXCEPT SELECT client_event_id FROM won`,
		column(slices.Concat(forms, plain), clientID),
		column(forms, func(e *Event) pgID { return e.SubmissionID() }),
		column(forms, func(e *Event) []byte { return e.Form.Digest }),
	).Query(eachRow([]any{&id}, func() { delete(c.won, id) }))

	if len(forms) > 0 {
		batch.Queue(`
			SELECT client_event_id, submission_id, digest, EXISTS (SELECT FROM tombstones WHERE id = submission_id)
			FROM event_dedup WHERE client_event_id = ANY ($1)`, column(forms, clientID)).
			Query(eachRow([]any{&id, (*pgID)(&first.SubmissionID), &first.Digest, &first.Erased}, func() { c.submissions[id] = first }))
	}
	return c
}

// take returns the visit's new events, oldest first, and a receipt for its form, new or not.
func (c claims) take(visit *Visit) (fresh []*Event, receipt *Receipt) {
	fresh, receipt = make([]*Event, 0, len(visit.Events)), &Receipt{}
	for i := range visit.Events {
		event := &visit.Events[i]
		if c.won[event.ClientID] == event {
			fresh = append(fresh, event)
		}
		if event.Form != nil {
			*receipt = c.submissions[event.ClientID]
		}
	}
	slices.SortStableFunc(fresh, func(a, b *Event) int { return a.OccurredAt.Compare(b.OccurredAt) })
	return fresh, receipt
}
