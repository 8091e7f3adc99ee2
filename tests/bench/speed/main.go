// Speed measures Cortex beside its baselines, and prints one table. It runs
// bin/cortex from the root of the checkout, on Linux:
//
//	make bench
//	make bench ARGS="--data /tmp/cortex-data reads matching"
//
// docs/production/performance.md has the method and the figures.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"cortex/internal/platform/heap"
)

type benchmark struct {
	name    string
	measure func(*bench, context.Context) (row, error)
}

var benchmarks = []benchmark{
	{"single", (*bench).single},
	{"batch", (*bench).batch},
	{"gateway", (*bench).gateway},
	{"reads", (*bench).reads},
	{"matching", (*bench).matching},
	{"latency", (*bench).latency},
	{"memory", (*bench).memory},
	{"costly", (*bench).costly},
}

// rounds is how many turns each side of a pair gets. Taking turns spreads a busy neighbour over both.
const rounds = 3

// bench is one run.
type bench struct {
	data       string
	leads      int
	turn, soak time.Duration
	log        io.Writer
}

func main() {
	heap.MakeRoom() // as cortex serve does, since one baseline is an edge in this process
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	err := command().ExecuteContext(ctx)
	stop()
	if err != nil {
		os.Exit(1)
	}
}

func command() *cobra.Command {
	var (
		b            bench
		names        []string
		generateOnly bool
	)
	for _, benchmark := range benchmarks {
		names = append(names, benchmark.name)
	}
	cmd := &cobra.Command{
		Use:          "speed [" + strings.Join(names, "|") + "]...",
		Short:        "Measure Cortex's speed and memory beside their baselines: the named benchmarks, or all",
		ValidArgs:    names,
		Args:         cobra.OnlyValidArgs,
		SilenceUsage: true,
		RunE: func(cmd *cobra.Command, chosen []string) error {
			if b.leads < minLeads || b.leads > maxLeads || b.turn < time.Second || b.soak < soakParts*time.Second {
				return fmt.Errorf(
					"--leads is from %d to %d, --turn is at least 1s, and --soak at least %ds",
					minLeads,
					maxLeads,
					soakParts,
				)
			}
			b.log = cmd.ErrOrStderr()
			if generateOnly {
				if b.data == "" {
					return errors.New("--generate needs --data, to keep what it makes")
				}
				return b.withPair(cmd.Context(), func(_, _ *system) error { return nil })
			}
			rows, err := b.run(cmd.Context(), chosen)
			return errors.Join(err, rows.print(cmd.OutOrStdout()))
		},
	}
	cmd.Flags().StringVar(&b.data, "data", "", "keep the generated data in this folder, and use it again")
	cmd.Flags().BoolVar(&generateOnly, "generate", false, "only generate the data, for a later run")
	cmd.Flags().IntVar(&b.leads, "leads", 1_000_000, "the size of the large data set; the small one is a tenth of it")
	cmd.Flags().DurationVar(&b.turn, "turn", 5*time.Second, "how long each side of a pair runs at a time")
	cmd.Flags().DurationVar(&b.soak, "soak", 10*time.Minute, "how long memory is watched")
	return cmd
}

// run returns the rows that it measured. One that fails does not stop the others.
func (b *bench) run(ctx context.Context, chosen []string) (rows table, err error) {
	if b.data == "" {
		if b.data, err = os.MkdirTemp("", "cortex-bench-"); err != nil {
			return nil, err
		}
		defer func() { err = errors.Join(err, os.RemoveAll(b.data)) }()
	}
	for _, benchmark := range benchmarks {
		if ctx.Err() != nil || len(chosen) > 0 && !slices.Contains(chosen, benchmark.name) {
			continue
		}
		b.note("%s: %s", time.Now().Format(time.TimeOnly), benchmark.name)
		measured, failure := benchmark.measure(b, ctx)
		if failure != nil {
			b.note("  failed: %v", failure)
			err = errors.Join(err, fmt.Errorf("%s: %w", benchmark.name, failure))
			continue
		}
		b.note("  %s", measured)
		rows = append(rows, measured)
	}
	return rows, err
}

// note reports progress, and the figures behind a row.
func (b *bench) note(format string, args ...any) { _, _ = fmt.Fprintf(b.log, format+"\n", args...) }

// side is one of a pair. It takes a turn, and returns its figure.
type side func() (float64, error)

// compare returns each side's median turn.
func (b *bench) compare(ours, baseline side) (ourMedian, baselineMedian float64, err error) {
	var figures [2][]float64
	for range rounds {
		for i, turn := range []side{ours, baseline} {
			figure, err := turn()
			if err != nil {
				return 0, 0, err
			}
			figures[i] = append(figures[i], figure)
		}
	}
	b.note("  turns: %.0f beside %.0f", figures[0], figures[1])
	return percentile(figures[0], 50), percentile(figures[1], 50), nil
}
