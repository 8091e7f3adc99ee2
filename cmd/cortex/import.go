package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"cortex/internal/admin"
	"cortex/internal/app"
	"cortex/internal/connectors/imports"
	"cortex/internal/connectors/intake"
	"cortex/internal/connectors/leadfile"
	"cortex/internal/platform/ids"
)

func importCommand() *cobra.Command {
	var (
		dryRun        bool
		tenant, actor string
		chosen        importChoices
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
				file, err := chosen.open(source, leadfile.Options{}, func(*leadfile.File) error { return nil })
				if err != nil {
					return err
				}
				return printDryRun(cmd.OutOrStdout(), file)
			}
			if tenant == "" {
				return errors.New(
					"give --tenant and --actor to import, or --dry-run to see the rows as they are understood",
				)
			}
			if dryRun {
				actor = "nobody"
			}
			caller, err := operator(tenant, actor)
			if err != nil {
				return err
			}
			return admin.Import(cmd.Context(), settings, func(store intake.Store) error {
				options, err := imports.Options(cmd.Context(), store.DB, caller.Tenant)
				if err != nil {
					return err
				}
				file, err := chosen.open(source, options, func(file *leadfile.File) error {
					return imports.RecallMapping(cmd.Context(), store, caller.Tenant, file)
				})
				if err != nil {
					return err
				}
				if dryRun {
					return printDryRun(cmd.OutOrStdout(), file)
				}
				run, err := imports.Run(
					cmd.Context(),
					store,
					caller,
					ids.New(),
					filepath.Base(args[0]),
					file,
					func(run *imports.Import) {
						if done := run.Accepted + run.Repeated; done%10_000 == 0 && done > 0 {
							cmd.Printf("%d of %d rows\n", done+run.Skipped, run.Total)
						}
					},
				)
				if err == nil {
					printImport(cmd, run, file)
				}
				return err
			})
		}),
	}
	cmd.Flags().
		BoolVar(&dryRun, "dry-run", false, "print the rows as they are understood, and store nothing; it needs no server without --tenant")
	cmd.Flags().StringVar(&tenant, "tenant", "", "the tenant's id")
	cmd.Flags().StringVar(&actor, "actor", "", "who is doing this, for the list of imports")
	chosen.addFlags(cmd)
	return cmd
}

// importChoices are what the operator says about a file.
type importChoices struct {
	mapping                []string
	sheet, dates, encoding string
}

func (c *importChoices) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&c.mapping, "map", nil, `where a column goes, as "Column name=target"; repeat it for each`)
	flags.StringVar(&c.sheet, "sheet", "", "the workbook's sheet; by default, the first that has leads")
	flags.StringVar(&c.dates, "dates", "", "day_first or month_first; by default, what each column's dates show")
	flags.StringVar(
		&c.encoding,
		"encoding",
		"",
		fmt.Sprintf("the encoding of a CSV file, one of %v", leadfile.Encodings()),
	)
}

// open calls recall before it applies the operator's own mapping, which therefore wins.
func (c *importChoices) open(
	source *os.File, options leadfile.Options, recall func(*leadfile.File) error,
) (*leadfile.File, error) {
	info, err := source.Stat()
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New(source.Name() + " is not a file: save the rows in one first")
	}
	options.Sheet = c.sheet
	options.DateOrder = leadfile.DateOrder(c.dates)
	options.Encoding = leadfile.Encoding(c.encoding)
	file, err := leadfile.Open(source, info.Size(), options)
	if err != nil {
		return nil, err
	}
	if err := recall(file); err != nil {
		return nil, err
	}
	mapping, err := parseMapping(file.Columns, c.mapping)
	if err != nil {
		return nil, err
	}
	return file, file.Map(mapping)
}

func printImport(cmd *cobra.Command, run *imports.Import, file *leadfile.File) {
	for _, problem := range run.Problems {
		cmd.Printf("Row %d: %s\n", problem.Row, problem.Message)
	}
	for _, note := range describeReading(file) {
		cmd.Println(note)
	}
	cmd.Printf("%d rows: %d accepted, %d imported before, %d skipped. They find their people in the background.\n",
		run.Total, run.Accepted, run.Repeated, run.Skipped)
	if run.Completed > 0 {
		cmd.Printf("Of those imported before, %d brought new values.\n", run.Completed)
	}
}
