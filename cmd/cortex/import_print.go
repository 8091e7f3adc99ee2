package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"time"

	"cortex/internal/connectors/leadfile"
)

// printDryRun shows a file as it was understood. Whatever comes from the file
// is quoted, so that no control character reaches the terminal.
func printDryRun(out io.Writer, file *leadfile.File) error {
	w := bufio.NewWriterSize(out, 64<<10) // keeps its first error for Flush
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
			continue
		}
		if _, err := w.Write(appendRow(w.AvailableBuffer(), row)); err != nil {
			return err
		}
	}

	_, _ = fmt.Fprintln(w)
	for _, row := range flawed {
		for _, problem := range row.Problems {
			_, _ = fmt.Fprintf(w, "problem in row %d: %s\n", row.Number, problem)
		}
	}
	_, _ = fmt.Fprintf(w, "rows: %d to import, %d skipped, %d with problems\n",
		file.Count-skipped, skipped, len(flawed))
	return w.Flush()
}

// describeReading says what was decided about the file, and which flag decides otherwise.
func describeReading(file *leadfile.File) []string {
	var notes []string
	if file.Recalled {
		notes = append(notes, "mapping: remembered from the last import with this header; --map changes it")
	}
	for _, name := range file.OtherSheets() {
		notes = append(notes, fmt.Sprintf("sheet: only %q is read; %q has leads too, so import it with --sheet",
			file.Sheet, name))
	}
	if file.Encoding != "" && file.Encoding != leadfile.UTF8 {
		notes = append(notes, fmt.Sprintf("encoding: read as %s; --encoding changes it to one of %v",
			file.Encoding, leadfile.Encodings()))
	}
	for _, dates := range file.DateReadings() {
		if dates.Assumed || dates.Order == leadfile.MonthFirst {
			notes = append(notes, fmt.Sprintf("dates: column %q is read %s, so %s is %s; --dates changes it",
				dates.Column, dates.Order, dates.Example, cmp.Or(dates.Read, "not a date")))
		}
	}
	return notes
}

// appendRow appends a row's line to a buffer.
func appendRow(line []byte, row leadfile.Row) []byte {
	line = fmt.Appendf(line, "row %d:", row.Number)
	add := func(target leadfile.Target, value string) {
		if value != "" {
			line = append(line, " "+target+"="...)
			line = strconv.AppendQuote(line, value)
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

	enrolment := row.Enrolment
	if !enrolment.Noon.IsZero() {
		add(leadfile.EnrolmentDate, enrolment.Noon.Format(time.DateOnly))
	}
	add(leadfile.EnrolmentProduct, enrolment.Product)
	if enrolment.Amount != nil {
		add(leadfile.EnrolmentAmount, enrolment.Amount.String())
	}
	add(leadfile.EnrolmentID, enrolment.ExternalID)
	if enrolment.IsCancelled {
		add(leadfile.EnrolmentStatus, "cancelled")
	}
	return append(line, '\n')
}
