package ingest

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype/zeronull"

	"cortex/internal/facts"
	"cortex/internal/tracking/totals"
)

// queue adds one statement per table. Each takes its rows as arrays, one per
// column, because row-level security rules out COPY.
//
// On the busy tables, unnest stands in the select list, where it copies no array
// to a store of its own, and the tenant in a subquery, which is run only once.
func (r *rows) queue(batch *pgx.Batch) {
	if len(r.leads.items) == 0 {
		return
	}
	queueLeads(batch, r.leads.items)
	if len(r.keys) > 0 {
		queueKeys(batch, r.keys)
	}
	queueSessionChanges(batch, r.sessions.items)
	queueEvents(batch, r.events)
	if len(r.submissions) > 0 {
		queueSubmissions(batch, r.submissions)
	}
	for _, form := range r.completions {
		queueCompletion(batch, form)
	}
	for _, form := range r.moves {
		queueMove(batch, form)
	}
	if forms := slices.Concat(r.submissions, r.completions); len(forms) > 0 {
		batch.Queue(totals.Recount+`id = ANY ($1)`, column(forms, func(f placed) pgID { return f.SubmissionID() }))
	}
	for _, lead := range r.leads.items {
		if lead.wasRobot && lead.Human { // its earlier forms count from now on
			batch.Queue(totals.Recount+`lead_id = $1`, pgID(lead.ID))
		}
	}
	if len(r.pseudonyms.items) > 0 {
		queuePseudonyms(batch, r.pseudonyms.items)
	}
	if len(r.inbox) > 0 {
		queueInbox(batch, r.inbox)
	}
}

func queueLeads(batch *pgx.Batch, leads []*lead) {
	batch.Queue(`
		INSERT INTO leads AS l (tenant_id, id, birth_source, property_id, is_robot, has_submission,
			consent, consent_at, first_seen_at, last_seen_at)
		SELECT (SELECT current_tenant()), unnest($1::uuid[]), unnest($2::text[]), unnest($3::uuid[]), unnest($4::boolean[]), unnest($5::boolean[]),
			unnest($6::jsonb[]), unnest($7::timestamptz[]), unnest($8::timestamptz[]), unnest($9::timestamptz[])
		ON CONFLICT (tenant_id, id) DO UPDATE SET
			is_robot       = l.is_robot AND excluded.is_robot,
			has_submission = l.has_submission OR excluded.has_submission,
			consent        = excluded.consent,
			consent_at     = excluded.consent_at,
			withdrawn      = CASE WHEN excluded.has_submission THEN '{}' ELSE l.withdrawn END,
			first_seen_at  = least(l.first_seen_at, excluded.first_seen_at),
			last_seen_at   = greatest(l.last_seen_at, excluded.last_seen_at),
			updated_at     = now()`,
		column(leads, func(l *lead) pgID { return l.ID }),
		column(leads, func(l *lead) string { return string(l.BirthSource) }),
		column(leads, func(l *lead) pgID { return l.PropertyID }),
		column(leads, func(l *lead) bool { return !l.Human }),
		column(leads, func(l *lead) bool { return l.HasSubmission }),
		column(leads, func(l *lead) facts.Consent { return l.Consent }),
		column(leads, func(l *lead) time.Time { return l.ConsentAt }),
		column(leads, func(l *lead) time.Time { return l.FirstSeenAt }),
		column(leads, func(l *lead) time.Time { return l.LastSeenAt }),
	)
}

func queueSessionChanges(batch *pgx.Batch, sessions []*session) {
	batch.Queue(`
		INSERT INTO sessions (tenant_id, id, lead_id, property_id, ingest_key_id, started_at, last_seen_at,
			consent_state, consent_ads, consent_source,
			utm_source, utm_medium, utm_campaign, utm_term, utm_content, utm_id, acquisition_params, is_robot, has_forms)
		SELECT (SELECT current_tenant()), unnest($1::uuid[]), unnest($2::uuid[]), unnest($3::uuid[]), unnest($4::uuid[]), unnest($5::timestamptz[]), unnest($6::timestamptz[]),
			unnest($7::text[]), unnest($8::text[]), unnest($9::text[]),
			unnest($10::text[]), unnest($11::text[]), unnest($12::text[]), unnest($13::text[]), unnest($14::text[]), unnest($15::text[]), unnest($16::jsonb[]), unnest($17::boolean[]), unnest($18::boolean[])
		ON CONFLICT (tenant_id, id) DO UPDATE SET
			started_at = excluded.started_at, last_seen_at = excluded.last_seen_at,
			acquisition_params = excluded.acquisition_params, has_forms = sessions.has_forms OR excluded.has_forms, is_uncounted = true, updated_at = now()`,
		column(sessions, func(s *session) pgID { return s.ID }),
		column(sessions, func(s *session) pgID { return s.LeadID }),
		column(sessions, func(s *session) pgID { return s.PropertyID }),
		column(sessions, func(s *session) pgID { return s.KeyID }),
		column(sessions, func(s *session) time.Time { return s.StartedAt }),
		column(sessions, func(s *session) time.Time { return s.LastSeenAt }),
		column(sessions, func(s *session) string { return string(s.Consent.Analytics) }),
		column(sessions, func(s *session) string { return string(s.Consent.Ads) }),
		column(sessions, func(s *session) string { return s.Consent.Source }),
		column(sessions, func(s *session) string { return s.Campaign.Source }),
		column(sessions, func(s *session) string { return s.Campaign.Medium }),
		column(sessions, func(s *session) string { return s.Campaign.Name }),
		column(sessions, func(s *session) string { return s.Campaign.Term }),
		column(sessions, func(s *session) string { return s.Campaign.Content }),
		column(sessions, func(s *session) string { return s.Campaign.ID }),
		column(sessions, func(s *session) map[string]string { return s.Params }),
		column(sessions, func(s *session) bool { return s.Robot }),
		column(sessions, func(s *session) bool { return s.HasForms }),
	)
}

