package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"cortex/internal/connectors/leadfile"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/words"
)

// printDryRun shows a file as it was understood. Whatever comes from the file
// is quoted, so that no control character reaches the terminal.
func printDryRun(out io.Writer, file *leadfile.File) error {
	w := bufio.NewWriter(out) // keeps its first error for Flush
	for i, column := range file.Columns {
		note := ""
		if file.AssumesCatalogue && column.Target.IsBusinessKey() {
			note = " (a business field, kept only if catalogued)"
		}
		_, _ = fmt.Fprintf(w, "column %d: %q -> %s%s\n", i+1, column.Name, column.Target, note)
	}
	for _, note := range describeReading(file) {
		_, _ = fmt.Fprintln(w, note)
	}
	_, _ = fmt.Fprintln(w)

	var (
		flawed  []leadfile.Row
		skipped int
	)
	for row, err := range file.Rows() {
		if err != nil {
			_ = w.Flush() // the columns help to mend the file, but its error matters more
			return err
		}
		if len(row.Problems) > 0 {
			flawed = append(flawed, leadfile.Row{Number: row.Number, Problems: row.Problems})
		}
		if row.Skipped() {
			skipped++
		} else if _, err := fmt.Fprintf(w, "row %d: %s\n", row.Number, describeRow(row)); err != nil {
			return err
		}
	}

	_, _ = fmt.Fprintln(w)
	for _, row := range flawed {
		for _, problem := range row.Problems {
			_, _ = fmt.Fprintf(w, "problem in row %d: %s\n", row.Number, problem)
		}
	}
	_, _ = fmt.Fprintf(
		w,
		"rows: %d to import, %d skipped, %d with problems\n",
		file.Count-skipped,
		skipped,
		len(flawed),
	)
	return w.Flush()
}

// describeReading says what was decided about the file, and which flag decides otherwise.
func describeReading(file *leadfile.File) []string {
	var notes []string
	if file.Recalled {
		notes = append(notes, "mapping: remembered from the last import with this header; --map changes it")
	}
	for _, name := range file.OtherSheets() {
		notes = append(
			notes,
			fmt.Sprintf("sheet: only %q is read; %q has leads too, so import it with --sheet", file.Sheet, name),
		)
	}
	if file.Encoding != "" && file.Encoding != leadfile.UTF8 {
		notes = append(
			notes,
			fmt.Sprintf(
				"encoding: read as %s; --encoding changes it to one of %v",
				file.Encoding,
				leadfile.Encodings(),
			),
		)
	}
	for _, dates := range file.DateReadings() {
		if dates.Assumed || dates.Order == leadfile.MonthFirst {
			notes = append(notes, fmt.Sprintf("dates: column %q is read %s, so %s is %s; --dates changes it",
				dates.Column, dates.Order, dates.Example, cmp.Or(dates.Read, "not a date")))
		}
	}
	return notes
}

func describeRow(row leadfile.Row) string {
	var pairs []string
	add := func(target leadfile.Target, value string) {
		if value != "" {
			pairs = append(pairs, fmt.Sprintf("%s=%q", target, value))
		}
	}
	for _, field := range row.Person {
		add(leadfile.Target(field.Kind), field.Value.Expose())
	}
	if !row.SubmittedAt.IsZero() {
		add(leadfile.SubmittedAt, row.SubmittedAt.Format(time.RFC3339))
	}
	add(leadfile.UTMSource, row.Campaign.Source)
	add(leadfile.UTMMedium, row.Campaign.Medium)
	add(leadfile.UTMCampaign, row.Campaign.Name)
	add(leadfile.UTMTerm, row.Campaign.Term)
	add(leadfile.UTMContent, row.Campaign.Content)
	add(leadfile.UTMID, row.Campaign.ID)
	for _, name := range slices.Sorted(maps.Keys(row.ClickIDs)) {
		add(leadfile.Target(name), row.ClickIDs[name])
	}
	add(leadfile.AnalyticsConsent, string(row.Consent.Analytics))
	add(leadfile.AdsConsent, string(row.Consent.Ads))
	for _, key := range slices.Sorted(maps.Keys(row.Fields)) {
		add(leadfile.Target(key), row.Fields[key])
	}
	return strings.Join(pairs, " ")
}

// parseMapping reads flags of the form "Column name=target". [leadfile.File.Map] judges the targets.
func parseMapping(columns []leadfile.Column, flags []string) (leadfile.Mapping, error) {
	mapping := leadfile.Mapping{}
	for _, flag := range flags {
		cut := strings.LastIndex(flag, "=")
		if cut < 0 {
			return nil, fault.BadInput.Errorf(`--map %q is not of the form "Column name=target"`, flag)
		}
		i, err := findColumn(columns, strings.TrimSpace(flag[:cut]))
		if err != nil {
			return nil, err
		}
		target := leadfile.Target(strings.ToLower(strings.TrimSpace(flag[cut+1:])))
		if earlier, mapped := mapping[i]; mapped && earlier != target {
			return nil, fault.BadInput.Errorf(
				"--map sends column %q to both %q and %q",
				columns[i].Name,
				earlier,
				target,
			)
		}
		mapping[i] = target
	}
	return mapping, nil
}

// findColumn goes by the name, whatever its case, accents and separators, and then by the number.
func findColumn(columns []leadfile.Column, name string) (int, error) {
	squeeze := func(s string) string { return strings.Join(words.Split(s), "") }
	var (
		found []int
		names []string
	)
	for i, column := range columns {
		names = append(names, column.Name)
		if squeeze(column.Name) == squeeze(name) {
			found = append(found, i)
		}
	}
	switch number, _ := strconv.Atoi(name); {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return 0, fault.BadInput.Errorf(
			"--map: columns %d and %d are both named %q: give the number in place of the name",
			found[0]+1,
			found[1]+1,
			name,
		)
	case 1 <= number && number <= len(columns):
		return number - 1, nil
	default:
		return 0, fault.BadInput.Errorf("--map: the file has no column %q, only %q", name, names)
	}
}
