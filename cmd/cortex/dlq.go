package main

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/spf13/cobra"

	"cortex/internal/admin"
	"cortex/internal/app"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/words"
)

func dlqCommand() *cobra.Command {
	dlq := group("dlq", "Inspect, retry or discard the facts that a service could not apply",
		listDeadLettersCommand(),
		retryDeadLettersCommand(),
		discardDeadLettersCommand(),
	)
	dlq.Long = dlq.Short + ".\n" +
		"An outside service's fact is listed with its cause. For any other, the log of the queue's reader says why,\n" +
		"on the line with the fact's id as its event_id."
	return dlq
}

func listDeadLettersCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "list [QUEUE]",
		Short: "Count the dead letters of each queue, or list those of one",
		Args:  cobra.MaximumNArgs(1),
		RunE: withSettings(func(cmd *cobra.Command, args []string, settings app.Settings) error {
			if len(args) == 0 {
				return countDeadLetters(cmd, settings)
			}
			return listDeadLetters(cmd, settings, args[0])
		}),
	}
}

func listDeadLetters(cmd *cobra.Command, settings app.Settings, queue string) error {
	letters, err := admin.OpenDeadLetters(cmd.Context(), settings, queue)
	if err != nil {
		return err
	}
	table := newTable(cmd, "ID\tTYPE\tTENANT\tTIME\tCAUSE")
	err = letters.Each(cmd.Context(), func(message broker.Message) {
		tenantAndTime := "unreadable\t"
		var event broker.Event[json.RawMessage]
		if json.Unmarshal(message.Body, &event) == nil {
			tenantAndTime = event.Tenant.String() + "\t" + event.Time.Format(time.RFC3339)
		}
		cause := ""
		if message.Sender != "" {
			cause = words.Clean("from " + message.Sender + ": " + message.Cause)
		}
		fmt.Fprintf(table, "%s\t%q\t%s\t%s\n", message.ID, message.Type, tenantAndTime, cause)
	})
	if err != nil {
		return err
	}
	return table.Flush()
}

func countDeadLetters(cmd *cobra.Command, settings app.Settings) error {
	depths, err := admin.Depths(cmd.Context(), settings)
	if err != nil {
		return err
	}
	table := newTable(cmd, "QUEUE\tDEAD\tWAITING\tCONSUMERS")
	for _, depth := range depths {
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\n", depth.Name, depth.Dead, depth.Waiting, depth.Consumers)
	}
	return table.Flush()
}

func retryDeadLettersCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "retry QUEUE [ID...]",
		Short: "Send some of a queue's dead letters, or all, back to it; it needs CORTEX_ADMIN_BROKER_URL",
		Args:  cobra.MinimumNArgs(1),
		RunE:  changeDeadLetters(admin.DeadLetters.Retry, "Sent back to the queue"),
	}
}

func discardDeadLettersCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "discard QUEUE ID...",
		Short: "Delete dead letters for good",
		Args:  cobra.MinimumNArgs(2),
		RunE:  changeDeadLetters(admin.DeadLetters.Discard, "Discarded"),
	}
}

// changeDeadLetters runs a method of [admin.DeadLetters] on the arguments QUEUE ID..., and prints how many it changed.
func changeDeadLetters(
	change func(admin.DeadLetters, context.Context, []uuid.UUID) (int, error),
	label string,
) runFunc {
	return withSettings(func(cmd *cobra.Command, args []string, settings app.Settings) error {
		letters, err := admin.OpenDeadLetters(cmd.Context(), settings, args[0])
		if err != nil {
			return err
		}
		ids, err := parseIDs(args[1:], "cortex dlq list "+args[0])
		if err != nil {
			return err
		}
		count, err := change(letters, cmd.Context(), ids)
		if err == nil || count > 0 { // Some may have been changed before a failure.
			cmd.Printf("%s: %d\n", label, count)
		}
		return err
	})
}
