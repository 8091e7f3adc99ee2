// Package erasures asks identity to erase, and keeps the receipt: what each holder says that it deleted.
// It also keeps a record outside the databases, in the log, from which an erasure can be made again after a restore.
package erasures

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/facts"
	"cortex/internal/institutional/commands"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/page"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/token"
	"cortex/internal/shared/erasure"
	"cortex/internal/shared/pii"
)

// Cause is why people were erased.
type Cause string

// The causes.
const (
	Request   Cause = "request"
	Retention Cause = "retention"
	Schedule  Cause = "schedule"
)

// Erasure has the id of its command.
type Erasure struct {
	ID          uuid.UUID
	TenantID    uuid.UUID
	Cause       Cause
	PersonID    uuid.UUID `bun:",nullzero"`
	ActorName   string
	CreatedAt   time.Time
	CompletedAt time.Time `bun:",nullzero"`
}

// Cursor implements [page.Row].
func (e Erasure) Cursor() page.Cursor { return page.Cursor{At: e.CreatedAt, ID: e.ID} }

// Target is whom an operator wants erased.
type Target struct {
	PersonID uuid.UUID
	// PreviewVersion is that of the preview which they saw, if they name one. Identity checks it.
	PreviewVersion string
}

// maxPreviewVersionLength is well above that of any version that identity gives.
const maxPreviewVersionLength = 100

// OfPerson asks for one person to be erased.
func OfPerson(
	ctx context.Context, desk commands.Desk, author token.Caller, target Target, reason pii.Text,
) (*commands.Command, error) {
	if len(target.PreviewVersion) > maxPreviewVersionLength {
		return nil, fault.BadInput.Errorf("that is not the version of an erasure's preview")
	}
	erasure := Erasure{Cause: Request, PersonID: target.PersonID, CreatedAt: time.Now()}
	return postgres.Get(ctx, desk.DB, author.Tenant, func(tx *postgres.Tx) (*commands.Command, error) {
		return Open(ctx, tx, desk, author, erasure, reason, func(r facts.Request) broker.Fact {
			return facts.ErasureRequested.With(facts.ErasureRequest{
				Request: r, PersonID: target.PersonID, PreviewVersion: target.PreviewVersion,
			})
		})
	})
}

// Reapply asks for an erasure that a restore has undone to be made again. It gets a receipt of its own.
func Reapply(ctx context.Context, desk commands.Desk, author token.Caller, record Record) (*commands.Command, error) {
	erasure := Erasure{Cause: Request, CreatedAt: time.Now()}
	if len(record.People) == 1 {
		erasure.PersonID = record.People[0]
	}
	return postgres.Get(ctx, desk.DB, author.Tenant, func(tx *postgres.Tx) (*commands.Command, error) {
		return Open(ctx, tx, desk, author, erasure, "a restore", func(r facts.Request) broker.Fact {
			return facts.ReapplicationRequested.With(facts.ReapplicationRequest{Request: r, Erased: record.Erased})
		})
	})
}

// Open sends a command that erases, and starts its receipt.
func Open(
	ctx context.Context,
	tx *postgres.Tx,
	desk commands.Desk,
	author token.Caller,
	erasure Erasure,
	reason pii.Text,
	build func(facts.Request) broker.Fact,
) (*commands.Command, error) {
	command, err := desk.SendIn(ctx, tx, author, reason, build)
	if err != nil {
		return nil, err
	}
	erasure.ID, erasure.TenantID, erasure.ActorName = command.ID, tx.Tenant, author.Name
	_, err = tx.NewInsert().Model(&erasure).Exec(ctx)
	return command, err
}

type report struct {
	bun.BaseModel `bun:"erasure_reports"`

	ID         uuid.UUID
	TenantID   uuid.UUID
	ErasureID  uuid.UUID
	BatchID    uuid.UUID
	IsLast     bool
	Holder     string
	Rows       erasure.Counts
	OutOfReach []facts.OutsideCopy
}

// Reports handles one holder's reports. The erasure's command is applied once every holder has reported on every batch.
func Reports(db *postgres.DB, holder string) broker.Handler {
	return broker.Handle(func(ctx context.Context, event broker.Event[facts.ErasureReport]) error {
		said := event.Data
		return db.InTenant(ctx, event.Tenant, func(tx *postgres.Tx) error {
			var erasure Erasure
			if err := tx.NewSelect().
				Model(&erasure).
				Where("id = ?", said.ErasureID).
				For("NO KEY UPDATE").
				Scan(ctx); errors.Is(
				err,
				sql.ErrNoRows,
			) {
				return fmt.Errorf("%w: %s is not among its erasures", broker.ErrCrossTenant, said.ErasureID)
			} else if err != nil {
				return err
			}
			_, err := tx.NewInsert().Model(&report{
				ID: event.ID, TenantID: tx.Tenant, ErasureID: said.ErasureID, BatchID: said.BatchID, IsLast: said.Last,
				Holder: holder, Rows: said.Rows, OutOfReach: said.OutOfReach,
			}).On("CONFLICT DO NOTHING").Exec(ctx)
			if err != nil || !erasure.CompletedAt.IsZero() {
				return err
			}
			if waiting, err := waitingFor(ctx, tx, erasure.ID); err != nil || len(waiting[erasure.ID]) > 0 {
				return err
			}
			_, err = tx.ExecContext(ctx, `
				UPDATE erasures SET completed_at = now() WHERE id = ?0;
				UPDATE commands SET status = ?1, updated_at = now() WHERE id = ?0`, erasure.ID, commands.Applied)
			return err
		})
	}, facts.ErasureReported(holder))
}

