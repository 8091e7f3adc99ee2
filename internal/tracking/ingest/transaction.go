package ingest

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgxpool"
)

// transaction queues its statements, so that BEGIN travels with the first of them and COMMIT with the last.
type transaction struct {
	*pgx.Batch

	conn *pgxpool.Conn
}

// transact commits what fn has sent or queued, unless any of it fails.
func transact(ctx context.Context, pool *pgxpool.Pool, fn func(*transaction) error) error {
	return pool.AcquireFunc(ctx, func(conn *pgxpool.Conn) error {
		tx := &transaction{&pgx.Batch{}, conn}
		tx.Queue(`BEGIN`)
		err := fn(tx)
		if err == nil {
			tx.Queue(`COMMIT`) // the server skips it if a statement before it fails
			err = tx.send(ctx)
		}
		if err != nil {
			_, _ = conn.Exec(ctx, `ROLLBACK`) // the pool closes a connection that is left in a transaction
		}
		return err
	})
}

// send runs what is queued, in one round trip.
func (tx *transaction) send(ctx context.Context) error {
	queued := tx.Batch
	tx.Batch = &pgx.Batch{}
	return tx.conn.SendBatch(ctx, queued).Close()
}

// eachRow reads a queued query's rows into scans, calling fn after each.
func eachRow(scans []any, fn func()) func(pgx.Rows) error {
	return func(rows pgx.Rows) error {
		_, err := pgx.ForEachRow(rows, scans, func() error {
			fn()
			return nil
		})
		return err
	}
}

// column is an array argument with one value of each row. Unlike a slice, pgx reads it without reflection.
func column[Row, Value any](rows []Row, value func(Row) Value) pgtype.ArrayGetter {
	return array[Row, Value]{rows, value}
}

type array[Row, Value any] struct {
	rows  []Row
	value func(Row) Value
}

func (a array[Row, Value]) Dimensions() []pgtype.ArrayDimension {
	return []pgtype.ArrayDimension{{Length: int32(len(a.rows)), LowerBound: 1}} //nolint:gosec // a batch is far smaller
}

func (a array[Row, Value]) Index(i int) any { return a.value(a.rows[i]) }

func (a array[Row, Value]) IndexType() any {
	var zero Value
	return zero
}
