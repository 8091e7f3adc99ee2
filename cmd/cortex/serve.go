package main

import (
	"log/slog"
	"strings"

	"github.com/spf13/cobra"

	"cortex/internal/app"
	"cortex/internal/platform/heap"
	"cortex/internal/platform/telemetry"
)

func serveCommand() *cobra.Command {
	choices := append([]string{"all"}, app.Names...)
	return &cobra.Command{
		Use:       "serve " + strings.Join(choices, "|"),
		Short:     "Run one service, or all of them in one process, set by CORTEX_* variables",
		ValidArgs: choices,
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE: withSettings(func(cmd *cobra.Command, names []string, settings app.Settings) error {
			heap.MakeRoom()
			heap.Limit()
			if names[0] == "all" {
				names = app.Names
			}
			// The keyring has no logger of its own, and uses the default one.
			slog.SetDefault(telemetry.NewLogger(cmd.OutOrStdout(), settings.LogLevel))
			for _, mistake := range app.Misspelt() {
				slog.WarnContext(cmd.Context(), "a variable is ignored", "reason", mistake)
			}
			process, err := app.Start(cmd.Context(), settings, slog.Default(), names...)
			if err != nil {
				return err
			}
			process.Wait(cmd.Context())
			return process.Stop()
		}),
	}
}
