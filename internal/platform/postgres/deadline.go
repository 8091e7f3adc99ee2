package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
)

// deadline ends a statement that has gone unanswered for that long, so that no
// worker waits for ever on a server that vanished. The server's own
// statement_timeout cannot do that. A caller's own deadline replaces it. pgx takes it as a tracer.
type deadline time.Duration

type cancelKey struct{}

func (d deadline) TraceQueryStart(ctx context.Context, _ *pgx.Conn, _ pgx.TraceQueryStartData) context.Context {
	if _, has := ctx.Deadline(); has {
		return ctx
	}
	ctx, cancel := context.WithTimeout(ctx, time.Duration(d))
	return context.WithValue(ctx, cancelKey{}, cancel)
}

func (deadline) TraceQueryEnd(ctx context.Context, _ *pgx.Conn, _ pgx.TraceQueryEndData) {
	// There is none if the caller had a deadline, nor in a batch, for whose statements pgx calls only this.
	if cancel, ok := ctx.Value(cancelKey{}).(context.CancelFunc); ok {
		cancel()
	}
}
