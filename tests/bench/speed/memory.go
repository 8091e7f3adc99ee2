package main

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"cortex/internal/platform/worker"
)

const (
	// soakParts is how many parts the time is cut into. The first is for warming up.
	soakParts = 10
	// flat is the most by which the last part's median may exceed the second's.
	flat = 1.1
)

// memory watches the resident memory of cortex serve all while browsers send single events and batches as fast as it
// answers.
func (b *bench) memory(ctx context.Context) ([]row, error) {
	const samplesPerPart = 60
	var resident []float64
	err := b.withEmpty(ctx, func(s *system) error {
		group, ctx := errgroup.WithContext(ctx)
		group.Go(func() error {
			events, rate, err := s.browse(ctx, s.settings.EdgeListen, b.soak, 1, eventsPerBatch)
			b.note("  %.0f events, %.0f a second", events, rate)
			return err
		})
		group.Go(func() error {
			for len(resident) < soakParts*samplesPerPart && worker.Sleep(ctx, b.soak/(soakParts*samplesPerPart)) {
				used, err := s.server.usage()
				if err != nil {
					return err
				}
				resident = append(resident, used.residentMB)
			}
			return ctx.Err()
		})
		return group.Wait()
	})
	if err != nil {
		return nil, err
	}

	var medians []float64
	for part := range slices.Chunk(resident, samplesPerPart) {
		medians = append(medians, percentile(part, 50))
	}
	b.note("  median MB in each %s: %.0f", b.soak/soakParts, medians)
	peak, early, late := slices.Max(resident), medians[1], medians[soakParts-1]
	return []row{{
		what: "Memory under ingest for " + b.soak.Round(time.Second).String(),
		measured: text(
			"%.0f MB at most, %.0f at the end",
			peak,
			late,
		),
		beside: text("%.0f once warm", early),
		ratio:  late / early,
		target: "Under 256 MB, at most 1.1×",
		holds:  peak < 256 && late/early <= flat,
	}}, nil
}
