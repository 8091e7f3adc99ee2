package postgres_test

import (
	"context"
	"net"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"cortex/internal/devstack/teststack"
	"cortex/internal/platform/postgres"
)

const shortIdleTimeout = 3 * time.Second

// link is a network that can fall silent: it then drops what is sent, and tells the server of no close.
type link struct {
	t      *testing.T
	silent atomic.Bool
}

func (l *link) dial(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	l.t.Cleanup(func() { _ = conn.Close() })
	return linkConn{Conn: conn, link: l}, nil
}

type linkConn struct {
	net.Conn
	link *link
}

func (c linkConn) Write(p []byte) (int, error) {
	if c.link.silent.Load() {
		return len(p), nil
	}
	return c.Conn.Write(p)
}

func (c linkConn) Close() error {
	if c.link.silent.Load() {
		return nil
	}
	return c.Conn.Close()
}

func openReplica(t *testing.T, url string) (*postgres.DB, *link) {
	t.Helper()
	network := &link{t: t}
	db, err := postgres.OpenImpatient(t.Context(), url, "tracking", shortIdleTimeout, network.dial)
	require.NoError(t, err)
	t.Cleanup(db.Close)
	return db, network
}

func TestALockOutlastsTheIdleTimeoutWhileItsHolderWorks(t *testing.T) {
	t.Parallel()
	db, _ := openReplica(t, teststack.Database(t, "tracking"))

	var held int
	err := db.WithLock(t.Context(), "a test", func(ctx context.Context) error {
		return db.AcrossTenants(ctx, func(tx *postgres.Tx) error {
			if _, err := tx.ExecContext(ctx, `SELECT pg_sleep(?)`, shortIdleTimeout.Seconds()+1); err != nil {
				return err
			}
			return tx.NewRaw(`
				SELECT count(*) FROM pg_locks JOIN pg_database ON pg_database.oid = database
				WHERE locktype = 'advisory' AND datname = current_database()`).Scan(ctx, &held)
		})
	})

	require.NoError(t, err)
	require.Equal(t, 1, held)
}

func TestAHolderThatFallsSilentStopsWorkAndLosesItsLock(t *testing.T) {
	t.Parallel()
	url := teststack.Database(t, "tracking")
	first, network := openReplica(t, url)
	second, _ := openReplica(t, url)
	ctx, cancel := context.WithTimeout(t.Context(), teststack.Patience)
	defer cancel()

	err := first.WithLock(ctx, "a test", func(ctx context.Context) error {
		network.silent.Store(true)
		<-ctx.Done()
		return ctx.Err()
	})
	require.ErrorContains(t, err, "keep the lock on a test")

	require.NoError(t, second.WithLock(ctx, "a test", func(context.Context) error { return nil }))
}