type holder struct{ Holder string }

// waitingFor returns the holders that have not reported on the last batch, or on every batch that another has.
func waitingFor(ctx context.Context, tx *postgres.Tx, erasures ...uuid.UUID) (map[uuid.UUID][]holder, error) {
	return postgres.PerOwnerIn[holder](ctx, tx, erasures, bun.SafeQuery(`
		SELECT h.holder FROM jsonb_array_elements_text(?) AS h (holder), LATERAL (
			SELECT count(DISTINCT batch_id) FILTER (WHERE r.holder = h.holder) < count(DISTINCT batch_id)
				OR bool_or(is_last) IS NOT TRUE AS is_behind
			FROM erasure_reports r WHERE erasure_id = owner.id
		) progress WHERE is_behind`, facts.Holders))
}

// Receipt is an erasure, with what its holders have reported.
type Receipt struct {
	Erasure

	WaitingFor []string
	Lines      []Line
	OutOfReach []facts.OutsideCopy
}

// Line is how much went from one table or queue.
type Line struct {
	Service, Place string
	Rows           int
}

// Find returns a receipt, or nil.
func Find(ctx context.Context, db *postgres.DB, tenant, id uuid.UUID) (*Receipt, error) {
	found, err := receipts(ctx, db, tenant, func(q *bun.SelectQuery) *bun.SelectQuery { return q.Where("id = ?", id) })
	if len(found) == 0 {
		return nil, err
	}
	return &found[0], err
}

// List leaves out the daily runs that found nobody.
func List(ctx context.Context, db *postgres.DB, tenant uuid.UUID, request page.Request) ([]Receipt, error) {
	return receipts(ctx, db, tenant, func(q *bun.SelectQuery) *bun.SelectQuery {
		return q.Where("cause <> ? OR EXISTS (SELECT FROM erasure_reports WHERE erasure_id = erasure.id AND rows <> '{}')", Schedule).
			Apply(request.Of("created_at", "id"))
	})
}

func receipts(
	ctx context.Context,
	db *postgres.DB,
	tenant uuid.UUID,
	which func(*bun.SelectQuery) *bun.SelectQuery,
) ([]Receipt, error) {
	return postgres.Get(ctx, db, tenant, func(tx *postgres.Tx) ([]Receipt, error) {
		var erasures []Erasure
		err := tx.NewSelect().Model(&erasures).
			Where("NOT EXISTS (SELECT FROM commands WHERE id = erasure.id AND status = ?)", commands.Refused).
			Apply(which).Scan(ctx)
		if err != nil {
			return nil, err
		}
		var ids []uuid.UUID
		for _, erasure := range erasures {
			ids = append(ids, erasure.ID)
		}
		waiting, errWaiting := waitingFor(ctx, tx, ids...)
		lines, errLines := postgres.PerOwnerIn[Line](ctx, tx, ids, bun.Safe(`
			SELECT holder AS service, key AS place, sum(value::bigint)::bigint AS rows FROM erasure_reports, jsonb_each(rows)
			WHERE erasure_id = owner.id GROUP BY 1, 2 ORDER BY 1, 2`))
		copies, errCopies := postgres.PerOwnerIn[facts.OutsideCopy](ctx, tx, ids, bun.Safe(`
			SELECT DISTINCT kind, name FROM erasure_reports, jsonb_to_recordset(nullif(out_of_reach, 'null')) AS (kind text, name text)
			WHERE erasure_id = owner.id ORDER BY 1, 2`))
		// The last report may have come since the erasures were read, and one that waits for nobody must be complete.
		ends, errEnds := postgres.PerOwnerIn[struct{ CompletedAt time.Time }](ctx, tx, ids,
			bun.Safe(`SELECT completed_at FROM erasures WHERE id = owner.id`))

		all := make([]Receipt, len(erasures))
		for i, erasure := range erasures {
			for _, end := range ends[erasure.ID] {
				erasure.CompletedAt = end.CompletedAt
			}
			all[i] = Receipt{
				Erasure:    erasure,
				Lines:      lines[erasure.ID],
				OutOfReach: slices.Concat(copies[erasure.ID], []facts.OutsideCopy{{Kind: facts.InBackup}}),
			}
			for _, behind := range waiting[erasure.ID] {
				all[i].WaitingFor = append(all[i].WaitingFor, behind.Holder)
			}
		}
		return all, cmp.Or(errWaiting, errLines, errCopies, errEnds)
	})
}
