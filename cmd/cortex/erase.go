package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/spf13/cobra"

	"cortex/internal/admin"
	"cortex/internal/app"
	"cortex/internal/identity/accesslog"
	"cortex/internal/identity/directory"
	"cortex/internal/institutional/commands"
	"cortex/internal/institutional/erasures"
	"cortex/internal/platform/token"
	"cortex/internal/platform/worker"
	"cortex/internal/shared/pii"
)

const receiptWait = 2 * time.Minute

func eraseCommand() *cobra.Command {
	var (
		actor, reason  string
		previewVersion string
		confirmed      bool
	)
	cmd := &cobra.Command{
		Use:   "erase TENANT_ID WHO --actor NAME [--reason TEXT --preview VERSION --yes]",
		Short: "Erase a person, found by id, e-mail, phone or CPF, and print the receipt",
		Long:  "Erase a person, found by id, e-mail, phone or CPF, and print the receipt.\nWithout --yes it only shows who would go. The services must be running.",
		Args:  cobra.ExactArgs(2),
		RunE: withSettings(func(cmd *cobra.Command, args []string, settings app.Settings) error {
			caller, err := operator(args[0], actor)
			if err != nil {
				return err
			}
			caller.Permissions = []string{directory.RevealPermission}

			return admin.AnswerRequest(
				cmd.Context(),
				settings,
				func(people directory.Directory, sender commands.Sender) error {
					preview, err := choosePerson(cmd, people, caller, args[1])
					if err != nil {
						return err
					}
					if !confirmed {
						cmd.Println("Nothing was erased. To go ahead, which cannot be undone, add:")
						cmd.Printf("  --reason TEXT --preview %s --yes\n", preview.Version)
						return nil
					}
					// The version just read would prove nothing: nobody has looked at that preview.
					target := erasures.Target{PersonID: preview.PersonID, PreviewVersion: previewVersion}
					command, err := erasures.ErasePerson(cmd.Context(), sender, caller, target, pii.Text(reason))
					if err != nil {
						return err
					}
					return awaitReceipt(cmd, sender, caller, command.ID, "")
				},
			)
		}),
	}
	cmd.Flags().StringVar(&actor, "actor", "", "who is doing this, for the access log and the receipt")
	cmd.Flags().StringVar(&reason, "reason", "", "why")
	cmd.Flags().StringVar(&previewVersion, "preview", "",
		"the version that a run without --yes printed; it refuses if they have since been merged or parted")
	cmd.Flags().BoolVar(&confirmed, "yes", false, "erase them")
	cobra.CheckErr(cmd.MarkFlagRequired("actor"))
	cmd.AddCommand(reapplyCommand())
	return cmd
}

// choosePerson prints whom it found, and refuses unless that is one person.
func choosePerson(
	cmd *cobra.Command, people directory.Directory, caller token.Caller, who string,
) (*directory.ErasurePreview, error) {
	list := func(heading string, ids []uuid.UUID) error {
		names, err := people.DisplayNames(cmd.Context(), caller, accesslog.Erasure, ids)
		for _, id := range ids {
			cmd.Printf("%s  %s  %q\n", heading, id, names[id].Expose())
		}
		return err
	}
	person, err := uuid.Parse(who)
	if err != nil {
		found, err := people.Find(cmd.Context(), caller, accesslog.Erasure, pii.Text(who))
		if err != nil {
			return nil, err
		}
		if len(found) > 1 {
			return nil, errors.Join(
				list("Found", found),
				errors.New("more than one person has that: give the id of the one to erase"),
			)
		}
		person = append(found, uuid.Nil)[0]
	}
	preview, err := people.PreviewErasure(cmd.Context(), caller.Tenant, person)
	if err != nil {
		return nil, err
	}
	if preview == nil {
		return nil, errors.New("that tenant has no such person, or has already erased them")
	}
	if err := list("Person", []uuid.UUID{preview.PersonID}); err != nil {
		return nil, err
	}
	if preview.Absorbed > 0 {
		cmd.Printf("Other people merged into them, and erased too: %d\n", preview.Absorbed)
	}
	return preview, list("Possible duplicate, not erased", preview.Duplicates)
}

// awaitReceipt prints the receipt once every holder has reported, but for the one that is excused, if any.
func awaitReceipt(cmd *cobra.Command, sender commands.Sender, caller token.Caller, id uuid.UUID, excused string) error {
	for giveUp := time.Now().Add(receiptWait); ; {
		command, err := sender.Find(cmd.Context(), caller, id)
		if err != nil {
			return err
		}
		if command.Status == commands.Refused {
			return errors.New(command.Refusal)
		}
		receipt, err := erasures.Find(cmd.Context(), sender.DB, caller.Tenant, id)
		switch {
		case err != nil:
			return err
		case command.Status == commands.Applied, receipt != nil && slices.Equal(receipt.WaitingFor, []string{excused}):
			printReceipt(cmd, receipt)
			return nil
		case time.Now().After(giveUp) || !worker.Sleep(cmd.Context(), 100*time.Millisecond):
			return fmt.Errorf(
				"erasure %s is recorded, and will be done when every service is running: its receipt is in the panel",
				id,
			)
		}
	}
}

func printReceipt(cmd *cobra.Command, receipt *erasures.Receipt) {
	state := "completed " + receipt.CompletedAt.Format(time.RFC3339)
	if receipt.CompletedAt.IsZero() {
		state = "waiting for " + strings.Join(receipt.WaitingFor, ", ")
	}
	cmd.Printf("\nErasure %s, by %s, %s\n", receipt.ID, receipt.ActorName, state)
	for _, line := range receipt.Lines {
		cmd.Printf("  %-11s %-24s %6d\n", line.Service, line.Place, line.Rows)
	}
	cmd.Println("Out of reach:")
	for _, outside := range receipt.OutOfReach {
		cmd.Println(" ", outside.Kind, outside.Name)
	}
}
