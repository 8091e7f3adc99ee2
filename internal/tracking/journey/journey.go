// Package journey reads behaviour for the graph and for exports: leads, sessions, events and submissions. It is the
// one place that says which behaviour is whose: see [Owner].
//
// [Reader] has the methods, in a file for each kind of row, and [Filter] narrows the lists.
package journey

import (
	"time"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/platform/postgres"
)

// Reader reads one tenant's behaviour. Its lists are newest first, and are for [page.From].
type Reader struct {
	DB     *postgres.DB
	Tenant uuid.UUID
}

// Owner is what behaviour can be read by. A lead owns all that it did. A person owns their submissions, and the
// browsing of the leads that nobody else has used.
type Owner string

// The owners. Each is the name of its column.
const (
	ByLead   Owner = "lead_id"
	ByPerson Owner = "person_id"
)

// browsing narrows a query on sessions or events to the rows of owner.id. A shared browser has no person, so no person
// gets its rows.
func (by Owner) browsing(rows query) query {
	if by == ByLead {
		return rows.Where("lead_id = owner.id")
	}
	return rows.NewSelect().
		TableExpr("leads l, LATERAL (?) r", rows.Where("lead_id = l.id")).
		ColumnExpr("r.*").
		Where("l.person_id = owner.id")
}

// Period runs from From up to but not including To. A zero end is open.
type Period struct{ From, To time.Time }

// overlaps keeps the rows that last from one column to another, if that touches the period.
func (p Period) overlaps(start, end bun.Ident) clause {
	return func(q query) query {
		if !p.From.IsZero() {
			q = q.Where("? >= ?", end, p.From)
		}
		if !p.To.IsZero() {
			q = q.Where("? < ?", start, p.To)
		}
		return q
	}
}

// contains keeps the rows whose time is within the period.
func (p Period) contains(column bun.Ident) clause { return p.overlaps(column, column) }
