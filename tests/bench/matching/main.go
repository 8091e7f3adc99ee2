// Matching measures how well Cortex tells who is who. It sends labelled forms
// through a whole private system, and prints pairwise precision and recall before
// and after a reviewer who is always right has worked the queue:
//
//	go run ./tests/bench/matching people.csv
//	go run ./tests/bench/matching --households 500
//
// docs/contributing/matching-quality.md has the method and the figures.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"cortex/internal/demo"
	"cortex/tests/bench/labelled"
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
		households int
		seed       uint64
	)
	cmd := &cobra.Command{
		Use:          "matching {FILE | --households N}",
		Short:        "Measure the precision and recall of matching on a labelled CSV file, or on generated households",
		Args:         cobra.MaximumNArgs(1),
		SilenceUsage: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			forms, err := load(args, households, seed)
			if err != nil {
				return err
			}
			cmd.PrintErrf("Starting a private Cortex for %d forms\n", len(forms))
			return withSystem(cmd.Context(), cmd.ErrOrStderr(), func(system demo.System) error {
				result, err := measure(cmd.Context(), system, forms)
				if err == nil {
					_, err = fmt.Fprint(cmd.OutOrStdout(), result)
				}
				return err
			})
		},
	}
	cmd.Flags().
		IntVar(&households, "households", 0, "generate this many Brazilian households instead of reading a file")
	cmd.Flags().Uint64Var(&seed, "seed", 1, "which households to generate")
	return cmd
}

func load(paths []string, households int, seed uint64) ([]labelled.Form, error) {
	switch {
	case len(paths) == 0 && households > 0:
		return labelled.Households(households, seed), nil
	case len(paths) == 0 || households != 0:
		return nil, errors.New("give either a labelled CSV file, or --households with a number above zero")
	}
	file, err := os.Open(paths[0])
	if err != nil {
		return nil, err
	}
	defer file.Close()
	forms, err := labelled.Read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", paths[0], err)
	}
	return forms, nil
}
