package ingest

import (
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype/zeronull"

	"cortex/internal/platform/ids"
)

// claims says which events are new. An event is new if this transaction is the first to store its client id.
type claims struct {
	// won holds the new events, by client id.
	won map[uuid.UUID]*Event
	// submissions holds, by client id, the submission of each form, new or not.
	submissions map[uuid.UUID]Receipt
}

// insertClaims is claim_event_ids for a batch with forms. It stores client ids ($1), and returns those that were
// already taken.
//
// The forms' ids come first, so that unnest pads their submission ids ($2) and digests ($3) with nulls for the plain
// events. A form takes over an id that only a plain event has used: nothing may cost a submission.
const insertClaims = `
	WITH won AS (
		INSERT INTO event_dedup AS d (tenant_id, client_event_id, submission_id, digest)
		SELECT (SELECT current_tenant()),
			unnest($1::uuid[])  AS client_event_id,
			unnest($2::uuid[])  AS submission_id,
			unnest($3::bytea[]) AS digest
		ORDER BY client_event_id
		ON CONFLICT (tenant_id, client_event_id) DO UPDATE
		SET submission_id = excluded.submission_id, digest = excluded.digest
		WHERE d.submission_id IS NULL AND excluded.submission_id IS NOT NULL
		RETURNING client_event_id
	)
	SELECT unnest($1::uuid[])
	EXCEPT SELECT client_event_id FROM won`

// queueClaims claims each client id. A claim that another transaction holds
// waits for it, so a retry is a repeat only if the first try really committed.
func queueClaims(batch *pgx.Batch, tenant uuid.UUID, payloads []*Payload) claims {
	c := claims{won: oneEventPerClientID(payloads), submissions: map[uuid.UUID]Receipt{}}
	var forms []*Event
	plain := make([]*Event, 0, len(c.won))
	for _, event := range c.won {
		if event.Form != nil {
			forms = append(forms, event)
		} else {
			plain = append(plain, event)
		}
	}

	var taken pgID
	dropTaken := eachRow([]any{&taken}, func() { delete(c.won, taken) })
	if len(forms) == 0 {
		slices.SortFunc(plain, func(a, b *Event) int { return ids.Compare(a.ClientID, b.ClientID) })
		batch.Queue(`SELECT claim_event_ids($1, $2)`, pgID(tenant), column(plain, clientID)).Query(dropTaken)
		return c
	}

	queueFreeStaleClaims(batch, forms)
	queueFormerClaims(batch, forms)
	batch.Queue(insertClaims,
		column(slices.Concat(forms, plain), clientID),
		column(forms, func(e *Event) pgID { return e.SubmissionID() }),
		column(forms, func(e *Event) []byte { return e.Form.Digest }),
	).Query(dropTaken)
	c.queueSubmissions(batch, forms)
	return c
}

func clientID(e *Event) pgID { return e.ClientID }

// oneEventPerClientID drops the repeats within a batch. The first event with an id wins, except that a form outranks
// a plain event. An empty form claims nothing.
func oneEventPerClientID(payloads []*Payload) map[uuid.UUID]*Event {
	count := 0
	for _, payload := range payloads {
		count += len(payload.Events)
	}
	chosen := make(map[uuid.UUID]*Event, count)
	for _, payload := range payloads {
		for i := range payload.Events {
			event := &payload.Events[i]
			isForm := event.Form != nil
			if isForm && event.Form.IsEmpty() {
				continue
			}
			earlier := chosen[event.ClientID]
			if earlier == nil || (isForm && earlier.Form == nil) {
				chosen[event.ClientID] = event
			}
		}
	}
	return chosen
}

// selectClaimedSubmissions returns the submission that holds each of some client ids ($1).
const selectClaimedSubmissions = `
	SELECT client_event_id, submission_id, digest,
		EXISTS (SELECT FROM tombstones WHERE id = submission_id) AS is_erased,
		(SELECT lead_id FROM submissions WHERE id = submission_id) AS lead_id
	FROM unnest($1::uuid[]) AS wanted,
		LATERAL (SELECT * FROM event_dedup WHERE client_event_id = wanted LIMIT 1) claim`

func (c claims) queueSubmissions(batch *pgx.Batch, forms []*Event) {
	var (
		id  pgID
		row Receipt
	)
	scans := []any{&id, (*pgID)(&row.SubmissionID), &row.Digest, &row.Erased, (*zeronull.UUID)(&row.SubmissionLead)}
	query := batch.Queue(selectClaimedSubmissions, column(forms, clientID))
	query.Query(eachRow(scans, func() { c.submissions[id] = row }))
}

// retryWindow is the longest pause after which the same body, with no id and no time, is still taken for a retry.
const retryWindow = 36 * time.Hour

// freeStaleClaims takes the submission off those client ids ($1) that have not been seen for an interval ($2).
// Each repeat starts the interval anew, so a series of retries is one submission however long it goes on.
const freeStaleClaims = `
	UPDATE event_dedup
	SET submission_id = CASE WHEN created_at > now() - $2::interval THEN submission_id END,
		created_at = now()
	WHERE client_event_id = ANY (ARRAY(
		SELECT client_event_id FROM event_dedup
		WHERE client_event_id = ANY ($1)
		ORDER BY client_event_id
		FOR UPDATE
	))`

// queueFreeStaleClaims lets a body that was last seen too long ago to be a retry become a new submission.
func queueFreeStaleClaims(batch *pgx.Batch, forms []*Event) {
	forms = slices.DeleteFunc(slices.Clone(forms), func(e *Event) bool { return !e.ByContent })
	if len(forms) > 0 {
		batch.Queue(freeStaleClaims, column(forms, clientID), retryWindow)
	}
}

// copyFormerClaims gives each client id ($1) the submission of its former id ($2), if that has one.
const copyFormerClaims = `
	INSERT INTO event_dedup (tenant_id, client_event_id, submission_id)
	SELECT former.tenant_id, form.id, former.submission_id
	FROM unnest($1::uuid[], $2::uuid[]) AS form (id, former_id),
		LATERAL (SELECT * FROM event_dedup WHERE client_event_id = form.former_id LIMIT 1) former
	ORDER BY form.id
	ON CONFLICT DO NOTHING`

// queueFormerClaims makes a repeat of each form that an earlier release stored under another id.
func queueFormerClaims(batch *pgx.Batch, forms []*Event) {
	forms = slices.DeleteFunc(slices.Clone(forms), func(e *Event) bool { return e.FormerClientID == uuid.Nil })
	if len(forms) > 0 {
		formerID := func(e *Event) pgID { return e.FormerClientID }
		batch.Queue(copyFormerClaims, column(forms, clientID), column(forms, formerID))
	}
}

// isNew reports whether this very event won its client id.
func (c claims) isNew(event *Event) bool { return c.won[event.ClientID] == event }

// newEventsOf returns the payload's new events, oldest first, and a receipt for its form, new or not.
func (c claims) newEventsOf(payload *Payload) ([]*Event, *Receipt) {
	events := make([]*Event, 0, len(payload.Events))
	receipt := &Receipt{}
	for i := range payload.Events {
		event := &payload.Events[i]
		if c.isNew(event) {
			events = append(events, event)
		}
		if event.Form != nil {
			*receipt = c.submissions[event.ClientID]
		}
	}
	slices.SortStableFunc(events, func(a, b *Event) int { return a.OccurredAt.Compare(b.OccurredAt) })
	return events, receipt
}
