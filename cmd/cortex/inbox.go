package main

import (
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"cortex/internal/admin"
	"cortex/internal/app"
	"cortex/internal/platform/inbox"
)

func inboxCommand() *cobra.Command {
	const short = "Inspect, retry or discard what tracking and the connectors have acknowledged, " +
		"and have had no answer for"
	return group("inbox", short, listInboxCommand(), retryInboxCommand(), discardInboxCommand())
}

func listInboxCommand() *cobra.Command {
	var limit uint32
	cmd := &cobra.Command{
		Use:   "list",
		Short: "Count them, and list the retained and then the oldest; their personal data stays sealed",
		Args:  cobra.NoArgs,
		RunE: withSettings(func(cmd *cobra.Command, _ []string, settings app.Settings) error {
			backlog, entries, err := admin.ListInboxes(cmd.Context(), settings, int64(limit))
			if err != nil {
				return err
			}
			cmd.Printf("Unanswered: %d live, %d imported, %d retained.\n",
				backlog.Live, backlog.Imported, backlog.Retained)
			if len(entries) == 0 {
				return nil
			}
			return printInboxEntries(cmd, entries)
		}),
	}
	cmd.Flags().Uint32Var(&limit, "limit", 50, "the most rows to list of each inbox")
	return cmd
}

func printInboxEntries(cmd *cobra.Command, entries []admin.InboxEntry) error {
	table := newTable(cmd, "\nSUBMISSION\tTENANT\tSTATUS\tIMPORTED\tRECEIVED\tATTEMPTS\tNEXT ATTEMPT\tHELD BY")
	for _, entry := range entries {
		received := entry.CreatedAt.UTC().Format(time.RFC3339)
		next := "none"
		if entry.Status == inbox.Pending {
			next = entry.NextAttemptAt.UTC().Format(time.RFC3339)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%t\t%s\t%d\t%s\t%s\n", entry.Reference(), entry.TenantID, entry.Status,
			entry.IsImported, received, entry.Attempts, next, entry.Service)
	}
	return table.Flush()
}

func retryInboxCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "retry [SUBMISSION_ID...]",
		Short: "Send some of them, or all, again now; a repeat does no harm",
		RunE: withSettings(func(cmd *cobra.Command, args []string, settings app.Settings) error {
			ids, err := parseIDs(args, "cortex inbox list")
			if err != nil {
				return err
			}
			found, err := admin.RetryInboxes(cmd.Context(), settings, ids)
			if err != nil {
				return err
			}
			cmd.Println("Due now:", len(found))
			for _, id := range ids {
				if !slices.Contains(found, id) {
					return fmt.Errorf("%s is not in the inbox, or has been answered", id)
				}
			}
			return nil
		}),
	}
}

func discardInboxCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "discard ID...",
		Short: "Delete retained orders, refunds, cards and moves that will never be accepted; never a lead",
		Args:  cobra.MinimumNArgs(1),
		RunE: withSettings(func(cmd *cobra.Command, args []string, settings app.Settings) error {
			ids, err := parseIDs(args, "cortex inbox list")
			if err != nil {
				return err
			}
			discarded, err := admin.DiscardFromInbox(cmd.Context(), settings, ids)
			if err != nil {
				return err
			}
			cmd.Println("Discarded:", len(discarded))
			for _, id := range ids {
				if !slices.Contains(discarded, id) {
					return fmt.Errorf("%s is no retained order, refund, card or move: a lead is never discarded", id)
				}
			}
			return nil
		}),
	}
}
