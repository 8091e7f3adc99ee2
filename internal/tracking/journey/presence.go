package journey

import (
	"context"

	"github.com/google/uuid"
	"github.com/uptrace/bun"
	"github.com/uptrace/bun/schema"

	"cortex/internal/platform/postgres"
	"cortex/internal/tracking/sightings"
)

// Presence is the three-way answer to whether a row has a value. "This visit did
// not come from that channel" and "we were not tagging that channel yet" look the
// same in the row; the date of the name's first sighting tells them apart.
type Presence string

// The answers.
const (
	Present        Presence = "present"
	Absent         Presence = "absent"
	NotYetCaptured Presence = "not_yet_captured"
)

// Dated is a set of named values whose names have a first sighting.
type Dated struct {
	table        string
	values, time bun.Ident
	kind         sightings.Kind
}

// A session's parameters, and a submission's business fields.
var (
	Params = Dated{"sessions", "session.acquisition_params", "session.last_seen_at", sightings.Param}
	Fields = Dated{"submissions", "submission.business_fields", "submission.submitted_at", sightings.BusinessKey}
)

func (d Dated) presence(key string) schema.QueryWithArgs {
	return bun.SafeQuery(`CASE
		WHEN ?0->>?1 IS NOT NULL THEN ?4
		WHEN ?2 >= (SELECT min(first_seen_at) FROM sightings WHERE kind = ?3 AND name = ?1 AND name <> '') THEN ?5
		ELSE ?6 END`, d.values, key, d.time, d.kind, Present, Absent, NotYetCaptured)
}

func (d Dated) where(v Value) clause {
	return func(q query) query {
		switch {
		case v.Key == "":
			return q
		case v.Equals != nil:
			return q.Where("?->>? = ?", d.values, v.Key, *v.Equals)
		}
		return q.Where("? = ?", d.presence(v.Key), v.Presence)
	}
}

// Answer says whether a row has a value, and what it is.
type Answer struct {
	ID       uuid.UUID
	Presence Presence
	Value    *string
}

// Answers looks for one name in each of some sessions or submissions.
func (r Reader) Answers(ctx context.Context, in Dated, ids []uuid.UUID, key string) (answers []Answer, err error) {
	err = r.DB.InTenant(ctx, r.Tenant, func(tx *postgres.Tx) error {
		return from(
			tx.NewSelect(),
			in.table,
		).ColumnExpr("id, ? AS presence, ?->>? AS value", in.presence(key), in.values, key).
			Apply(withIDs(ids)).
			Scan(ctx, &answers)
	})
	return answers, err
}
