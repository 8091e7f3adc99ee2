// Command cortex runs and administers Cortex.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"cortex/internal/app"
)

// version is set by the build.
var version = "dev"

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := rootCommand().ExecuteContext(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "cortex:", err)
		os.Exit(1)
	}
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "cortex",
		Short:         "A self-hosted lead platform for Brazilian education institutions",
		Long:          "Cortex is a self-hosted lead platform for Brazilian education institutions.\nTry it with cortex dev. The other commands are set by the variables that cortex settings lists.",
		Version:       version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetOut(os.Stdout)
	for _, section := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Run:", []*cobra.Command{devCommand(), serveCommand()}},
		{"Set up:", []*cobra.Command{keysCommand(), migrateCommand(), tenantCommand(), settingsCommand()}},
		{"Look after:", []*cobra.Command{doctorCommand(), dlqCommand(), inboxCommand()}},
		{"Work with leads:", []*cobra.Command{importCommand(), eraseCommand()}},
	} {
		root.AddGroup(&cobra.Group{ID: section.title, Title: section.title})
		for _, cmd := range section.commands {
			cmd.GroupID = section.title
			root.AddCommand(cmd)
		}
	}
	root.AddCommand(&cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		Run:   func(cmd *cobra.Command, _ []string) { cmd.Println("cortex", version) },
	})
	showUsageOnMistakes(root)
	return root
}

// withSettings adapts a command that is set by CORTEX_* variables.
func withSettings(run func(*cobra.Command, []string, app.Settings) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		settings, err := app.FromEnvironment()
		if err != nil {
			return err
		}
		return run(cmd, args, settings)
	}
}
