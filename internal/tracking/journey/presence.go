package journey

import (
	"context"
	"fmt"

	"github.com/google/uuid"
	"github.com/uptrace/bun"
	"github.com/uptrace/bun/schema"

	"cortex/internal/platform/postgres"
	"cortex/internal/tracking/discovery"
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

// ValueSet is a column of named values whose names have a first sighting.
type ValueSet struct {
	table string
	// values is the jsonb column, and time is the column that dates its row.
	values bun.Ident
	time   bun.Ident
	kind   discovery.Kind
}

// The sets of values.
var (
	SessionParams = ValueSet{
		table:  sessionsTable,
		values: "session.acquisition_params",
		time:   "session.last_seen_at",
		kind:   discovery.Param,
	}
	BusinessFields = ValueSet{
		table:  submissionsTable,
		values: "submission.business_fields",
		time:   "submission.submitted_at",
		kind:   discovery.BusinessKey,
	}
)

// presenceOfKey is a row's [Presence]. It is in SQL because lists are filtered by it.
const presenceOfKey = `
	CASE
		WHEN ?values->>?key IS NOT NULL THEN ?present
		WHEN ?time >= (SELECT min(first_seen_at) FROM sightings WHERE kind = ?kind AND name = ?key AND name <> '')
			THEN ?absent
		ELSE ?not_yet_captured
	END`

func (s ValueSet) presence(key string) schema.QueryWithArgs {
	return bun.SafeQuery(presenceOfKey, postgres.Args{
		"values":           s.values,
		"time":             s.time,
		"kind":             s.kind,
		"key":              key,
		"present":          Present,
		"absent":           Absent,
		"not_yet_captured": NotYetCaptured,
	})
}

// valueOf is the text under a key, or null.
func (s ValueSet) valueOf(key string) schema.QueryWithArgs {
	return bun.SafeQuery("?->>?", s.values, key)
}

func (s ValueSet) where(condition Value) clause {
	return func(q query) query {
		switch {
		case condition.Key == "":
			return q
		case condition.Equals != nil:
			return q.Where("? = ?", s.valueOf(condition.Key), *condition.Equals)
		default:
			return q.Where("? = ?", s.presence(condition.Key), condition.Presence)
		}
	}
}

// Answer says whether a row has a value, and what it is.
type Answer struct {
	ID       uuid.UUID
	Presence Presence
	Value    *string
}

// Answers looks for one key in each of some sessions or submissions.
func (r Reader) Answers(ctx context.Context, set ValueSet, ids []uuid.UUID, key string) ([]Answer, error) {
	var answers []Answer
	err := r.DB.InTenant(ctx, r.Tenant, func(tx *postgres.Tx) error {
		return tx.NewSelect().
			TableExpr(set.table).
			ColumnExpr("id, ? AS presence, ? AS value", set.presence(key), set.valueOf(key)).
			Apply(withIDs(ids)).
			Scan(ctx, &answers)
	})
	if err != nil {
		return nil, fmt.Errorf("look up a value: %w", err)
	}
	return answers, nil
}
