// Package postgres opens a service's database and runs transactions under
// row-level security. A query has no way in but a transaction that has named
// its tenant.
package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect/pgdialect"

	"cortex/internal/platform/admission"
)

const (
	defaultPoolSize       = 10
	jobsPoolSize          = 2
	defaultConnectTimeout = 5 * time.Second
	statementTimeout      = 5 * time.Minute

	// idleTimeout is how long the server lets a transaction wait for its next statement.
	idleTimeout = time.Minute
)

// DB is one service's database.
type DB struct {
	pool   *pgxpool.Pool
	bun    *bun.DB
	schema string
	// idleTimeout is the constant of that name, unless a test has shortened it.
	idleTimeout time.Duration
	// turns shares the connections between tenants. It is nil unless [OpenForQueries] opened the database.
	turns *admission.Semaphore
}

// Open returns the database of the service that owns this schema. It connects on first use.
func Open(ctx context.Context, url, schema string) (*DB, error) { return open(ctx, url, schema) }

func open(ctx context.Context, url, schema string, options ...func(*pgxpool.Config)) (*DB, error) {
	// bun writes its arguments into the SQL, so preparing a statement would gain nothing.
	pool, err := openPool(ctx, url, schema, pgx.QueryExecModeSimpleProtocol, options...)
	if err != nil {
		return nil, err
	}
	return &DB{
		pool:        pool,
		bun:         bun.NewDB(stdlib.OpenDBFromPool(pool), pgdialect.New()),
		schema:      schema,
		idleTimeout: idleTimeout,
	}, nil
}

// OpenPool returns plain pgx connections with prepared statements, for a path
// too hot for bun. Its transactions must start with [QueueTenant].
func OpenPool(ctx context.Context, url, schema string) (*pgxpool.Pool, error) {
	return openPool(ctx, url, schema, pgx.QueryExecModeCacheStatement, func(config *pgxpool.Config) {
		config.PrepareConn = replanAsTablesGrow
	})
}

// OpenForJobs returns the few connections on which River keeps track of jobs. The jobs' own work uses a [DB].
func OpenForJobs(ctx context.Context, url, schema string) (*pgxpool.Pool, error) {
	return openPool(ctx, url, schema, pgx.QueryExecModeCacheDescribe, func(config *pgxpool.Config) {
		config.MaxConns = jobsPoolSize
		config.MinConns = 0
		config.ConnConfig.Tracer = deadline(idleTimeout) // each statement is small, and no job starts while one hangs
	})
}

// Ping reports whether the database answers.
func (db *DB) Ping(ctx context.Context) error { return db.pool.Ping(ctx) }

// Close waits for the transactions in flight.
func (db *DB) Close() {
	_ = db.bun.Close() // it only hands connections back to the pool
	db.pool.Close()
}

func openPool(
	ctx context.Context, url, schema string, mode pgx.QueryExecMode, options ...func(*pgxpool.Config),
) (*pgxpool.Pool, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, fmt.Errorf("database URL: %w", err)
	}
	if !strings.Contains(url, "pool_max_conns") {
		config.MaxConns = defaultPoolSize
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = defaultConnectTimeout
	}
	config.PingTimeout = cmp.Or(config.PingTimeout, config.ConnConfig.ConnectTimeout)
	config.ConnConfig.Tracer = deadline(statementTimeout)
	config.ConnConfig.DefaultQueryExecMode = mode
	config.ConnConfig.RuntimeParams["search_path"] = schema
	config.ConnConfig.RuntimeParams["timezone"] = "UTC"
	config.ConnConfig.RuntimeParams["client_encoding"] = "UTF8"
	// A commit is what Cortex acknowledges, whatever the server's default is.
	config.ConnConfig.RuntimeParams["synchronous_commit"] = "on"
	// A replica that vanishes without closing its connection must not keep its locks.
	config.ConnConfig.RuntimeParams["idle_in_transaction_session_timeout"] = strconv.FormatInt(
		idleTimeout.Milliseconds(),
		10,
	)
	// That timeout misses one that vanishes halfway through a batch, and the system's own probes start after two hours.
	config.ConnConfig.RuntimeParams["tcp_keepalives_idle"] = "30"
	config.ConnConfig.RuntimeParams["tcp_keepalives_interval"] = "10"
	config.ConnConfig.RuntimeParams["tcp_keepalives_count"] = "3"
	// Compiling a query, or starting workers for it, takes longer than these queries run.
	config.ConnConfig.RuntimeParams["jit"] = "off"
	config.ConnConfig.RuntimeParams["max_parallel_workers_per_gather"] = "0"
	// The default of 4 is for spinning disks, and has a list scan a whole table sooner than follow an index.
	config.ConnConfig.RuntimeParams["random_page_cost"] = "1.1"
	if mode == pgx.QueryExecModeCacheStatement {
		// A statement is planned once, perhaps while its tables are still empty.
		config.ConnConfig.RuntimeParams["plan_cache_mode"] = "force_generic_plan"
		config.ConnConfig.RuntimeParams["enable_seqscan"] = "off"
	}
	config.AfterConnect = requireRowSecurity
	for _, option := range options {
		option(config)
	}
	return pgxpool.NewWithConfig(ctx, config)
}

func requireRowSecurity(ctx context.Context, conn *pgx.Conn) error {
	var bypasses bool
	err := conn.QueryRow(ctx, `SELECT rolsuper OR rolbypassrls FROM pg_roles WHERE rolname = current_user`).
		Scan(&bypasses)
	if err == nil && bypasses {
		return errors.New(
			"the database user bypasses row-level security: give each service an ordinary user of its own",
		)
	}
	return err
}
