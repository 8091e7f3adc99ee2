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

// unpairedReport is a submission that only one channel, the page or the webhook, has reported so far.
type unpairedReport struct {
	submission uuid.UUID
	channel    facts.Channel
	traits     pairing.Traits
}

// pairFinder finds the forms that the other channel has already reported under another id. Package pairing says
// whether two reports agree. A contact here is the hash of an e-mail or a phone, from a form's fingerprint.
type pairFinder struct {
	// forms are this transaction's payloads whose form has a contact.
	forms []*Payload
	// candidates are by contact. They include this transaction's own first reports.
	candidates map[int64][]unpairedReport

	// unpaired are the forms that found no first report, and will wait for a second.
	unpaired []*Payload
	// paired maps each submission that found a second report to that report's client id.
	paired map[uuid.UUID]uuid.UUID
}

// selectUnpairedReports returns, for each contact ($1) and channel ($2), the latest reports within an interval ($3),
// up to a limit ($4).
const selectUnpairedReports = `
	SELECT wanted.contact, wanted.channel, found.submission_id, found.traits
	FROM (SELECT DISTINCT * FROM unnest($1::bigint[], $2::text[]) AS wanted (contact, channel)) wanted, LATERAL (
		SELECT submission_id, traits
		FROM unpaired_reports
		WHERE contact = wanted.contact AND channel = wanted.channel AND created_at > now() - $3::interval
		ORDER BY submission_id DESC
		LIMIT $4
	) found`

// queueUnpairedReports locks the forms' contacts, and loads the other channel's reports that have one of them.
// Two reports that arrive at once share a lock, so the second sees the first on any replica.
func queueUnpairedReports(batch *pgx.Batch, payloads []*Payload) *pairFinder {
	p := &pairFinder{candidates: map[int64][]unpairedReport{}, paired: map[uuid.UUID]uuid.UUID{}}
	var (
		contacts []int64
		channels []string
	)
	for _, payload := range payloads {
		form := payload.form()
		if form == nil || len(form.Fingerprint.Contacts) == 0 {
			continue
		}
		p.forms = append(p.forms, payload)
		for _, contact := range form.Fingerprint.Contacts {
			contacts = append(contacts, contact)
			channels = append(channels, string(otherChannel(payload.Channel)))
		}
	}
	if len(p.forms) == 0 {
		return p
	}

	locks := slices.Compact(slices.Sorted(slices.Values(contacts)))
	batch.Queue(`SELECT pg_advisory_xact_lock(unnest($1::bigint[]))`, locks)

	var (
		contact int64
		row     unpairedReport
	)
	query := batch.Queue(selectUnpairedReports, contacts, channels, pairing.Window, maxCandidates)
	query.Query(eachRow([]any{&contact, &row.channel, (*pgID)(&row.submission), &row.traits}, func() {
		p.candidates[contact] = append(p.candidates[contact], row)
		row = unpairedReport{}
	}))
	return p
}

func otherChannel(channel facts.Channel) facts.Channel {
	if channel == facts.Web {
		return facts.Webhook
	}
	return facts.Web
}

// match turns each new form that has a first report into a repeat of it, with no digest. The edge then finds that the
// form has something to add, and completes the submission. The other new forms wait for a second report.
func (p *pairFinder) match(claims claims) {
	for _, payload := range p.forms {
		event := &payload.Events[0]
		if !claims.isNew(event) {
			continue
		}
		if first := p.bestMatch(payload); first != uuid.Nil {
			p.paired[first] = event.ClientID
			delete(claims.won, event.ClientID)
			claims.submissions[event.ClientID] = Receipt{SubmissionID: first, isPaired: true}
			continue
		}

		p.unpaired = append(p.unpaired, payload)
		fingerprint := event.Form.Fingerprint
		own := unpairedReport{submission: event.ID, channel: payload.Channel, traits: fingerprint.Traits}
		for _, contact := range fingerprint.Contacts {
			p.candidates[contact] = append(p.candidates[contact], own)
		}
	}
}

// bestMatch returns the submission that agrees most with a form, the oldest of equals, or zero.
func (p *pairFinder) bestMatch(payload *Payload) uuid.UUID {
	var (
		best          uuid.UUID
		bestAgreement int
	)
	fingerprint := payload.form().Fingerprint
	for _, contact := range fingerprint.Contacts {
		for _, candidate := range p.candidates[contact] {
			_, isTaken := p.paired[candidate.submission]
			if isTaken || candidate.channel == payload.Channel {
				continue
			}
			agreement := fingerprint.Traits.Agreement(candidate.traits)
			isOlder := ids.Compare(candidate.submission, best) < 0
			if agreement > bestAgreement || (agreement == bestAgreement && isOlder) {
				best = candidate.submission
				bestAgreement = agreement
			}
		}
	}
	return best
}

// queue writes what was matched. It must follow the submissions' own statements.
func (p *pairFinder) queue(batch *pgx.Batch, receipts map[*Payload]*Receipt) {
	if len(p.unpaired) > 0 {
		p.queueUnpaired(batch)
	}
	for submission, clientID := range p.paired {
		batch.Queue(`DELETE FROM unpaired_reports WHERE submission_id = $1`, pgID(submission))
		batch.Queue(`UPDATE event_dedup SET submission_id = $1, digest = NULL WHERE client_event_id = $2`,
			pgID(submission), pgID(clientID))
		p.queueSubmissionLead(batch, submission, receipts)
	}
}

const insertUnpairedReports = `
	INSERT INTO unpaired_reports (tenant_id, contact, channel, submission_id, traits)
	SELECT (SELECT current_tenant()),
		unnest($1::bigint[]) AS contact,
		unnest($2::text[])   AS channel,
		unnest($3::uuid[])   AS submission_id,
		unnest($4::jsonb[])  AS traits`

// queueUnpaired stores each unpaired form once for each of its contacts.
func (p *pairFinder) queueUnpaired(batch *pgx.Batch) {
	type row struct {
		payload *Payload
		contact int64
	}
	var rows []row
	for _, payload := range p.unpaired {
		for _, contact := range payload.form().Fingerprint.Contacts {
			rows = append(rows, row{payload: payload, contact: contact})
		}
	}
	batch.Queue(insertUnpairedReports,
		column(rows, func(r row) int64 { return r.contact }),
		column(rows, func(r row) string { return string(r.payload.Channel) }),
		column(rows, func(r row) pgID { return r.payload.Events[0].ID }),
		column(rows, func(r row) pairing.Traits { return r.payload.form().Fingerprint.Traits }),
	)
}

// queueSubmissionLead puts a paired submission's lead in the receipts that name that submission.
func (p *pairFinder) queueSubmissionLead(batch *pgx.Batch, submission uuid.UUID, receipts map[*Payload]*Receipt) {
	var lead pgID
	query := batch.Queue(`SELECT lead_id FROM submissions WHERE id = $1`, pgID(submission))
	query.Query(eachRow([]any{&lead}, func() {
		for _, payload := range p.forms {
			if receipt := receipts[payload]; receipt.SubmissionID == submission {
				receipt.SubmissionLead = lead
			}
		}
	}))
}
