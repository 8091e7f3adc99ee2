package spreadsheets

import (
	"context"
	"fmt"
	"slices"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/platform/lists"
	"cortex/internal/platform/postgres"
)

// Outcome is what became of a row.
type Outcome string

// The outcomes.
const (
	Enrolled  Outcome = "enrolled"
	Cancelled Outcome = "cancelled"
	// Repeated means that a spreadsheet had already said the same of its person.
	Repeated Outcome = "repeated"
	// Doubtful means that the matcher would have queued it for review, and Unmatched that it is like nobody.
	Doubtful  Outcome = "doubtful"
	Unmatched Outcome = "unmatched"
	// Refused means that it has its person, and breaks a rule of enrolments.
	Refused Outcome = "refused"
)

// unapplied are the outcomes that an operator must look at.
var unapplied = []Outcome{Doubtful, Unmatched, Refused}

// Result is what became of one row.
type Result struct {
	Number  int
	Outcome Outcome
	// Cause is the matcher's strongest signal for a doubtful row, and the rule for a refused one.
	Cause string
	// People are those whom it is or may be about. They are stored only for a row that was not applied.
	People []uuid.UUID `bun:",array"`
}

// withoutApplied returns, each once, those of one file's rows that have no result yet.
func withoutApplied(ctx context.Context, tx *postgres.Tx, rows []Row) ([]Row, error) {
	var seen []int
	numbers := lists.Map(rows, func(row Row) int { return row.Number })
	err := tx.NewRaw(`SELECT number FROM enrolment_rows WHERE import_id = ? AND number IN (?)`,
		rows[0].ImportID, bun.List(numbers)).Scan(ctx, &seen)
	if err != nil {
		return nil, fmt.Errorf("look for rows that have been applied: %w", err)
	}
	var fresh []Row
	for _, row := range rows {
		if !slices.Contains(seen, row.Number) {
			seen = append(seen, row.Number)
			fresh = append(fresh, row)
		}
	}
	return fresh, nil
}

const insertResults = `
	INSERT INTO enrolment_rows (tenant_id, import_id, number, outcome, cause)
	SELECT current_tenant(), ?import_id, "Number", "Outcome", "Cause"
	FROM jsonb_to_recordset(?results) AS result ("Number" integer, "Outcome" text, "Cause" text);

	INSERT INTO enrolment_row_candidates (tenant_id, import_id, number, person_id)
	SELECT current_tenant(), ?import_id, "Number", unnest("People")
	FROM jsonb_to_recordset(?results) AS result ("Number" integer, "Outcome" text, "People" uuid[])
	WHERE "Outcome" IN (?unapplied)`

func storeResults(ctx context.Context, tx *postgres.Tx, importID uuid.UUID, results []Result) error {
	args := postgres.Args{"import_id": importID, "results": results, "unapplied": bun.List(unapplied)}
	if _, err := tx.ExecContext(ctx, insertResults, args); err != nil {
		return fmt.Errorf("store what became of the rows: %w", err)
	}
	return nil
}

// Count is how many of a file's rows have one outcome.
type Count struct {
	Outcome Outcome
	Rows    int
}

// CountOutcomes leaves out the outcomes that no row has.
func CountOutcomes(ctx context.Context, db *postgres.DB, tenant, importID uuid.UUID) ([]Count, error) {
	var counts []Count
	err := db.InTenant(ctx, tenant, func(tx *postgres.Tx) error {
		return tx.NewRaw(`
			SELECT outcome, count(*) AS rows FROM enrolment_rows WHERE import_id = ? GROUP BY outcome ORDER BY outcome`,
			importID).Scan(ctx, &counts)
	})
	if err != nil {
		return nil, fmt.Errorf("count a file's outcomes: %w", err)
	}
	return counts, nil
}

const unappliedQuery = `
	SELECT number, outcome, cause,
		ARRAY(
			SELECT DISTINCT survivor(person_id)
			FROM enrolment_row_candidates candidate
			WHERE (candidate.import_id, candidate.number) = (result.import_id, result.number)
		) AS people
	FROM enrolment_rows result
	WHERE import_id = ?import_id AND number > ?after AND outcome IN (?unapplied)
	ORDER BY number
	LIMIT ?limit`

// ListUnapplied returns, in order, the rows after a number that changed nothing and are no repeats.
func ListUnapplied(
	ctx context.Context, db *postgres.DB, tenant, importID uuid.UUID, after, limit int,
) ([]Result, error) {
	var results []Result
	args := postgres.Args{"import_id": importID, "after": after, "limit": limit, "unapplied": bun.List(unapplied)}
	err := db.InTenant(ctx, tenant, func(tx *postgres.Tx) error {
		return tx.NewRaw(unappliedQuery, args).Scan(ctx, &results)
	})
	if err != nil {
		return nil, fmt.Errorf("list the rows that were not applied: %w", err)
	}
	return results, nil
}
