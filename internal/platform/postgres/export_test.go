package postgres

import (
	"context"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

// OpenImpatient is [Open] with a shorter wait for an idle transaction, and with connections made by dial.
func OpenImpatient(ctx context.Context, url, schema string, idle time.Duration, dial pgconn.DialFunc) (*DB, error) {
	db, err := open(ctx, url, schema, func(config *pgxpool.Config) {
		milliseconds := strconv.FormatInt(idle.Milliseconds(), 10)
		config.ConnConfig.RuntimeParams["idle_in_transaction_session_timeout"] = milliseconds
		config.ConnConfig.DialFunc = dial
	})
	if err != nil {
		return nil, err
	}
	db.idleTimeout = idle
	return db, nil
}
