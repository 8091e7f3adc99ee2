package people

import (
	"context"

	"github.com/google/uuid"
	"github.com/uptrace/bun/dialect/pgdialect"

	"cortex/internal/platform/postgres"
	"cortex/internal/shared/erasure"
)

// Subject is some people, as the rows about them name them.
type Subject struct {
	// People includes those whom they have absorbed.
	People      []uuid.UUID `bun:",array"`
	Submissions []uuid.UUID `bun:",array"`
	// Leads are all that they have used. OwnLeads are those that nobody else has.
	Leads    []uuid.UUID `bun:",array"`
	OwnLeads []uuid.UUID `bun:",array"`
}

// Holdings is all that identity has on a [Subject], but for the audit trail: the access log, and the ids and grounds of each merge.
var Holdings = erasure.Places{
	{Table: "export_rows", Where: `submission_id = ANY (?submissions)`},
	{Table: "name_keys", Where: `attribute_id IN (SELECT id FROM attributes WHERE person_id = ANY (?people))`},
	{Table: "attributes", Where: `person_id = ANY (?people)`},
	{Table: "recorded_withdrawals", Where: `submission_id = ANY (?submissions)`},
	{Table: "submissions", Where: `id = ANY (?submissions)`},
	{Table: "presences", Where: `subject_id = ANY (?people) OR subject_id = ANY (?submissions)`},
	{Table: "external_refs", Where: `subject_id = ANY (?people) OR subject_id = ANY (?submissions)`},
	{Table: "merge_candidates", Where: `person_a = ANY (?people) OR person_b = ANY (?people)`},
	{Table: "consent_withdrawals", Where: `lead_id = ANY (?own_leads)`},
	{Table: "lead_registry", Where: `lead_id = ANY (?own_leads)`},
	{Table: "commands", Where: `people && ?people AND reason_encrypted IS NOT NULL`, Blank: `reason_encrypted = NULL`},
	{
		Table: "people",
		Where: `id = ANY (?people) AND status <> 'erased'`,
		Blank: `status = 'erased', updated_at = now()`,
	},
}

// SubjectOf takes people who have not been absorbed.
func SubjectOf(ctx context.Context, tx *postgres.Tx, people ...uuid.UUID) (*Subject, error) {
	subject := &Subject{}
	return subject, tx.NewRaw(`
		WITH own AS (SELECT id, lead_id FROM submissions WHERE person_id = ANY (?0))
		SELECT ARRAY(SELECT id FROM people WHERE id = ANY (?0) OR alias_of = ANY (?0)) AS people,
			ARRAY(SELECT id FROM own) AS submissions, ARRAY(SELECT DISTINCT lead_id FROM own) AS leads,
			ARRAY(SELECT DISTINCT lead_id FROM own WHERE NOT EXISTS (
				SELECT FROM submissions WHERE lead_id = own.lead_id AND person_id <> ALL (?0))) AS own_leads`,
		pgdialect.Array(append([]uuid.UUID{}, people...))).Scan(ctx, subject)
}
