// Package exports keeps the lists that operators have asked for as files. It
// holds no personal data: the directory reads that as each part is downloaded.
package exports

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/uptrace/bun/dialect/pgdialect"

	"cortex/internal/facts"
	"cortex/internal/identity/accesslog"
	"cortex/internal/identity/people"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/erasure"
)

// Open is the command that lets an operator download a list.
func Open(
	l *people.Ledger,
	ctx context.Context,
	request facts.ExportRequest,
) (touched []uuid.UUID, err error) { //nolint:revive // it has the shape of the ledger's own commands
	_, err = l.ExecContext(
		ctx,
		`INSERT INTO exports (tenant_id, id, actor_id, purpose) VALUES (current_tenant(), ?, ?, ?)`,
		request.RequestID,
		request.ActorID,
		request.Purpose,
	)
	return nil, err
}

// Filter returns those of the people whose data may be used for the purpose.
type Filter func(ctx context.Context, tx *postgres.Tx, purpose accesslog.Purpose, people []uuid.UUID) ([]uuid.UUID, error)

// Listings handles [facts.ListingsQueue]. It leaves out whoever has been erased since they were listed, and counts
// and leaves out whoever the filter does not allow.
func Listings(db *postgres.DB, allowed Filter) broker.Handler {
	return broker.Handle(func(ctx context.Context, event broker.Event[facts.ExportPart]) error {
		return erasure.WithSharedLock(ctx, db, event.Tenant, func(tx *postgres.Tx) error {
			return storePart(ctx, tx, event.Data, allowed)
		})
	}, facts.ExportListed)
}

func storePart(ctx context.Context, tx *postgres.Tx, part facts.ExportPart, allowed Filter) error {
	rows := append([]facts.ExportRow{}, part.Rows...)
	var listed []uuid.UUID
	err := tx.NewRaw(`
		SELECT s.person_id FROM jsonb_to_recordset(?) AS r (submission_id uuid)
		JOIN submissions s ON s.id = r.submission_id`, rows).Scan(ctx, &listed)
	if err != nil {
		return fmt.Errorf("find the people of an export: %w", err)
	}
	kept, err := allowed(ctx, tx, accesslog.Purpose(part.Purpose), listed)
	if err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, `
		WITH part AS (
			INSERT INTO export_parts (tenant_id, export_id, listing_id, part, is_last, refusal, left_out, columns)
			VALUES (current_tenant(), ?, ?, ?, ?, ?, ?, ARRAY(SELECT jsonb_array_elements_text(?)))
			ON CONFLICT DO NOTHING RETURNING *
		)
		INSERT INTO export_rows (tenant_id, listing_id, part, place, submission_id, cells)
		SELECT part.tenant_id, listing_id, part.part, place, s.id, cells
		FROM part, ROWS FROM (jsonb_to_recordset(?) AS (submission_id uuid, cells text[]))
			WITH ORDINALITY AS r (submission_id, cells, place)
		JOIN submissions s ON s.id = r.submission_id
		WHERE s.person_id <> ALL (?::uuid[])`,
		part.ExportID, part.ListingID, part.Part, part.Last, part.Refusal, len(listed)-len(kept),
		append([]string{}, part.Columns...), rows, pgdialect.Array(without(listed, kept)))
	return err
}

// without is never nil, which SQL would take for null.
func without(all, some []uuid.UUID) []uuid.UUID {
	return slices.DeleteFunc(
		append([]uuid.UUID{}, all...),
		func(id uuid.UUID) bool { return slices.Contains(some, id) },
	)
}

// List is an export, as far as it has come.
type List struct {
	Purpose accesslog.Purpose
	// ListingID is zero until every part has arrived.
	ListingID     uuid.UUID
	Parts, People int
	Columns       []string `bun:",array"`
	Refusal       string
}

// Find returns one of an operator's own exports that has not expired, or nil.
func Find(ctx context.Context, tx *postgres.Tx, actor, id uuid.UUID) (*List, error) {
	list := &List{}
	err := tx.NewRaw(`
		SELECT purpose, whole.*, (SELECT count(*) FROM export_rows WHERE listing_id = whole.listing_id) AS people
		FROM exports e LEFT JOIN LATERAL (
			SELECT listing_id, part + 1 AS parts, columns, refusal FROM export_parts last
			WHERE export_id = e.id AND is_last AND part + 1 = (SELECT count(*) FROM export_parts WHERE listing_id = last.listing_id)
			ORDER BY created_at LIMIT 1
		) whole ON true
		WHERE id = ? AND actor_id = ? AND created_at > ?`, id, actor, time.Now().Add(-facts.ExportLifetime)).Scan(ctx, list)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return list, err
}

// Row is one person of a list, with tracking's cells.
type Row struct {
	PersonID uuid.UUID
	Status   string
	Cells    []string `bun:",array"`
}

// Part returns the rows of one part, and how many people were left out of it when it was listed.
func (l *List) Part(ctx context.Context, tx *postgres.Tx, part int) (rows []Row, leftOut int, err error) {
	err = tx.NewRaw(`
		SELECT s.person_id, p.status, r.cells FROM export_rows r JOIN submissions s ON s.id = r.submission_id JOIN people p ON p.id = s.person_id
		WHERE r.listing_id = ? AND r.part = ? ORDER BY r.place`, l.ListingID, part).Scan(ctx, &rows)
	if err != nil {
		return nil, 0, fmt.Errorf("read part %d of an export: %w", part, err)
	}
	err = tx.NewRaw(`SELECT left_out FROM export_parts WHERE listing_id = ? AND part = ?`, l.ListingID, part).
		Scan(ctx, &leftOut)
	return rows, leftOut, err
}
