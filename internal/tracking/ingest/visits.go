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

const markContinuedVisits = `
	UPDATE sessions
	SET has_forms = true, is_uncounted = true
	WHERE id = ANY ($1::uuid[])`

// queueContinuedVisits has the totals count a visit again when a session that continues it has news of a form. Nothing
// else in such a session changes the count. It must follow [queueSessions], which may insert the visit's first session.
func queueContinuedVisits(batch *pgx.Batch, sessions []*session) {
	var visits []pgID
	for _, s := range sessions {
		if s.HasForms && s.mayBeVisit() && s.continuesVisit() {
			visits = append(visits, s.VisitID)
		}
	}
	if len(visits) > 0 {
		batch.Queue(markContinuedVisits, visits)
	}
}
