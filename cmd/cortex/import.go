package main

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"cortex/internal/admin"
	"cortex/internal/app"
	"cortex/internal/connectors/imports"
	"cortex/internal/connectors/intake"
	"cortex/internal/connectors/leadfile"
	"cortex/internal/platform/heap"
	"cortex/internal/platform/ids"
)

func importCommand() *cobra.Command {
	var flags importFlags
	cmd := &cobra.Command{
		Use:   "import FILE (--dry-run | --tenant ID --actor NAME)",
		Short: "Import leads or enrolments from a CSV or xlsx file",
		Args:  cobra.ExactArgs(1),
		RunE:  withSettings(flags.run),
	}
	cmd.Flags().BoolVar(&flags.dryRun, "dry-run", false,
		"print the rows as they are understood, and store nothing; it needs no server without --tenant")
	cmd.Flags().StringVar(&flags.tenant, "tenant", "", "the tenant's id")
	cmd.Flags().StringVar(&flags.actor, "actor", "", "who is doing this, for the list of imports")
	flags.file.addTo(cmd)
	return cmd
}

func (f *importFlags) run(cmd *cobra.Command, args []string, settings app.Settings) error {
	heap.MakeRoom()
	source, err := os.Open(args[0])
	if err != nil {
		return err
	}
	defer source.Close()

	if f.tenant != "" {
		return f.runInTenant(cmd, settings, source)
	}
	if !f.dryRun {
		return errors.New("give --tenant and --actor to import, or --dry-run to see the rows as they are understood")
	}
	file, err := f.file.open(source, leadfile.Options{})
	if err != nil {
		return err
	}
	if err := f.file.applyMapping(file); err != nil {
		return err
	}
	return printDryRun(cmd.OutOrStdout(), file)
}

// runInTenant reads the file with the tenant's settings and, unless this is a dry run, imports it.
func (f *importFlags) runInTenant(cmd *cobra.Command, settings app.Settings, source *os.File) error {
	ctx := cmd.Context()
	actor := f.actor
	if f.dryRun {
		actor = "nobody" // A dry run records nothing, so it needs no --actor.
	}
	caller, err := operator(f.tenant, actor)
	if err != nil {
		return err
	}
	return admin.Import(ctx, settings, func(store intake.Store) error {
		options, err := imports.Options(ctx, store.DB, caller.Tenant)
		if err != nil {
			return err
		}
		file, err := f.file.open(source, options)
		if err != nil {
			return err
		}
		// The mapping of the last import comes first, so that --map overrides it.
		if err := imports.RecallMapping(ctx, store, caller.Tenant, file); err != nil {
			return err
		}
		if err := f.file.applyMapping(file); err != nil {
			return err
		}
		if f.dryRun {
			return printDryRun(cmd.OutOrStdout(), file)
		}

		onProgress := func(run *imports.Import) { printProgress(cmd, run) }
		run, err := imports.Run(ctx, store, caller, ids.New(), filepath.Base(source.Name()), file, onProgress)
		if err != nil {
			return err
		}
		printImport(cmd, run, file)
		return nil
	})
}

func printProgress(cmd *cobra.Command, run *imports.Import) {
	done := run.Accepted + run.Repeated
	if done > 0 && done%progressInterval == 0 {
		cmd.Printf("%d of %d rows\n", done+run.Skipped, run.Total)
	}
}

func printImport(cmd *cobra.Command, run *imports.Import, file *leadfile.File) {
	for _, problem := range run.Problems {
		cmd.Printf("Row %d: %s\n", problem.Row, problem.Message)
	}
	for _, note := range describeReading(file) {
		cmd.Println(note)
	}
	if run.HasEnrolments {
		cmd.Printf("%d rows: %d accepted, %d skipped. They are matched in the background.\n",
			run.Total, run.Accepted, run.Skipped)
		cmd.Printf("The panel shows what became of each, under Connectors, Enrolments. The file's id is %s.\n", run.ID)
		return
	}
	cmd.Printf("%d rows: %d accepted, %d imported before, %d skipped. They find their people in the background.\n",
		run.Total, run.Accepted, run.Repeated, run.Skipped)
	if run.Completed > 0 {
		cmd.Printf("Of those imported before, %d brought new values.\n", run.Completed)
	}
}

// progressInterval is the number of rows between two lines of progress.
const progressInterval = 10_000

type importFlags struct {
	dryRun        bool
	tenant, actor string
	file          fileFlags
}
