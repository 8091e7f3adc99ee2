package main

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"cortex/internal/platform/worker"
)

const (
	warmUps = 5
	// samplesPerSecond is the least that a read gets for each second of a turn, however long they take.
	samplesPerSecond = 20
	// largeTable is the rows from which a sequential scan counts.
	largeTable = 10_000
	// statsDelay is the longest that an idle connection keeps its counts from pg_stat_user_tables.
	statsDelay = 11 * time.Second
)

// reads compares each read's p95 on the large data set with the small, and reports the worst.
func (b *bench) reads(ctx context.Context) (row, error) {
	r := row{target: "at most 1.5×, no sequential scan"}
	err := b.withPair(ctx, func(large, small *system) error {
		before, err := large.scans(ctx)
		if err != nil {
			return err
		}
		all, within := reads(time.Now()), 0
		for _, read := range all {
			took, sizes, err := b.time(ctx, read, large, small)
			if err != nil {
				return fmt.Errorf("%s: %w", read.name, err)
			}
			slow, quick := percentile(took[0], 95), percentile(took[1], 95)
			b.note("  %-30s p95 %6.1f ms beside %6.1f: %5.2f× (%d times; p95 of %.0f bytes beside %.0f)",
				read.name, slow, quick, slow/quick, len(took[0]), percentile(sizes[0], 95), percentile(sizes[1], 95))
			if slow/quick <= 1.5 {
				within++
			}
			if slow/quick > r.ratio {
				r.ratio = slow / quick
				r.measured = fmt.Sprintf("p95 %.1f ms, %s", slow, read.name)
				r.beside = fmt.Sprintf("%.1f at a tenth", quick)
			}
		}
		scanned, err := large.scans(ctx)
		maps.DeleteFunc(scanned, func(table string, scans int) bool {
			known, wasLarge := before[table]
			return !wasLarge || scans == known
		})
		b.note("  large tables scanned: %v", slices.Sorted(maps.Keys(scanned)))
		r.what = fmt.Sprintf(
			"Worst of %d reads of %d leads (%d within, %d tables scanned)",
			len(all),
			b.leads,
			within,
			len(scanned),
		)
		r.holds = within == len(all) && len(scanned) == 0
		return err
	})
	return r, err
}

// time asks each system in turn, one request at a time, and returns each one's milliseconds and bytes.
func (b *bench) time(ctx context.Context, read read, systems ...*system) (took, sizes [][]float64, err error) {
	took, sizes = make([][]float64, len(systems)), make([][]float64, len(systems))
	for n, started := -warmUps,
		time.Now(); n < int(b.turn.Seconds()*samplesPerSecond) || time.Since(started) < b.turn; n++ {
		for i, s := range systems {
			variables, asked := read.variables(s), time.Now()
			data, err := s.Query(ctx, read.query, variables)
			if n >= 0 {
				took[i] = append(took[i], milliseconds(time.Since(asked)))
				sizes[i] = append(sizes[i], float64(len(data.Raw)))
			}
			if err != nil {
				return nil, nil, err
			}
			if !data.Get(read.some).Exists() {
				return nil, nil, fmt.Errorf("the answer has no %s: %s", read.some, data.Raw)
			}
		}
	}
	return took, sizes, nil
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// scans returns how often each large table has been read from end to end, by anybody.
func (s *system) scans(ctx context.Context) (map[string]int, error) {
	worker.Sleep(ctx, statsDelay)
	var (
		counts = map[string]int{}
		table  string
		scans  int
	)
	for _, db := range []*pgx.Conn{s.tracking, s.identity} {
		rows, _ := db.Query(ctx, `
			SELECT relid::regclass::text, seq_scan FROM pg_stat_user_tables JOIN pg_class ON oid = relid
			WHERE reltuples >= $1`, largeTable)
		if _, err := pgx.ForEachRow(rows, []any{&table, &scans}, func() error {
			counts[table] = scans
			return nil
		}); err != nil {
			return nil, err
		}
	}
	return counts, nil
}
