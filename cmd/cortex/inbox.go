package main

import (
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"cortex/internal/admin"
	"cortex/internal/app"
	"cortex/internal/facts"
	"cortex/internal/platform/postgres"
	"cortex/internal/tracking/inbox"
)

func inboxCommand() *cobra.Command {
	return group("inbox", "Inspect or retry the submissions that identity has not answered", listInboxCommand(), retryInboxCommand())
}

func listInboxCommand() *cobra.Command {
	var limit uint
	cmd := &cobra.Command{
		Use:   "list",
		Short: "Count them, and list the retained and then the oldest; their personal data stays sealed",
		Args:  cobra.NoArgs,
		RunE: withInbox(func(cmd *cobra.Command, _ []string, db *postgres.DB) error {
			backlog, err := inbox.Measure(cmd.Context(), db)
			if err != nil {
				return err
			}
			cmd.Printf("Unanswered: %d live, %d imported, %d retained.\n", backlog.Live, backlog.Imported, backlog.Retained)
			rows, err := inbox.List(cmd.Context(), db, limit)
			if err != nil || len(rows) == 0 {
				return err
			}
			table := newTable(cmd, "\nSUBMISSION\tTENANT\tSTATUS\tIMPORTED\tRECEIVED\tATTEMPTS\tNEXT ATTEMPT")
			for _, row := range rows {
				next := "none"
				if row.IsPending() {
					next = row.NextAttemptAt.UTC().Format(time.RFC3339)
				}
				fmt.Fprintf(table, "%s\t%s\t%s\t%t\t%s\t%d\t%s\n", row.SubmissionID, row.TenantID, row.Status, row.IsImported, row.CreatedAt.UTC().Format(time.RFC3339), row.Attempts, next)
			}
			return table.Flush()
		}),
	}
	cmd.Flags().UintVar(&limit, "limit", 50, "the most rows to list")
	return cmd
}

func retryInboxCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "retry [SUBMISSION_ID...]",
		Short: "Send some of them, or all, to identity again now; a repeat does no harm",
		RunE: withInbox(func(cmd *cobra.Command, args []string, db *postgres.DB) error {
			ids, err := parseIDs(args, "cortex inbox list")
			if err != nil {
				return err
			}
			found, err := inbox.Retry(cmd.Context(), db, ids...)
			if err != nil {
				return err
			}
			cmd.Println("Due now, for tracking to send:", len(found))
			for _, id := range ids {
				if !slices.Contains(found, id) {
					return fmt.Errorf("%s is not in the inbox, or has been answered", id)
				}
			}
			return nil
		}),
	}
}

func withInbox(run func(*cobra.Command, []string, *postgres.DB) error) func(*cobra.Command, []string) error {
	return withSettings(func(cmd *cobra.Command, args []string, settings app.Settings) error {
		return admin.WithDatabase(cmd.Context(), settings, facts.Tracking, func(db *postgres.DB) error { return run(cmd, args, db) })
	})
}
