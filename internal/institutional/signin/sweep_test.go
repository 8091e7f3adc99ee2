package signin

import (
	"crypto/rand"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"cortex/internal/devstack/teststack"
	"cortex/internal/platform/postgres"
)

func TestASweepDeletesOnlyTheCountersThatHaveExpired(t *testing.T) {
	t.Parallel()
	db := teststack.Open(t, "institutional")
	expired, live := []byte(rand.Text()), []byte(rand.Text())
	args := postgres.Args{"expired": expired, "live": live}
	require.NoError(t, db.AcrossTenants(t.Context(), func(tx *postgres.Tx) error {
		_, err := tx.ExecContext(t.Context(), `
			INSERT INTO sign_in_attempts (counter_hash, failures, expires_at)
			VALUES (?expired, 1, now() - interval '1 hour'), (?live, 1, now() + interval '1 hour')`, args)
		return err
	}))

	require.NoError(t, Sweep(t.Context(), db, time.Now()))

	var kept [][]byte
	require.NoError(t, db.AcrossTenants(t.Context(), func(tx *postgres.Tx) error {
		const query = `SELECT counter_hash FROM sign_in_attempts WHERE counter_hash IN (?expired, ?live)`
		return tx.NewRaw(query, args).Scan(t.Context(), &kept)
	}))
	require.Equal(t, [][]byte{live}, kept)
}
