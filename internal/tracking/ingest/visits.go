package ingest

import (
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
)

// Answering a cookie banner ends a session, since each is kept for as long as its consent allows. It does not end the
// visit: the next session names the first in visit_id, and the totals count the first with the events of both.

// continuesVisit is true of a session that the totals count as a part of another.
func (s *session) continuesVisit() bool { return s.VisitID != s.ID }

// isCounted is true of a session that the totals may count as a visit of its own.
func (s *session) isCounted() bool { return s.mayBeVisit() && !s.continuesVisit() }

// continuedVisit is the session's visit_id.
func (s *session) continuedVisit() pgtype.UUID {
	return pgtype.UUID{Bytes: s.VisitID, Valid: s.continuesVisit()}
}

const updateContinuedVisits = `
	UPDATE sessions s
	SET has_forms     = s.has_forms OR part.has_forms,
		referrer_host = coalesce(nullif(s.referrer_host, ''), part.referrer_host),
		is_uncounted  = true
	FROM (
		SELECT visit_id, bool_or(has_forms) AS has_forms, max(referrer_host) AS referrer_host
		FROM unnest($1::uuid[], $2::boolean[], $3::text[]) AS part (visit_id, has_forms, referrer_host)
		GROUP BY visit_id
	) part
	WHERE s.id = ANY ($1::uuid[]) AND s.id = part.visit_id`

// queueContinuedVisits has the totals count a visit again when a session that continues it has news of a form, or of
// where the visitor came from. It must follow [queueSessions], which may insert the visit's first session.
func queueContinuedVisits(batch *pgx.Batch, sessions []*session) {
	var parts []*session
	for _, s := range sessions {
		hasNews := s.HasForms || s.HasNewReferrer
		if hasNews && s.mayBeVisit() && s.continuesVisit() {
			parts = append(parts, s)
		}
	}
	if len(parts) == 0 {
		return
	}
	batch.Queue(updateContinuedVisits,
		column(parts, func(s *session) pgID { return s.VisitID }),
		column(parts, func(s *session) bool { return s.HasForms }),
		column(parts, func(s *session) string { return s.Referrer }),
	)
}
