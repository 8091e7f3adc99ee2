package ingest

import (
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"cortex/internal/facts"
	"cortex/internal/platform/ids"
	"cortex/internal/tracking/pairing"
)

// maxCandidates bounds the reports that a form is compared with, for each of its contacts.
const maxCandidates = 20

// report is a submission that only one route has reported so far.
type report struct {
	submission uuid.UUID
	channel    facts.Channel
	traits     pairing.Traits
}

// pairs finds the forms that the other route has already reported under another id.
type pairs struct {
	// waiting are by contact. They include this transaction's own.
	waiting map[int64][]report
	// forms are this transaction's that have a contact.
	forms []*Visit

	added []*Visit
	// paired has the client id of the second report of each submission that found one.
	paired map[uuid.UUID]uuid.UUID
}

// queuePairs locks the forms' contacts, and loads the other route's reports that have one of them.
// Two reports that arrive at once share a lock, so the second sees the first on any replica.
func queuePairs(batch *pgx.Batch, visits []*Visit) *pairs {
	p := &pairs{waiting: map[int64][]report{}, paired: map[uuid.UUID]uuid.UUID{}}
	var (
		contacts []int64
		channels []string
	)
	for _, visit := range visits {
		if len(visit.Events) != 1 || visit.Events[0].Form == nil || len(fingerprintOf(visit).Contacts) == 0 {
			continue
		}
		p.forms = append(p.forms, visit)
		for _, contact := range fingerprintOf(visit).Contacts {
			contacts, channels = append(contacts, contact), append(channels, string(otherRoute(visit.Channel)))
		}
	}
	if len(p.forms) == 0 {
		return p
	}

	locks := slices.Compact(slices.Sorted(slices.Values(contacts)))
	batch.Queue(`SELECT pg_advisory_xact_lock(unnest($1::bigint[]))`, locks)
	var (
		contact int64
		found   report
	)
	batch.Queue(`
		SELECT wanted.contact, wanted.channel, found.submission_id, found.traits
		FROM (SELECT DISTINCT * FROM unnest($1::bigint[], $2::text[]) AS wanted (contact, channel)) wanted, LATERAL (
			SELECT submission_id, traits FROM unpaired_reports
			WHERE contact = wanted.contact AND channel = wanted.channel AND created_at > now() - $3::interval
			ORDER BY submission_id DESC LIMIT $4
		) found`, contacts, channels, pairing.Window, maxCandidates,
	).Query(eachRow([]any{&contact, &found.channel, (*pgID)(&found.submission), &found.traits}, func() {
		p.waiting[contact] = append(p.waiting[contact], found)
		found = report{}
	}))
	return p
}

func fingerprintOf(visit *Visit) pairing.Fingerprint { return visit.Events[0].Form.Fingerprint }

func otherRoute(channel facts.Channel) facts.Channel {
	if channel == facts.Web {
		return facts.Webhook
	}
	return facts.Web
}

// match makes each new form that has a first report a repeat of it, with no digest. Its sender then
// finds that it has something to add, and completes the submission. The others wait for a second report.
func (p *pairs) match(claimed claims) {
	for _, visit := range p.forms {
		event := &visit.Events[0]
		if claimed.won[event.ClientID] != event {
			continue
		}
		if first := p.bestFor(visit); first != uuid.Nil {
			p.paired[first] = event.ClientID
			delete(claimed.won, event.ClientID)
			claimed.submissions[event.ClientID] = Receipt{SubmissionID: first, isPaired: true}
			continue
		}
		p.added = append(p.added, visit)
		own := report{event.ID, visit.Channel, event.Form.Fingerprint.Traits}
		for _, contact := range event.Form.Fingerprint.Contacts {
			p.waiting[contact] = append(p.waiting[contact], own)
		}
	}
}

// bestFor returns the submission that agrees most with a form, the oldest of equals, or zero.
func (p *pairs) bestFor(visit *Visit) (best uuid.UUID) {
	own, most := fingerprintOf(visit), 0
	for _, contact := range own.Contacts {
		for _, other := range p.waiting[contact] {
			if _, isTaken := p.paired[other.submission]; isTaken || other.channel == visit.Channel {
				continue
			}
			agreement := own.Traits.Agreement(other.traits)
			if agreement > most || agreement == most && ids.Compare(other.submission, best) < 0 {
				best, most = other.submission, agreement
			}
		}
	}
	return best
}

// queue writes what was matched. It must follow the submissions' own statements.
func (p *pairs) queue(batch *pgx.Batch, receipts map[*Visit]*Receipt) {
	type row struct {
		*Visit

		contact int64
	}
	var rows []row
	for _, visit := range p.added {
		for _, contact := range fingerprintOf(visit).Contacts {
			rows = append(rows, row{visit, contact})
		}
	}
	if len(rows) > 0 {
		batch.Queue(`
			INSERT INTO unpaired_reports (tenant_id, contact, channel, submission_id, traits)
			SELECT (SELECT current_tenant()), unnest($1::bigint[]), unnest($2::text[]), unnest($3::uuid[]), unnest($4::jsonb[])`,
			column(rows, func(r row) int64 { return r.contact }),
			column(rows, func(r row) string { return string(r.Channel) }),
			column(rows, func(r row) pgID { return r.Events[0].ID }),
			column(rows, func(r row) pairing.Traits { return fingerprintOf(r.Visit).Traits }),
		)
	}

	for submission, clientID := range p.paired {
		batch.Queue(`DELETE FROM unpaired_reports WHERE submission_id = $1`, pgID(submission))
		batch.Queue(`UPDATE event_dedup SET submission_id = $1, digest = NULL WHERE client_event_id = $2`,
			pgID(submission), pgID(clientID))
		var lead pgID
		batch.Queue(`SELECT lead_id FROM submissions WHERE id = $1`, pgID(submission)).
			Query(eachRow([]any{&lead}, func() {
				for _, visit := range p.forms {
					if receipt := receipts[visit]; receipt.SubmissionID == submission {
						receipt.SubmissionLead = lead
					}
				}
			}))
	}
}
