// Package reencrypt moves identity's encrypted values to the current key. Begin with [Job.Run].
//
// A ciphertext starts with its key's id, so the rows themselves say what is left to do, and a run that was interrupted
// is simply run again.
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

// These bound how many rows one transaction looks at. Its tenant's submissions wait for it.
const (
	DefaultBatch = 500
	MaxBatch     = 10_000
)

// Column holds values that the vault has bound to their row's id and tenant_id.
type Column struct{ Table, Name string }

func (c Column) String() string { return c.Table + "." + c.Name }

// Columns is every encrypted column of identity.
var Columns = []Column{
	{Table: "attributes", Name: "value_encrypted"},
	{Table: "browser_details", Name: "details_encrypted"},
	{Table: "commands", Name: "reason_encrypted"},
	{Table: "matching_weights", Name: "placeholders_encrypted"},
}

// Progress is how far a run is through one column.
type Progress struct {
	Column Column
	// Total is the rows that there were at the start.
	Total     int64
	Checked   int64
	Rewritten int64
}

// Job works on the values that are not under the current key.
type Job struct {
	People people.Store
	// Current is how the current key's ciphertexts start.
	Current []byte
	Batch   int
}

// Run rewrites every such value, and reports after each batch. It is safe beside the services, and beside another run.
// A value that cannot be decrypted is left as it is, and makes the run fail once the others are done.
func (j Job) Run(ctx context.Context, report func(Progress)) error {
	if j.Batch < 1 || j.Batch > MaxBatch {
		return fmt.Errorf("a batch is 1 to %d rows, not %d", MaxBatch, j.Batch)
	}
	var unreadable unreadableValues
	for _, column := range Columns {
		if err := j.rewriteColumn(ctx, column, report, &unreadable); err != nil {
			return fmt.Errorf("re-encrypt %s: %w", column, err)
		}
	}
	return unreadable.err()
}

func (j Job) rewriteColumn(
	ctx context.Context, column Column, report func(Progress), unreadable *unreadableValues,
) error {
	progress := Progress{Column: column}
	err := j.People.DB.AcrossTenants(ctx, func(tx *postgres.Tx) (err error) {
		progress.Total, err = tx.NewSelect().Table(column.Table).Count(ctx)
		return err
	})
	if err != nil {
		return fmt.Errorf("count the rows: %w", err)
	}
	return j.forEachBatch(ctx, column, func(tenant uuid.UUID, ids []uuid.UUID) error {
		rewritten, err := j.rewriteBatch(ctx, column, tenant, ids, unreadable)
		if err != nil {
			return err
		}
		progress.Checked += int64(len(ids))
		progress.Rewritten += int64(rewritten)
		report(progress)
		return nil
	})
}

