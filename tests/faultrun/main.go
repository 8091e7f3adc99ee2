// Faultrun sends every kind of traffic to a private Cortex while it kills the services,
// crashes the servers, empties queues and breaks the network, and then checks that nothing that
// was acknowledged is lost:
//
//	go run ./tests/faultrun --size short --seed 7
//
// docs/contributing/faults.md has the method and the figures.
package main

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	err := command().ExecuteContext(ctx)
	stop()
	if err != nil {
		os.Exit(1)
	}
}

func command() *cobra.Command {
	var (
		name string
		seed uint64
	)
	cmd := &cobra.Command{
		Use:          "faultrun",
		Short:        "Check that a private Cortex loses nothing while its processes, servers and network fail",
		Args:         cobra.NoArgs,
		SilenceUsage: true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			chosen, known := map[string]size{"short": short, "long": long}[name]
			if !known {
				return fmt.Errorf("--size is short or long, not %q", name)
			}
			if !cmd.Flags().Changed("seed") {
				seed = rand.Uint64N(1_000_000) //nolint:gosec // it is printed
			}
			return withCluster(cmd.Context(), func(c *cluster) error {
				r, err := newRun(cmd.Context(), c, chosen, seed, log.New(cmd.OutOrStdout(), "", log.Ltime))
				if err != nil {
					return err
				}
				defer r.close()
				return r.play(cmd.Context())
			})
		},
	}
	cmd.Flags().StringVar(&name, "size", "long", "short or long")
	cmd.Flags().Uint64Var(&seed, "seed", 0, "chooses the faults and the visits (default: a new one)")
	return cmd
}
