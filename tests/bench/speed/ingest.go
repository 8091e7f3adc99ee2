package main

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"cortex/internal/platform/ids"
)

const eventsPerBatch = 20

// single compares group commit with a transaction for each request.
func (b *bench) single(ctx context.Context) ([]row, error) {
	var grouped, alone float64
	err := b.withEmpty(ctx, func(s *system) error {
		return b.withUngroupedEdge(ctx, s, func(address string) (err error) {
			grouped, alone, err = b.compare(
				b.collecting(ctx, s, s.settings.EdgeListen, 1),
				b.collecting(ctx, s, address, 1),
			)
			return err
		})
	})
	return []row{{
		what:     "`/collect`, with 1 event in each request",
		measured: text("%.0f events/s", grouped),
		beside:   text("%.0f, with a transaction for each request", alone),
		ratio:    grouped / alone,
		target:   "At least 4.5×",
		holds:    grouped/alone >= 4.5,
	}}, err
}

// batch compares the edge with the fastest way into its table.
func (b *bench) batch(ctx context.Context) ([]row, error) {
	var collected, copied float64
	err := b.withEmpty(ctx, func(s *system) (err error) {
		collected, copied, err = b.compare(
			b.collecting(ctx, s, s.settings.EdgeListen, eventsPerBatch),
			b.copying(ctx, s),
		)
		return err
	})
	return []row{{
		what:     "`/collect`, with 20 events in each request",
		measured: text("%.0f events/s", collected),
		beside:   text("%.0f, with raw `COPY`", copied),
		ratio:    collected / copied,
		target:   "At least 0.35×",
		holds:    collected/copied >= 0.35,
	}}, err
}

// collecting measures events a second, and fails unless every one that was acknowledged is in the table.
func (b *bench) collecting(ctx context.Context, s *system, address string, size int) side {
	return func() (float64, error) {
		started := time.Now()
		sent, rate, err := s.browse(ctx, address, b.turn, size)
		if err != nil {
			return 0, err
		}
		var stored float64
		if err := s.tracking.QueryRow(ctx, `SELECT count(*) FROM tracking.events WHERE created_at >= $1`, started).
			Scan(&stored); err != nil {
			return 0, err
		}
		if stored != sent {
			return 0, fmt.Errorf("%.0f events were acknowledged, and %.0f stored", sent, stored)
		}
		return rate, s.settle(ctx)
	}
}

// copying measures the same rows a second over one connection. Each commit holds as many as all the browsers have in
// flight.
func (b *bench) copying(ctx context.Context, s *system) side {
	columns := []string{
		"id",
		"tenant_id",
		"lead_id",
		"session_id",
		"consented",
		"occurred_at",
		"event_type",
		"url",
		"referrer",
		"source_ref",
		"redactions",
	}
	return func() (float64, error) {
		var (
			copied  int64
			started = time.Now()
			values  = []any{nil, [16]byte(s.tenant.ID), nil, nil, true, nil, "page_view", pageURL, pageReferrer, "", 0}
		)
		for time.Since(started) < b.turn {
			n, err := s.tracking.CopyFrom(
				ctx,
				pgx.Identifier{"tracking", "events"},
				columns,
				pgx.CopyFromSlice(browsers*eventsPerBatch, func(i int) ([]any, error) {
					if i%eventsPerBatch == 0 {
						values[2], values[3], values[5] = [16]byte(ids.New()), [16]byte(ids.New()), time.Now()
					}
					values[0] = [16]byte(ids.New())
					return values, nil
				}),
			)
			if err != nil {
				return 0, err
			}
			copied += n
		}
		return float64(copied) / time.Since(started).Seconds(), nil
	}
}
