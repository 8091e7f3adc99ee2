package postgres

import (
	"context"
	"io"
	"net"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgproto3"
	"github.com/stretchr/testify/require"
)

func TestAStatementToAServerThatFellSilentEnds(t *testing.T) {
	t.Parallel()
	config, err := pgx.ParseConfig("postgres://127.0.0.1/db?sslmode=disable")
	require.NoError(t, err)
	config.Tracer = deadline(time.Millisecond)
	config.DialFunc = func(context.Context, string, string) (net.Conn, error) {
		client, server := net.Pipe()
		go func() {
			backend := pgproto3.NewBackend(server, server)
			_, _ = backend.ReceiveStartupMessage()
			backend.Send(&pgproto3.AuthenticationOk{})
			backend.Send(&pgproto3.ReadyForQuery{TxStatus: 'I'})
			_ = backend.Flush()
			_, _ = io.Copy(io.Discard, server)
		}()
		return client, nil
	}
	conn, err := pgx.ConnectConfig(t.Context(), config)
	require.NoError(t, err)

	_, err = conn.Exec(t.Context(), "SELECT 1")

	require.ErrorIs(t, err, context.DeadlineExceeded)
}

func TestACallerMayAllowAStatementLonger(t *testing.T) {
	t.Parallel()
	allowed := time.Now().Add(time.Hour)
	ctx, cancel := context.WithDeadline(t.Context(), allowed)
	defer cancel()

	ends, _ := deadline(time.Minute).TraceQueryStart(ctx, nil, pgx.TraceQueryStartData{}).Deadline()

	require.Equal(t, allowed, ends)
}