// Remaining counts the values that are not under the current key.
func (j Job) Remaining(ctx context.Context) (int64, error) {
	var remaining int64
	for _, column := range Columns {
		err := j.forEachBatch(ctx, column, func(tenant uuid.UUID, ids []uuid.UUID) error {
			return j.People.DB.InTenant(ctx, tenant, func(tx *postgres.Tx) error {
				count, err := j.selectStale(tx, column, ids).Count(ctx)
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

// forEachBatch reads a table's primary key once, in batches. It calls fn with each tenant's rows of each batch.
func (j Job) forEachBatch(ctx context.Context, column Column, fn func(tenant uuid.UUID, ids []uuid.UUID) error) error {
	type key struct{ ID, TenantID uuid.UUID }
	var last key
	for {
		var batch []key
		err := j.People.DB.AcrossTenants(ctx, func(tx *postgres.Tx) error {
			return tx.NewSelect().Table(column.Table).
				Column("id", "tenant_id").
				Where("(id, tenant_id) > (?, ?)", last.ID, last.TenantID).
				Order("id", "tenant_id").
				Limit(int64(j.Batch)).
				Scan(ctx, &batch)
		})
		if err != nil {
			return fmt.Errorf("list the next rows: %w", err)
		}
		if len(batch) == 0 {
			return nil
		}
		last = batch[len(batch)-1]

		byTenant := map[uuid.UUID][]uuid.UUID{}
		for _, row := range batch {
			byTenant[row.TenantID] = append(byTenant[row.TenantID], row.ID)
		}
		for tenant, ids := range byTenant {
			if err := fn(tenant, ids); err != nil {
				return err
			}
		}
	}
}

// selectStale selects those of the rows whose value is not under the current key.
func (j Job) selectStale(tx *postgres.Tx, column Column, ids []uuid.UUID) *bun.SelectQuery {
	return tx.NewSelect().Table(column.Table).
		Where("id = ANY (?::uuid[])", pgdialect.Array(ids)).
		Where("substr(?column, 1, ?length) <> ?prefix", postgres.Args{
			"column": bun.Ident(column.Name),
			"length": len(j.Current),
			"prefix": j.Current,
		})
}

// rewriteBatch returns how many values it rewrote. It takes the tenant's lock, as merges and erasures do, so it cannot
// deadlock with them. It locks the rows too, so a value that anybody else clears meanwhile is never put back.
func (j Job) rewriteBatch(
	ctx context.Context, column Column, tenant uuid.UUID, ids []uuid.UUID, unreadable *unreadableValues,
) (int, error) {
	var rewrittenIDs []uuid.UUID
	err := j.People.Edit(ctx, tenant, uuid.Nil, func(editor *people.Editor) error {
		var stale []struct {
			ID    uuid.UUID
			Value []byte
		}
		err := j.selectStale(editor.Tx, column, ids).
			ColumnExpr("id, ? AS value", bun.Ident(column.Name)).
			For("NO KEY UPDATE").
			Scan(ctx, &stale)
		if err != nil {
			return fmt.Errorf("load the values: %w", err)
		}

		var ciphertexts [][]byte
		for _, row := range stale {
			value, err := j.People.Vault.Decrypt(tenant, row.ID, row.Value)
			if err != nil {
				unreadable.add(column, err)
				continue
			}
			ciphertext, err := j.People.Vault.Encrypt(tenant, row.ID, value)
			if err != nil {
				return err
			}
			rewrittenIDs = append(rewrittenIDs, row.ID)
			ciphertexts = append(ciphertexts, ciphertext)
		}
		return storeCiphertexts(ctx, editor.Tx, column, rewrittenIDs, ciphertexts)
	})
	return len(rewrittenIDs), err
}

func storeCiphertexts(
	ctx context.Context, tx *postgres.Tx, column Column, ids []uuid.UUID, ciphertexts [][]byte,
) error {
	if len(ids) == 0 {
		return nil
	}
	_, err := tx.ExecContext(ctx, `
		UPDATE ?table stored
		SET ?column = fresh.value
		FROM unnest(?ids::uuid[], ?ciphertexts::bytea[]) AS fresh (id, value)
		WHERE stored.id = fresh.id`,
		postgres.Args{
			"table":       bun.Ident(column.Table),
			"column":      bun.Ident(column.Name),
			"ids":         pgdialect.Array(ids),
			"ciphertexts": pgdialect.Array(ciphertexts),
		})
	if err != nil {
		return fmt.Errorf("store the values: %w", err)
	}
	return nil
}

// unreadableValues counts the values that could not be decrypted, and remembers the first.
type unreadableValues struct {
	count int
	first error
}

func (u *unreadableValues) add(column Column, err error) {
	u.count++
	if u.first == nil {
		u.first = fmt.Errorf("%s: %w", column, err)
	}
}

func (u *unreadableValues) err() error {
	if u.count == 0 {
		return nil
	}
	return fmt.Errorf("values that no key in use can read: %d. "+
		"If they came from a backup, see cortex keys restore. The first is in %w", u.count, u.first)
}
