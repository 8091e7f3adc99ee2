package people

import (
	"context"
	"slices"
	"time"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/identity/accesslog"
	"cortex/internal/platform/ids"
	"cortex/internal/shared/erasure"
)

// Erase deletes all that is held on a person. Their id stays, as a shell, since other services have kept it.
func (l *Ledger) Erase(ctx context.Context, request facts.ErasureRequest) (touched []uuid.UUID, err error) {
	person, err := l.living(ctx, request.PersonID)
	if err != nil {
		return nil, err
	}
	if err := l.requirePreviewed(ctx, person, request); err != nil {
		return nil, err
	}
	profile, err := l.profile(ctx, person)
	if err != nil {
		return nil, err
	}
	var forms []form
	if err := l.NewRaw(`SELECT DISTINCT lead_id, fingerprint FROM submissions WHERE person_id = ?`, person).
		Scan(ctx, &forms); err != nil {
		return nil, err
	}
	if err := l.remember(
		ctx,
		trace{PersonID: person, ErasureID: l.command, ErasedAt: time.Now()},
		profile,
		forms...); err != nil {
		return nil, err
	}
	return []uuid.UUID{person}, l.EraseAll(ctx, l.command, true, person)
}

// EraseAll is one batch of an erasure. Unlike [Ledger.Erase], it lets a submission
// of theirs that is on its way make a new person.
func (l *Ledger) EraseAll(ctx context.Context, erasureID uuid.UUID, last bool, people ...uuid.UUID) error {
	subject, err := SubjectOf(ctx, l.Tx, people...)
	if err != nil {
		return err
	}
	return l.purge(ctx, facts.ErasureBatch{ErasureID: erasureID, Last: last}, subject)
}

// purge clears the subject's rows, and tells the other holders to. It waits for those
// who are registering a lead, so its caller must not have written to the registry.
func (l *Ledger) purge(ctx context.Context, batch facts.ErasureBatch, subject *Subject) (err error) {
	if err := erasure.Lock(ctx, l.Tx); err != nil {
		return err
	}
	batch.BatchID = ids.New()
	report := facts.ErasureReport{ErasureBatch: batch}

	// A command that never got through may name these, and its reason may name the person.
	var named []uuid.UUID
	err = l.NewRaw(`
		SELECT id FROM attributes WHERE person_id = ANY (?people)
		UNION ALL SELECT id FROM merge_candidates WHERE person_a = ANY (?people) OR person_b = ANY (?people)
		UNION ALL SELECT id FROM person_merges WHERE person_id = ANY (?people)`, subject).Scan(ctx, &named)
	if err != nil {
		return err
	}
	err = l.NewRaw(`
		SELECT DISTINCT '`+facts.InSystem+`' AS kind, system AS name FROM external_refs WHERE subject_id = ANY (?people) OR subject_id = ANY (?submissions)
		UNION ALL
		SELECT DISTINCT '`+facts.InExport+`', '' FROM pii_access_subjects s JOIN pii_access_log a ON a.id = s.access_id
		WHERE s.person_id = ANY (?people) AND a.operation = '`+string(accesslog.Export)+`'`, subject).Scan(ctx, &report.OutOfReach)
	if err != nil {
		return err
	}
	if report.Rows, err = Holdings.Clear(ctx, l.Tx, subject); err != nil {
		return err
	}
	links, err := l.closeLeads(ctx, subject)
	if err != nil {
		return err
	}
	if err := l.store.Holder.Finish(
		ctx,
		l.Tx,
		report,
		slices.Concat(subject.People, subject.Submissions, subject.Leads, named),
	); err != nil {
		return err
	}
	return l.store.Outbox.Add(ctx, l.Tx, facts.PersonErased.With(facts.Erasure{
		ErasureBatch: batch, People: subject.People, Submissions: subject.Submissions, Links: links,
	}))
}

// closeLeads returns the state of the subject's leads without them. One that somebody
// else has used stays shared, so that they never inherit what the erased person did.
func (l *Ledger) closeLeads(ctx context.Context, subject *Subject) (facts.Links, error) {
	var left []uuid.UUID
	err := l.NewRaw(`
		WITH closed AS (UPDATE lead_registry SET is_shared = true, matching_key_hash = NULL, updated_at = now() WHERE lead_id = ANY (?leads))
		SELECT DISTINCT ON (lead_id) id FROM submissions WHERE lead_id = ANY (?leads)`, subject).Scan(ctx, &left)
	if err != nil {
		return facts.Links{}, err
	}
	links, err := l.links(ctx, append(left, uuid.Nil)...)
	links.Submissions = nil
	for _, lead := range subject.OwnLeads {
		links.Leads = append(links.Leads, facts.LeadLink{LeadID: lead, Shared: true})
	}
	return links, err
}

// distrustIfClosed is for a submission that was on its way when another user of its browser
// was erased. The browser was shared, and its refusals have gone, so a grant cannot be relied on.
func (l *Ledger) distrustIfClosed(ctx context.Context, row *submission) error {
	if erasureID, err := erasure.Find(ctx, l.Tx, row.LeadID); err != nil || erasureID == uuid.Nil {
		return err
	}
	for _, part := range []*facts.ConsentState{&row.ConsentAnalytics, &row.ConsentAds} {
		if *part == facts.Granted {
			*part = facts.Absent
		}
	}
	return l.exec(ctx, `UPDATE lead_registry SET is_shared = true WHERE lead_id = ?`, row.LeadID)
}

// living returns the person that an id stands for, or refuses if there is nobody or only a shell.
func (l *Ledger) living(ctx context.Context, id uuid.UUID) (uuid.UUID, error) {
	person, err := l.survivor(ctx, id)
	if err != nil {
		return person, err
	}
	if person == uuid.Nil {
		return person, unknown("person", id)
	}
	erasureID, err := erasure.Find(ctx, l.Tx, person)
	if erasureID != uuid.Nil {
		return person, refuse("erased", "that person has been erased")
	}
	return person, err
}
