package main

import (
	"fmt"
	"text/tabwriter"

	"github.com/google/uuid"
	"github.com/spf13/cobra"
)

// group returns a command that only holds others. Unlike cobra's own, it fails for a name that is none of them.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use:   name,
		Short: short,
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(commands...)
	return cmd
}

// showUsageOnMistakes makes wrong flags or arguments, and no other error, say how the command is used.
func showUsageOnMistakes(cmd *cobra.Command) {
	withUsage := func(cmd *cobra.Command, err error) error {
		if err == nil {
			return nil
		}
		return fmt.Errorf("%w\nUsage: %s\nSee %s --help", err, cmd.UseLine(), cmd.CommandPath())
	}
	cmd.SetFlagErrorFunc(withUsage)
	if check := cmd.Args; check != nil {
		cmd.Args = func(cmd *cobra.Command, args []string) error { return withUsage(cmd, check(cmd, args)) }
	}
	for _, child := range cmd.Commands() {
		showUsageOnMistakes(child)
	}
}

// parseIDs reads arguments that were copied from a listing.
func parseIDs(args []string, listing string) (ids []uuid.UUID, err error) {
	for _, arg := range args {
		id, err := uuid.Parse(arg)
		if err != nil {
			return nil, fmt.Errorf("%q is not an id: %s shows them", arg, listing)
		}
		ids = append(ids, id)
	}
	return ids, nil
}

// newTable starts columns that are separated by tabs. Flush prints them.
func newTable(cmd *cobra.Command, heading string) *tabwriter.Writer {
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, heading)
	return table
}
