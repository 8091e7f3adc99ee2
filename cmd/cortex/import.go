package main

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"cortex/internal/admin"
	"cortex/internal/app"
	"cortex/internal/connectors/arrivals"
	"cortex/internal/connectors/imports"
	"cortex/internal/connectors/leadfile"
	"cortex/internal/platform/ids"
)

func importCommand() *cobra.Command {
	var (
		dryRun        bool
		tenant, actor string
		mapping       []string
	)
	cmd := &cobra.Command{
		Use:   "import FILE (--dry-run | --tenant ID --actor NAME)",
		Short: "Import leads from a CSV or xlsx file",
		Args:  cobra.ExactArgs(1),
		RunE: withSettings(func(cmd *cobra.Command, args []string, settings app.Settings) error {
			source, err := os.Open(args[0])
			if err != nil {
				return err
			}
			defer source.Close()
			if dryRun && tenant == "" {
				file, err := openLeads(source, leadfile.Options{}, mapping)
				if err != nil {
					return err
				}
				return printDryRun(cmd.OutOrStdout(), file)
			}
			if tenant == "" {
				return errors.New("give --tenant and --actor to import, or --dry-run to see the rows as they are understood")
			}
			if dryRun {
				actor = "nobody"
			}
			caller, err := operator(tenant, actor)
			if err != nil {
				return err
			}
			return admin.Import(cmd.Context(), settings, func(desk arrivals.Desk) error {
				options, err := imports.Options(cmd.Context(), desk.DB, caller.Tenant)
				if err != nil {
					return err
				}
				file, err := openLeads(source, options, mapping)
				if err != nil {
					return err
				}
				if dryRun {
					return printDryRun(cmd.OutOrStdout(), file)
				}
				run, err := imports.Run(cmd.Context(), desk, caller, ids.New(), filepath.Base(args[0]), file, func(run *imports.Import) {
					if done := run.Accepted + run.Repeated; done%10_000 == 0 && done > 0 {
						cmd.Printf("%d of %d rows\n", done+run.Skipped, run.Total)
					}
				})
				if err == nil {
					printImport(cmd, run)
				}
				return err
			})
		}),
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "print the rows as they are understood, and store nothing; it needs no server without --tenant")
	cmd.Flags().StringVar(&tenant, "tenant", "", "the tenant's id")
	cmd.Flags().StringVar(&actor, "actor", "", "who is doing this, for the list of imports")
	cmd.Flags().StringArrayVar(&mapping, "map", nil, `where a column goes, as "Column name=target"; repeat it for each`)
	return cmd
}

// openLeads reads the file a second time if there is a mapping, which names the columns that the first reading found.
func openLeads(source *os.File, options leadfile.Options, mapping []string) (*leadfile.File, error) {
	info, err := source.Stat()
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New(source.Name() + " is not a file: save the rows in one first")
	}
	file, err := leadfile.Open(source, info.Size(), options)
	if err != nil || len(mapping) == 0 {
		return file, err
	}
	if options.Mapping, err = parseMapping(file.Columns, mapping); err != nil {
		return nil, err
	}
	return leadfile.Open(source, info.Size(), options)
}

func printImport(cmd *cobra.Command, run *imports.Import) {
	for _, problem := range run.Problems {
		cmd.Printf("Row %d: %s\n", problem.Row, problem.Message)
	}
	cmd.Printf("%d rows: %d accepted, %d imported before, %d skipped. They find their people in the background.\n", run.Total, run.Accepted, run.Repeated, run.Skipped)
}
