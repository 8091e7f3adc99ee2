// Package reencrypt moves identity's encrypted values to the current key. A
// ciphertext starts with its key's id, so the rows themselves say what is left
// to do, and a run that was interrupted is simply run again.
package reencrypt

import (
	"context"
	"fmt"

	"github.com/google/uuid"
	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect/pgdialect"

	"cortex/internal/identity/people"
	"cortex/internal/platform/postgres"
)

// How many rows one transaction looks at. Its tenant's submissions wait for it.
const (
	DefaultBatch = 500
	MaxBatch     = 10_000
)

// Column holds values that the vault has bound to their row's id and tenant_id.
type Column struct{ Table, Name string }

func (c Column) String() string { return c.Table + "." + c.Name }

// Columns is every encrypted column of identity.
var Columns = []Column{
	{"attributes", "value_encrypted"},
	{"commands", "reason_encrypted"},
	{"matching_weights", "placeholders_encrypted"},
}

// Progress is how far a run is through one column.
type Progress struct {
	Column Column
	// Total is the rows that there were at the start.
	Total, Checked, Rewritten int64
}

// Job works on the values that are not under the current key.
type Job struct {
	People people.Store
	// Current is how the current key's ciphertexts start.
	Current []byte
	Batch   int
}

// Run rewrites them all, and reports after each batch. It is safe beside the
// services, and beside another run. A value that cannot be read is left as it
// is, and makes the run fail once the others are done.
func (j Job) Run(ctx context.Context, report func(Progress)) error {
	if j.Batch < 1 || j.Batch > MaxBatch {
		return fmt.Errorf("a batch is 1 to %d rows, not %d", MaxBatch, j.Batch)
	}
	var unreadable failures
	for _, column := range Columns {
		progress := Progress{Column: column}
		err := j.People.DB.AcrossTenants(ctx, func(tx *postgres.Tx) (err error) {
			progress.Total, err = tx.NewSelect().Table(column.Table).Count(ctx)
			return err
		})
		if err != nil {
			return err
		}
		err = j.walk(ctx, column, func(tenant uuid.UUID, ids []uuid.UUID) error {
			rewritten, err := j.rewrite(ctx, column, tenant, ids, &unreadable)
			if err == nil {
				progress.Checked += int64(len(ids))
				progress.Rewritten += int64(rewritten)
				report(progress)
			}
			return err
		})
		if err != nil {
			return fmt.Errorf("re-encrypt %s: %w", column, err)
		}
	}
	return unreadable.err()
}

// Remaining counts them.
func (j Job) Remaining(ctx context.Context) (remaining int64, err error) {
	for _, column := range Columns {
		err := j.walk(ctx, column, func(tenant uuid.UUID, ids []uuid.UUID) error {
			return j.People.DB.InTenant(ctx, tenant, func(tx *postgres.Tx) error {
				count, err := j.stale(tx, column, ids).Count(ctx)
				remaining += count
				return err
			})
		})
		if err != nil {
			return 0, fmt.Errorf("check %s: %w", column, err)
		}
	}
	return remaining, nil
}

// walk reads a table's key once, in batches, and gives fn each tenant's share of each batch.
func (j Job) walk(ctx context.Context, column Column, fn func(tenant uuid.UUID, ids []uuid.UUID) error) error {
	type key struct{ ID, TenantID uuid.UUID }
	for last := (key{}); ; {
		var batch []key
		err := j.People.DB.AcrossTenants(ctx, func(tx *postgres.Tx) error {
			return tx.NewSelect().Table(column.Table).Column("id", "tenant_id").
				Where("(id, tenant_id) > (?, ?)", last.ID, last.TenantID).
				Order("id", "tenant_id").Limit(int64(j.Batch)).Scan(ctx, &batch)
		})
		if err != nil || len(batch) == 0 {
			return err
		}
		shares := map[uuid.UUID][]uuid.UUID{}
		for _, last = range batch {
			shares[last.TenantID] = append(shares[last.TenantID], last.ID)
		}
		for tenant, ids := range shares {
			if err := fn(tenant, ids); err != nil {
				return err
			}
		}
	}
}

func (j Job) stale(tx *postgres.Tx, column Column, ids []uuid.UUID) *bun.SelectQuery {
	return tx.NewSelect().Table(column.Table).Where("id = ANY (?::uuid[])", pgdialect.Array(ids)).
		Where("substr(?, 1, ?) <> ?", bun.Ident(column.Name), len(j.Current), j.Current)
}

// rewrite takes the tenant's lock, as merges and erasures do, so it cannot deadlock with them. It
// locks the rows too, so a value that anybody else deletes or clears meanwhile is never put back.
func (j Job) rewrite(
	ctx context.Context,
	column Column,
	tenant uuid.UUID,
	ids []uuid.UUID,
	unreadable *failures,
) (int, error) {
	var (
		done   []uuid.UUID
		values [][]byte
	)
	err := j.People.Change(ctx, tenant, uuid.Nil, func(ledger *people.Ledger) error {
		var rows []struct {
			ID    uuid.UUID
			Value []byte
		}
		err := j.stale(ledger.Tx, column, ids).
			ColumnExpr("id, ? AS value", bun.Ident(column.Name)).
			For("NO KEY UPDATE").
			Scan(ctx, &rows)
		if err != nil || len(rows) == 0 {
			return err
		}
		for _, row := range rows {
			value, err := j.People.Vault.Decrypt(tenant, row.ID, row.Value)
			if err != nil {
				unreadable.add(column, err)
				continue
			}
			encrypted, err := j.People.Vault.Encrypt(tenant, row.ID, value)
			if err != nil {
				return err
			}
			done, values = append(done, row.ID), append(values, encrypted)
		}
		_, err = ledger.ExecContext(
			ctx,
			`UPDATE ? t SET ? = fresh.value FROM unnest(?::uuid[], ?::bytea[]) AS fresh (id, value) WHERE t.id = fresh.id`,
			bun.Ident(column.Table),
			bun.Ident(column.Name),
			pgdialect.Array(done),
			pgdialect.Array(values),
		)
		return err
	})
	return len(done), err
}

// failures counts the values that could not be read, and remembers the first.
type failures struct {
	count int
	first error
}

func (f *failures) add(column Column, err error) {
	if f.count++; f.first == nil {
		f.first = fmt.Errorf("%s: %w", column, err)
	}
}

func (f *failures) err() error {
	if f.count == 0 {
		return nil
	}
	return fmt.Errorf(
		"values that no key in use can read: %d. If they came from a backup, see cortex keys restore. The first is in %w",
		f.count,
		f.first,
	)
}
