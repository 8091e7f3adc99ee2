// Package exports keeps the lists of people that operators have asked for as files. It holds no personal data: the
// directory reads that as each part is downloaded.
//
// An export has three steps. [Create] records the operator's request. [Listings] stores the parts of the list as
// tracking sends them. [Find] and [List.Part] read them for a download. The first two may happen in either order.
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

// Create is the command that lets an operator download a list.
func Create(ctx context.Context, editor *people.Editor, request facts.ExportRequest) (touched []uuid.UUID, err error) {
	_, err = editor.ExecContext(ctx, `
		INSERT INTO exports (tenant_id, id, actor_id, purpose)
		VALUES (current_tenant(), ?id, ?actor_id, ?purpose)`,
		postgres.Args{"id": request.RequestID, "actor_id": request.ActorID, "purpose": request.Purpose})
	if err != nil {
		return nil, fmt.Errorf("store the export: %w", err)
	}
	return nil, nil
}

// Filter returns those of the people whose data may be used for the purpose.
type Filter func(
	ctx context.Context, tx *postgres.Tx, purpose accesslog.Purpose, people []uuid.UUID,
) ([]uuid.UUID, error)

// Listings handles [facts.ListingsQueue]. It leaves out whoever has been erased since they were listed, and counts
// and leaves out whoever the filter does not allow.
func Listings(db *postgres.DB, filter Filter) broker.Handler {
	return broker.Handle(func(ctx context.Context, event broker.Event[facts.ExportPart]) error {
		return erasure.WithSharedLock(ctx, db, event.Tenant, func(tx *postgres.Tx) error {
			return storePart(ctx, tx, event.Data, filter)
		})
	}, facts.ExportListed)
}

// storePartQuery stores a part and its rows, except those of the people ?left_out_people. It stores nothing if the part
// is already there.
const storePartQuery = `
	WITH part AS (
		INSERT INTO export_parts (tenant_id, export_id, listing_id, part, is_last, refusal, left_out, columns)
		VALUES (
			current_tenant(), ?export_id, ?listing_id, ?part, ?is_last, ?refusal, ?left_out,
			ARRAY(SELECT jsonb_array_elements_text(?columns)))
		ON CONFLICT DO NOTHING
		RETURNING *
	)
	INSERT INTO export_rows (tenant_id, listing_id, part, place, submission_id, cells)
	SELECT part.tenant_id, listing_id, part.part, place, s.id, cells
	FROM part, ROWS FROM (jsonb_to_recordset(?rows) AS (submission_id uuid, cells text[]))
		WITH ORDINALITY AS listed (submission_id, cells, place)
	JOIN submissions s ON s.id = listed.submission_id
	WHERE s.person_id <> ALL (?left_out_people::uuid[])`

func storePart(ctx context.Context, tx *postgres.Tx, part facts.ExportPart, filter Filter) error {
	var listed []uuid.UUID
	err := tx.NewRaw(`
		SELECT s.person_id
		FROM jsonb_to_recordset(?) AS listed (submission_id uuid)
		JOIN submissions s ON s.id = listed.submission_id`,
		notNil(part.Rows)).Scan(ctx, &listed)
	if err != nil {
		return fmt.Errorf("find the people of an export: %w", err)
	}
	allowed, err := filter(ctx, tx, accesslog.Purpose(part.Purpose), listed)
	if err != nil {
		return err
	}
	isAllowed := func(person uuid.UUID) bool { return slices.Contains(allowed, person) }
	leftOut := slices.DeleteFunc(notNil(listed), isAllowed)

	_, err = tx.ExecContext(ctx, storePartQuery, postgres.Args{
		"export_id":       part.ExportID,
		"listing_id":      part.ListingID,
		"part":            part.Part,
		"is_last":         part.Last,
		"refusal":         part.Refusal,
		"columns":         notNil(part.Columns),
		"rows":            notNil(part.Rows),
		"left_out":        len(leftOut),
		"left_out_people": pgdialect.Array(leftOut),
	})
	if err != nil {
		return fmt.Errorf("store part %d of an export: %w", part.Part, err)
	}
	return nil
}

// notNil returns a copy of a list that is never nil, which a statement would take for NULL.
func notNil[T any](list []T) []T { return append([]T{}, list...) }

// List is an export, as far as it has come.
type List struct {
	Purpose accesslog.Purpose
	// ListingID is zero until every part has arrived.
	ListingID uuid.UUID
	Parts     int
	People    int
	// Columns are the headings of tracking's cells.
	Columns []string `bun:",array"`
	// Refusal is why tracking made no list, if it did not.
	Refusal string
}

// IsReady reports whether every part has arrived.
func (l *List) IsReady() bool { return l.ListingID != uuid.Nil }

// findQuery returns an export with the first of its listings that has all its parts, if one has.
const findQuery = `
	SELECT purpose, complete.*, (SELECT count(*) FROM export_rows WHERE listing_id = complete.listing_id) AS people
	FROM exports
	LEFT JOIN LATERAL (
		SELECT listing_id, part + 1 AS parts, columns, refusal
		FROM export_parts last
		WHERE export_id = exports.id
			AND is_last
			AND part + 1 = (SELECT count(*) FROM export_parts WHERE listing_id = last.listing_id)
		ORDER BY created_at
		LIMIT 1
	) complete ON true
	WHERE id = ?id AND actor_id = ?actor_id AND created_at > ?created_after`

// Find returns one of an operator's own exports that has not expired, or nil.
func Find(ctx context.Context, tx *postgres.Tx, actor, id uuid.UUID) (*List, error) {
	list := &List{}
	args := postgres.Args{"id": id, "actor_id": actor, "created_after": time.Now().Add(-facts.ExportLifetime)}
	err := tx.NewRaw(findQuery, args).Scan(ctx, list)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("load the export: %w", err)
	}
	return list, nil
}

// Row is one person of a list, with tracking's cells.
type Row struct {
	PersonID uuid.UUID
	Status   string
	Cells    []string `bun:",array"`
}

// Part returns the rows of one part, and how many people were left out of it when it was listed.
func (l *List) Part(ctx context.Context, tx *postgres.Tx, part int) (rows []Row, leftOut int, err error) {
	args := postgres.Args{"listing_id": l.ListingID, "part": part}
	err = tx.NewRaw(`
		SELECT s.person_id, p.status, listed.cells
		FROM export_rows listed
		JOIN submissions s ON s.id = listed.submission_id
		JOIN people p ON p.id = s.person_id
		WHERE listed.listing_id = ?listing_id AND listed.part = ?part
		ORDER BY listed.place`,
		args).Scan(ctx, &rows)
	if err != nil {
		return nil, 0, fmt.Errorf("read part %d of an export: %w", part, err)
	}
	err = tx.NewRaw(`SELECT left_out FROM export_parts WHERE listing_id = ?listing_id AND part = ?part`, args).
		Scan(ctx, &leftOut)
	if err != nil {
		return nil, 0, fmt.Errorf("count who was left out of part %d of an export: %w", part, err)
	}
	return rows, leftOut, nil
}
