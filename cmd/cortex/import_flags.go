package main

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"cortex/internal/connectors/leadfile"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/words"
)

// fileFlags say how a file is to be read.
type fileFlags struct {
	mapping                []string
	sheet, dates, encoding string
	enrolments             bool
}

func (f *fileFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&f.enrolments, "enrolments", false, "the rows are enrolments from the academic system, and not leads")
	flags.StringArrayVar(&f.mapping, "map", nil, `where a column goes, as "Column name=target"; repeat it for each`)
	flags.StringVar(&f.sheet, "sheet", "", "the workbook's sheet; by default, the first that has leads")
	flags.StringVar(&f.dates, "dates", "", "day_first or month_first; by default, what each column's dates show")
	flags.StringVar(&f.encoding, "encoding", "",
		fmt.Sprintf("the encoding of a CSV file, one of %v", leadfile.Encodings()))
}

func (f *fileFlags) open(source *os.File, options leadfile.Options) (*leadfile.File, error) {
	info, err := source.Stat()
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New(source.Name() + " is not a file: save the rows in one first")
	}
	if f.enrolments {
		options = options.ForEnrolments()
	}
	options.Sheet = f.sheet
	options.DateOrder = leadfile.DateOrder(f.dates)
	options.Encoding = leadfile.Encoding(f.encoding)
	return leadfile.Open(source, info.Size(), options)
}

func (f *fileFlags) applyMapping(file *leadfile.File) error {
	mapping, err := parseMapping(file.Columns, f.mapping)
	if err != nil {
		return err
	}
	return file.Map(mapping)
}

// parseMapping reads flags of the form "Column name=target". [leadfile.File.Map] checks the targets.
func parseMapping(columns []leadfile.Column, flags []string) (leadfile.Mapping, error) {
	mapping := leadfile.Mapping{}
	for _, flag := range flags {
		equals := strings.LastIndex(flag, "=") // A column's name may have one too.
		if equals < 0 {
			return nil, fault.BadInput.Errorf(`--map %q is not of the form "Column name=target"`, flag)
		}
		index, err := findColumn(columns, strings.TrimSpace(flag[:equals]))
		if err != nil {
			return nil, err
		}
		target := leadfile.Target(strings.ToLower(strings.TrimSpace(flag[equals+1:])))
		if earlier, mapped := mapping[index]; mapped && earlier != target {
			return nil, fault.BadInput.Errorf("--map sends column %q to both %q and %q",
				columns[index].Name, earlier, target)
		}
		mapping[index] = target
	}
	return mapping, nil
}

// findColumn returns the index of the column with a name, whatever its case, accents and separators. If none has that
// name, the name may be a column's number, counting from 1.
func findColumn(columns []leadfile.Column, name string) (int, error) {
	var (
		found []int
		names []string
	)
	for i, column := range columns {
		names = append(names, column.Name)
		if words.Squeeze(column.Name) == words.Squeeze(name) {
			found = append(found, i)
		}
	}
	if len(found) == 1 {
		return found[0], nil
	}
	if len(found) > 1 {
		return 0, fault.BadInput.Errorf(
			"--map: columns %d and %d are both named %q: give the number in place of the name",
			found[0]+1, found[1]+1, name)
	}
	if number, err := strconv.Atoi(name); err == nil && 1 <= number && number <= len(columns) {
		return number - 1, nil
	}
	return 0, fault.BadInput.Errorf("--map: the file has no column %q, only %q", name, names)
}
