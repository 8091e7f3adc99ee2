package main

import (
	"errors"
	"os"

	"github.com/google/uuid"
	"github.com/spf13/cobra"

	"cortex/internal/admin"
	"cortex/internal/app"
	"cortex/internal/facts"
	"cortex/internal/institutional/erasures"
	"cortex/internal/platform/token"
)

func reapplyCommand() *cobra.Command {
	var actor string
	cmd := &cobra.Command{
		Use:   "reapply LOG... --actor NAME",
		Short: "After a restore, erase again whoever was erased since the backup",
		Long: `After a restore, erase again whoever was erased since the backup, and print the receipts.

Each LOG is a text file with lines that institutional has logged, in any format, or - for standard input.
Other lines, repeats and erasures that are still in force are skipped, so give it all that you have.
Institutional, identity and tracking must be running. Start the connectors only afterwards, so that they
send out nothing about an erased person: they then do their part, and the receipts are complete.`,
		Example: `  cortex erase reapply institutional.log older.log --actor "Your name"`,
		Args:    cobra.MinimumNArgs(1),
		RunE: withSettings(func(cmd *cobra.Command, logs []string, settings app.Settings) error {
			return admin.WithRestored(cmd.Context(), settings, func(restored admin.Restored) error {
				reader, err := readLogs(cmd, settings, logs)
				if err != nil {
					return err
				}
				// A damaged entry is reported, but does not keep the others from being applied.
				records, logProblems := reader.Records()
				err = reapply(cmd, restored, records, actor)
				return errors.Join(err, logProblems)
			})
		}),
	}
	cmd.Flags().StringVar(&actor, "actor", "", "who is doing this, for the access log and the receipts")
	cobra.CheckErr(cmd.MarkFlagRequired("actor"))
	return cmd
}

func readLogs(cmd *cobra.Command, settings app.Settings, names []string) (*erasures.Reader, error) {
	key, err := settings.KeysDir.ErasureLogHasher()
	if err != nil {
		return nil, err
	}
	reader := erasures.NewReader(key)
	for _, name := range names {
		if err := readLog(cmd, reader, name); err != nil {
			return nil, err
		}
	}
	return reader, nil
}

func readLog(cmd *cobra.Command, reader *erasures.Reader, name string) error {
	if name == "-" {
		return reader.Read("standard input", cmd.InOrStdin())
	}
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	return reader.Read(name, file)
}

// reapply sends every request before it waits for any, since the site is down meanwhile.
func reapply(cmd *cobra.Command, restored admin.Restored, records []erasures.Record, actor string) error {
	type request struct {
		id, originalID uuid.UUID
		caller         token.Caller
	}
	var sent []request
	for _, record := range records {
		caller, err := operator(record.Tenant.String(), actor)
		if err != nil {
			return err
		}
		caller.Name += ", after a restore"
		needed, err := restored.NeedsReapplying(cmd.Context(), record)
		if err != nil {
			return err
		}
		if !needed {
			continue
		}
		command, err := erasures.Reapply(cmd.Context(), restored.Sender, caller, record)
		if err != nil {
			return err
		}
		sent = append(sent, request{id: command.ID, originalID: record.ErasureID, caller: caller})
	}
	for _, request := range sent {
		if err := awaitReceipt(cmd, restored.Sender, request.caller, request.id, facts.Connectors); err != nil {
			return err
		}
		cmd.Printf("It stands for erasure %s of tenant %s.\n", request.originalID, request.caller.Tenant)
	}
	cmd.Printf("\nErasures in the logs: %d. Reapplied: %d. Not needed: %d.\n",
		len(records), len(sent), len(records)-len(sent))
	return nil
}