func queueEvents(batch *pgx.Batch, events []placed) {
	batch.Queue(`
		INSERT INTO events (tenant_id, id, lead_id, session_id, consented, occurred_at,
			event_type, url, referrer, source_ref, metadata, redactions)
		SELECT (SELECT current_tenant()), unnest($1::uuid[]), unnest($2::uuid[]), unnest($3::uuid[]), unnest($4::boolean[]), unnest($5::timestamptz[]),
			unnest($6::text[]), unnest($7::text[]), unnest($8::text[]), unnest($9::text[]), unnest($10::jsonb[]), unnest($11::integer[])`,
		column(events, func(e placed) pgID { return e.ID }),
		column(events, func(e placed) pgID { return e.session.LeadID }),
		column(events, func(e placed) pgID { return e.session.ID }),
		column(events, func(e placed) bool { return e.session.Consent.Analytics == facts.Granted }),
		column(events, func(e placed) time.Time { return e.OccurredAt }),
		column(events, func(e placed) string { return e.Type }),
		column(events, func(e placed) string { return e.Page.URL }),
		column(events, func(e placed) string { return e.Referrer }),
		column(events, func(e placed) string { return e.SourceRef }),
		column(events, func(e placed) json.RawMessage { return e.Metadata }),
		column(events, func(e placed) int { return e.Redactions }),
	)
}

func queueSubmissions(batch *pgx.Batch, forms []placed) {
	batch.Queue(`
		INSERT INTO submissions (tenant_id, id, lead_id, session_id, property_id, submitted_at,
			url, source_ref, campaign, consent, business_fields, processed)
		SELECT current_tenant(), * FROM unnest($1::uuid[], $2::uuid[], $3::uuid[], $4::uuid[], $5::timestamptz[],
			$6::text[], $7::text[], $8::jsonb[], $9::jsonb[], $10::jsonb[], $11::boolean[])`,
		column(forms, func(f placed) pgID { return f.ID }),
		column(forms, func(f placed) pgID { return f.session.LeadID }),
		column(forms, func(f placed) pgID { return f.session.ID }),
		column(forms, func(f placed) pgID { return f.session.PropertyID }),
		column(forms, func(f placed) time.Time { return f.submittedAt() }),
		column(forms, func(f placed) string { return f.Page.URL }),
		column(forms, func(f placed) string { return f.SourceRef }),
		column(forms, func(f placed) facts.Campaign { return f.session.Campaign }),
		column(forms, placed.consent),
		column(forms, func(f placed) map[string]string { return f.Form.Business }),
		column(forms, func(f placed) bool { return f.Form.Sealed == nil }),
	)
}

// queueInbox dates each row by the clock, so that a second report is the later even if its transaction began first.
func queueInbox(batch *pgx.Batch, forms []placed) {
	batch.Queue(`
		INSERT INTO capture_inbox (tenant_id, id, submission_id, lead_id, submitted_at, consent, is_imported, payload_encrypted, created_at, traceparent)
		SELECT s.tenant_id, f.id, s.id, s.lead_id, s.submitted_at, s.consent, f.is_imported, f.sealed, coalesce(f.received_at, clock_timestamp()), f.trace
		FROM unnest($1::uuid[], $2::uuid[], $3::boolean[], $4::bytea[], $5::timestamptz[], $6::text[]) AS f (id, submission_id, is_imported, sealed, received_at, trace)
		LEFT JOIN submissions s ON s.id = f.submission_id`,
		column(forms, func(f placed) pgID { return f.ID }),
		column(forms, func(f placed) pgID { return f.SubmissionID() }),
		column(forms, func(f placed) bool { return f.channel == facts.Import }),
		column(forms, func(f placed) []byte { return f.Form.Sealed }),
		column(forms, func(f placed) zeronull.Timestamptz { return zeronull.Timestamptz(f.Form.ReceivedAt) }),
		column(forms, func(f placed) string { return string(f.Form.Trace) }),
	)
}
