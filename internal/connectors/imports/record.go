package imports

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/connectors/leadfile"
	"cortex/internal/platform/page"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/pii"
)

// Import is one reading of a file.
type Import struct {
	bun.BaseModel `bun:"imports,alias:run"`

	ID                                 uuid.UUID `bun:",pk"`
	TenantID                           uuid.UUID
	FileName, ActorName                string
	Total, Accepted, Repeated, Skipped int
	// Matched is how many of the accepted rows have their person.
	Matched int `bun:",scanonly"`
	// Completed is how many of the repeated rows brought new values. Only the import that is running knows.
	Completed int `bun:"-"`
	Problems  []Problem
	// HeaderKey is a keyed hash of the file's headings, and Mapping is offered for the next file that has them.
	HeaderKey uuid.UUID        `bun:",nullzero"`
	Mapping   leadfile.Mapping `bun:"type:jsonb"`
	// HasEnrolments marks a file of enrolments. Identity keeps what became of each accepted row.
	HasEnrolments bool
	CreatedBy     uuid.UUID
	CreatedAt     time.Time `bun:",nullzero"`
	UpdatedAt     time.Time `bun:",nullzero"`
}

// Problem is something wrong with a row. It never holds a value.
type Problem struct {
	Row     int    `json:"row"`
	Column  string `json:"column"`
	Code    string `json:"code"`
	Message string `json:"message"`
	Skipped bool   `json:"skipped"`
}

// appendProblems appends a row's problems, until the list has [maxProblems].
func appendProblems(problems []Problem, row leadfile.Row) []Problem {
	room := maxProblems - len(problems)
	for _, problem := range row.Problems[:min(len(row.Problems), room)] {
		problem.Column, _ = pii.Redact(problem.Column)
		problems = append(problems, Problem{
			Row:     row.Number,
			Column:  problem.Column,
			Code:    problem.Code,
			Message: problem.String(),
			Skipped: row.Skipped(),
		})
	}
	return problems
}

// Status is where an import stands.
type Status string

// The statuses.
const (
	Reading     Status = "reading"
	Stored      Status = "stored"
	Interrupted Status = "interrupted"
)

// Status counts an unfinished import as interrupted after a minute without progress,
// since a process that dies cannot record that it did.
func (i Import) Status() Status {
	switch {
	case i.Accepted+i.Repeated+i.Skipped == i.Total:
		return Stored
	case time.Since(i.UpdatedAt) > time.Minute:
		return Interrupted
	}
	return Reading
}

// Cursor implements [page.Row].
func (i Import) Cursor() page.Cursor { return page.Cursor{At: i.CreatedAt, ID: i.ID} }

// matchedRows subtracts the rows that still wait for their person, because an erased row leaves nothing to count.
// After a week, none is taken to be waiting.
const matchedRows = `
	accepted - (
		SELECT count(*)
		FROM arrivals
		WHERE source_id = run.id AND awaits_person AND created_at > now() - interval '7 days'
	) AS matched`

// Filter says which imports to list.
type Filter struct {
	HasEnrolments bool
	// ID is nil for all of them.
	ID *uuid.UUID
}

// List returns a tenant's imports, newest first.
func List(
	ctx context.Context,
	db *postgres.DB,
	tenant uuid.UUID,
	filter Filter,
	request page.Request,
) (all []Import, err error) {
	err = db.InTenant(ctx, tenant, func(tx *postgres.Tx) error {
		query := tx.NewSelect().Model(&all).ColumnExpr("run.*").ColumnExpr(matchedRows)
		query.Where("has_enrolments = ?", filter.HasEnrolments)
		if filter.ID != nil {
			query.Where("id = ?", filter.ID)
		}
		return query.Apply(request.Of("created_at", "id")).Scan(ctx)
	})
	if err != nil {
		return nil, fmt.Errorf("list imports: %w", err)
	}
	return all, nil
}
