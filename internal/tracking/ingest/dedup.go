package ingest

import (
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype/zeronull"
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

	queueRecurrences(batch, forms)
	queueFormerIDs(batch, forms)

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
			SELECT client_event_id, submission_id, digest, EXISTS (SELECT FROM tombstones WHERE id = submission_id),
				(SELECT lead_id FROM submissions WHERE id = submission_id)
			FROM event_dedup WHERE client_event_id = ANY ($1)`, column(forms, clientID)).
			Query(eachRow([]any{&id, (*pgID)(&first.SubmissionID), &first.Digest, &first.Erased, (*zeronull.UUID)(&first.SubmissionLead)},
				func() { c.submissions[id] = first }))
	}
	return c
}

// retryPause is the longest pause after which the same body, with no id and no time, is still taken for a retry.
const retryPause = 36 * time.Hour

// queueRecurrences frees the ids of bodies that were last seen too long ago to be retries. Each repeat
// starts the pause anew, so a series of retries is one submission however long it goes on.
func queueRecurrences(batch *pgx.Batch, forms []*Event) {
	forms = slices.DeleteFunc(slices.Clone(forms), func(e *Event) bool { return !e.ByContent })
	if len(forms) == 0 {
		return
	}
	batch.Queue(`
		UPDATE event_dedup
		SET submission_id = CASE WHEN created_at > now() - $2::interval THEN submission_id END, created_at = now()
		WHERE client_event_id = ANY (ARRAY(
			SELECT client_event_id FROM event_dedup WHERE client_event_id = ANY ($1) ORDER BY client_event_id FOR UPDATE))`,
		column(forms, func(e *Event) pgID { return e.ClientID }), retryPause)
}

// queueFormerIDs makes a repeat of each form that an earlier release stored under another id.
func queueFormerIDs(batch *pgx.Batch, forms []*Event) {
	forms = slices.DeleteFunc(slices.Clone(forms), func(e *Event) bool { return e.FormerClientID == uuid.Nil })
	if len(forms) == 0 {
		return
	}
	batch.Queue(`
		INSERT INTO event_dedup (tenant_id, client_event_id, submission_id)
		SELECT former.tenant_id, form.id, former.submission_id
		FROM unnest($1::uuid[], $2::uuid[]) AS form (id, former_id), LATERAL (
			SELECT * FROM event_dedup WHERE client_event_id = form.former_id LIMIT 1
		) former
		ORDER BY form.id
		ON CONFLICT DO NOTHING`,
		column(forms, func(e *Event) pgID { return e.ClientID }),
		column(forms, func(e *Event) pgID { return e.FormerClientID }))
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
