package main

import (
	"context"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"cortex/internal/devstack"
	"cortex/internal/facts"
)

// The small data set must have something for every read to find, and every lead needs a stranger.
const minLeads, maxLeads = 10_000, 5_000_000

//go:embed year.sql
var year string

// series is a kind of generated id. Those that only year.sql uses are named there.
type series int

const (
	leadIDs series = iota + 1
	personIDs
	submissionIDs
	propertyIDs
)

// idOf is the function of that name in year.sql. Like real ids, these grow with time.
func idOf(s series, n int) uuid.UUID {
	return uuid.MustParse(fmt.Sprintf("%08x000070008000%012x", int(s), n))
}

// generateOnce leaves a stopped system in dir. Nothing is measured meanwhile, so PostgreSQL need not sync until the
// end.
func (b *bench) generateOnce(ctx context.Context, dir string, leads int) error {
	finished := filepath.Join(dir, "generated")
	if _, err := os.Stat(finished); err == nil {
		return nil
	}
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	err := b.withSystem(ctx, dir, devstack.Options{NoFsync: true}, func(s *system) error {
		s.leads = leads
		return b.generate(ctx, s)
	})
	if err != nil {
		return err
	}
	syscall.Sync()
	return os.WriteFile(finished, nil, 0o600)
}

// generate writes a year of leads straight into the tables, as the services would have left them.
func (b *bench) generate(ctx context.Context, s *system) error {
	b.note("  generating %d leads", s.leads)
	started := time.Now()
	if err := s.generateProperties(ctx); err != nil {
		return err
	}
	group, filling := errgroup.WithContext(ctx)
	for schema, fill := range map[string]struct {
		db   *pgx.Conn
		rows func() error
	}{
		"tracking": {s.tracking, func() error { return run(filling, s.tracking, year) }},
		"identity": {s.identity, func() error { return s.generatePeople(filling) }},
	} {
		group.Go(func() error {
			// The replica's role skips triggers, and so the checks of foreign keys.
			err := run(filling, fill.db, fmt.Sprintf(`
				SET search_path = %s; SET session_replication_role = replica; SET work_mem = '256MB'; SET jit = off;
				SET cortex.tenant_id = '%s'; SET bench.leads = %d`, schema, s.tenant.ID, s.leads))
			if err != nil {
				return err
			}
			if err := fill.rows(); err != nil {
				return err
			}
			return run(filling, fill.db, `RESET ALL`, `VACUUM ANALYZE`, `CHECKPOINT`)
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	b.note("  it took %s", time.Since(started).Round(time.Second))
	return b.noteSizes(ctx, s)
}

// generateProperties copies the tenant's property under the ids that year.sql uses. The graph reads their names from
// institutional.
func (s *system) generateProperties(ctx context.Context) error {
	db, err := pgx.Connect(ctx, s.Databases[facts.Institutional])
	if err != nil {
		return err
	}
	defer func() { _ = db.Close(ctx) }()
	for n := 0; n < 5 && err == nil; n++ {
		_, err = db.Exec(ctx, `
			INSERT INTO institutional.properties SELECT changed.*
			FROM institutional.properties p, jsonb_populate_record(p, $1) changed WHERE p.id = $2`,
			map[string]any{"id": idOf(propertyIDs, n), "name": fmt.Sprint("Campus ", n)}, s.tenant.PropertyID)
	}
	return err
}

func run(ctx context.Context, db *pgx.Conn, scripts ...string) error {
	for _, script := range scripts {
		if _, err := db.Exec(ctx, script); err != nil {
			return err
		}
	}
	return nil
}

// noteSizes reports the bytes of each large table's rows, with their indexes.
func (b *bench) noteSizes(ctx context.Context, s *system) error {
	var (
		table        string
		count, bytes float64
	)
	for _, db := range []*pgx.Conn{s.tracking, s.identity} {
		rows, _ := db.Query(ctx, `
			SELECT coalesce(pg_partition_root(oid), oid)::regclass::text, sum(greatest(reltuples, 0)::float8),
			sum(pg_total_relation_size(oid))::float8
			FROM pg_class WHERE relkind = 'r' GROUP BY 1 HAVING sum(reltuples) >= $1 ORDER BY 3 DESC`, largeTable)
		if _, err := pgx.ForEachRow(rows, []any{&table, &count, &bytes}, func() error {
			b.note("  %-30s %9.0f rows of %4.0f bytes", table, count, bytes/count)
			return nil
		}); err != nil {
			return err
		}
	}
	return nil
}
