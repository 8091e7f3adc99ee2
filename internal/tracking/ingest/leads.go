package ingest

import (
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"cortex/internal/facts"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/postgres"
)

// lead is a browser, for the length of one transaction.
type lead struct {
	ID          uuid.UUID
	BirthSource facts.Channel
	PropertyID  uuid.UUID
	PersonID    uuid.UUID // zero unless it is beyond doubt
	Consent     facts.Consent
	ConsentAt   time.Time
	// Withdrawn is what its person has refused through an operator.
	Withdrawn []facts.ConsentPart

	// These say what this transaction has seen, and are merged with the row.
	Human         bool
	HasSubmission bool
	FirstSeenAt   time.Time
	LastSeenAt    time.Time

	stored   bool       // before this transaction
	wasRobot bool       // until this transaction
	sessions []*session // those that an event may still join
}

// browsers are the leads that some visits name, by a cookie or by a visitor key.
type browsers struct {
	byID  map[uuid.UUID]*lead
	byKey map[string]*lead
}

// queueBrowsers locks the visits' leads that exist, and loads them with their latest sessions.
func queueBrowsers(batch *pgx.Batch, visits []*Visit) browsers {
	var (
		cookies []pgID
		keys    [][]byte
	)
	for _, visit := range visits {
		if visit.CookieLead != uuid.Nil && len(visit.Events) > 0 {
			cookies = append(cookies, visit.CookieLead)
		}
		if first := visit.firstLeadID(); first != uuid.Nil {
			cookies = append(cookies, first)
		}
		if visit.KeyHash != nil && len(visit.Events) > 0 {
			keys = append(keys, visit.KeyHash)
		}
	}

	var (
		b   = browsers{byID: map[uuid.UUID]*lead{}, byKey: map[string]*lead{}}
		key []byte
		row lead
	)
	batch.Queue(`
		SELECT key, locked.* FROM (`+namedLeads+` ORDER BY id) named, LATERAL (
			SELECT id, birth_source, consent, consent_at, person_id, withdrawn, is_robot FROM leads WHERE id = named.id AND NOT is_closed FOR NO KEY UPDATE
		) locked`, cookies, keys,
	).Query(eachRow([]any{&key, (*pgID)(&row.ID), &row.BirthSource, &row.Consent, &row.ConsentAt, &row.PersonID, &row.Withdrawn, &row.wasRobot}, func() {
		if row.stored = true; b.byID[row.ID] == nil {
			b.byID[row.ID] = new(row)
		}
		if key != nil {
			b.byKey[string(key)] = b.byID[row.ID]
		}
		row = lead{}
	}))
	// A statement of its own, so that it sees what was committed during the wait for the locks.
	queueSessions(batch, cookies, keys, b.byID)
	return b
}

// namedLeads selects the leads of the cookies ($1) and of the visitor keys ($2).
//
// Rows are looked up one key at a time. Given a list, the planner scans a table that
// looks small, and the prepared statement would go on doing so while the table grows.
const namedLeads = `
	SELECT unnest($1::uuid[]) AS id, NULL::bytea AS key
	UNION ALL SELECT (SELECT lead_id FROM lead_keys WHERE matching_key_hash = key LIMIT 1), key FROM unnest($2::bytea[]) AS key`

// queueDoubts takes its person from each lead that has a form which identity has yet to answer.
func (b browsers) queueDoubts(batch *pgx.Batch) {
	var identified []pgID
	for id, lead := range b.byID {
		if lead.PersonID != uuid.Nil {
			identified = append(identified, id)
		}
	}
	if len(identified) == 0 {
		return
	}
	var id pgID
	batch.Queue(`SELECT l.id FROM unnest($1::uuid[]) AS l (id), LATERAL (SELECT FROM submissions WHERE lead_id = l.id AND NOT processed LIMIT 1) unanswered`, identified).
		Query(eachRow([]any{&id}, func() { b.byID[id].PersonID = uuid.Nil }))
}

// recognise gives each arrival its lead: the cookie's, else the visitor key's, else that of the
// submission that it completes, else a new one. A new key that comes with a cookie is added to the
// cookie's lead. It returns the new keys.
func (b browsers) recognise(arrivals []*arrival) (added []visitorKey) {
	give := func(a *arrival, owner *lead) {
		if a.lead = owner; a.KeyHash != nil && b.byKey[string(a.KeyHash)] == nil {
			b.byKey[string(a.KeyHash)], added = owner, append(added, visitorKey{a.KeyHash, owner.ID})
		}
	}
	for _, a := range arrivals {
		if owner := b.byID[a.CookieLead]; owner != nil {
			give(a, owner)
		}
	}
	for _, a := range arrivals {
		a.firstLead = b.byID[a.firstLeadID()]
		if a.lead == nil {
			a.lead = b.byKey[string(a.KeyHash)]
		}
		if a.lead == nil && a.KeyHash == nil {
			a.lead = a.firstLead
		}
		if a.lead == nil {
			give(a, &lead{ID: ids.New()})
		}
	}
	return added
}

type visitorKey struct {
	hash []byte
	lead uuid.UUID
}

// queueKeys fails if another writer has meanwhile given one of the keys a lead: see [lostKey].
func queueKeys(batch *pgx.Batch, keys []visitorKey) {
	batch.Queue(`
		INSERT INTO lead_keys (tenant_id, matching_key_hash, lead_id)
		SELECT (SELECT current_tenant()), unnest($1::bytea[]), unnest($2::uuid[]) ORDER BY 2`,
		column(keys, func(k visitorKey) []byte { return k.hash }),
		column(keys, func(k visitorKey) pgID { return k.lead }),
	)
}

// lostKey reports whether two writers met a browser at once, and this one came second. Trying again finds the other's lead.
func lostKey(err error) bool { return postgres.Violates(err, "pk_lead_keys") }
