// Package privacy obeys what identity has decided on a person's behalf: an
// erasure, or a withdrawal of consent. It also says what tracking holds on them.
package privacy

import (
	"context"

	"github.com/google/uuid"

	"cortex/internal/platform/postgres"
	"cortex/internal/shared/erasure"
)

// Subject is what is to be read or deleted.
type Subject struct {
	People      []uuid.UUID `bun:",array"`
	Submissions []uuid.UUID `bun:",array"`
	// Leads lose their browsing. Emptied are those of them that are left with no submission, and go too.
	Leads   []uuid.UUID `bun:",array"`
	Emptied []uuid.UUID `bun:",array"`
}

const (
	ofLeads = `lead_id = ANY (?leads)`
	ofCards = `submission_id = ANY (?submissions) OR submission_id IS NULL AND lead_id = ANY (?leads)`
)

// Holdings is all that tracking has on a [Subject]. Only the ids in event_dedup stay, for their 35 days, so that a sender's retry is not stored anew.
var Holdings = erasure.Places{
	{Table: "crm_moves", Where: `(namespace, card) IN (SELECT namespace, card FROM crm_cards WHERE ` + ofCards + `)`},
	{Table: "crm_cards", Where: ofCards},
	{Table: "orders", Where: `submission_id = ANY (?submissions)`},
	{Table: "counted_submissions", Where: `submission_id = ANY (?submissions)`},
	{Table: "capture_inbox", Where: `submission_id = ANY (?submissions)`},
	{Table: "submissions", Where: `id = ANY (?submissions)`},
	{Table: "events", Where: ofLeads},
	{Table: "sessions", Where: ofLeads},
	{Table: "pseudonyms", Where: ofLeads},
	{Table: "lead_keys", Where: ofLeads},
	{Table: "lead_identities", Where: `lead_id = ANY (?emptied) OR ` + ofLeads + ` AND person_id = ANY (?people)`},
	{Table: "lead_identity_journal", Where: `lead_id = ANY (?emptied)`},
	{Table: "leads", Where: `id = ANY (?emptied)`},
}

// Complete adds the leads' forms that held no personal data, which are browsing like
// the rest, and the leads that webhooks made for submissions that have since moved. It finds the emptied leads.
// A form that identity has yet to answer may be somebody else's, and stays.
func (s *Subject) Complete(ctx context.Context, tx *postgres.Tx) error {
	s.Submissions = append([]uuid.UUID{}, s.Submissions...)
	return tx.NewRaw(`
		WITH going AS (
			SELECT unnest(?submissions::uuid[]) AS id
			UNION SELECT id FROM submissions WHERE lead_id = ANY (?leads) AND processed AND person_id IS NULL
		), subject_leads AS (
			SELECT unnest(?leads::uuid[]) AS lead
			UNION SELECT id FROM leads WHERE moved_submission_id = ANY (ARRAY(SELECT id FROM going))
		)
		SELECT ARRAY(SELECT id FROM going) AS submissions, ARRAY(SELECT lead FROM subject_leads) AS leads, ARRAY(
			SELECT lead FROM subject_leads
			WHERE NOT EXISTS (SELECT FROM submissions WHERE lead_id = lead AND id NOT IN (SELECT id FROM going))) AS emptied`, s).Scan(ctx, s)
}

// Preview counts what erasing a person would delete.
func Preview(ctx context.Context, db *postgres.DB, tenant, person uuid.UUID) (erasure.Counts, error) {
	return read(
		ctx,
		db,
		tenant,
		person,
		`SELECT DISTINCT lead_id FROM submissions WHERE person_id = ?0`,
		Holdings.Count,
	)
}

// Dossier returns a person's rows by table. A shared browser's browsing is not theirs to see.
func Dossier(
	ctx context.Context,
	db *postgres.DB,
	tenant, person uuid.UUID,
	extent erasure.Extent,
) (erasure.Part, error) {
	rows := func(ctx context.Context, tx *postgres.Tx, subject any) (erasure.Part, error) {
		return Holdings.Read(ctx, tx, subject, extent)
	}
	return read(ctx, db, tenant, person, `SELECT id FROM leads WHERE person_id = ?0`, rows)
}

func read[T any](
	ctx context.Context,
	db *postgres.DB,
	tenant, person uuid.UUID,
	leads string,
	fn func(context.Context, *postgres.Tx, any) (T, error),
) (T, error) {
	return postgres.Get(ctx, db, tenant, func(tx *postgres.Tx) (none T, err error) {
		subject := &Subject{People: []uuid.UUID{person}}
		err = tx.NewRaw(`SELECT ARRAY(SELECT id FROM submissions WHERE person_id = ?0) AS submissions, ARRAY(`+leads+`) AS leads`, person).
			Scan(ctx, subject)
		if err == nil {
			err = subject.Complete(ctx, tx)
		}
		if err != nil {
			return none, err
		}
		return fn(ctx, tx, subject)
	})
}
