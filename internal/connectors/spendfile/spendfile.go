// Package spendfile reads the reports of Meta Ads Manager and Google Ads, in Portuguese or English, as people download
// and save them. Begin with [Read]. It uses no database or network.
//
// A load replaces a whole period, so a row that cannot be read refuses its file: to skip it would understate the spend.
package spendfile

import (
	"cmp"
	"errors"
	"io"

	"cortex/internal/connectors/leadfile"
	"cortex/internal/connectors/spend"
	"cortex/internal/facts"
	"cortex/internal/platform/civil"
	"cortex/internal/platform/fault"
)

// Options are what the operator has said about a file. All but Today may be left out.
type Options struct {
	Name string
	// Today is the tenant's. No spend is later than the day after it, wherever the account's own zone is.
	Today civil.Day
	// Source is by default the platform whose headings the file has.
	Source string
	// Account is for a file that does not name its own.
	Account facts.Named
	// From and To are the period, for a file that does not state it.
	From, To  civil.Day
	DateOrder leadfile.DateOrder
	Rate      spend.Rate
	// OnlyItsCampaigns is for a report that was filtered.
	OnlyItsCampaigns bool
	// Formerly is as in [spend.Load].
	Formerly []facts.SpendScope
}

// File is a report that has been read.
type File struct {
	spend.Load

	// Totals counts the rows of totals, which were left out.
	Totals int
	// NamesAccounts says that the file has a column for the account.
	NamesAccounts bool
}

var errNoAmounts = fault.BadInput.Because("spend_no_header",
	"the file has no column of spend: it needs one named Valor usado, Amount spent, Custo or Cost")

// Read returns a [fault.BadInput] or a [fault.LimitExceeded] that names the cause if the file cannot be loaded.
func Read(content io.ReaderAt, size int64, options Options) (*File, error) {
	table, err := leadfile.OpenTable(content, size, isHeading)
	if errors.Is(err, leadfile.ErrNoHeadings) {
		return nil, errNoAmounts
	}
	if err != nil {
		return nil, err
	}
	layout, err := findLayout(table.Headings)
	if err != nil {
		return nil, err
	}
	// A file that does not name its campaigns would replace them all.
	if options.OnlyItsCampaigns && !layout.has(campaignName) {
		return nil, fault.BadInput.Because("spend_no_campaigns",
			"to replace only its own campaigns, the file needs a column with the campaign's name")
	}
	file := &File{
		Load: spend.Load{
			Way:              facts.SpendFromFile,
			Name:             options.Name,
			Source:           cmp.Or(options.Source, layout.source),
			Rate:             options.Rate,
			OnlyItsCampaigns: options.OnlyItsCampaigns,
			Formerly:         options.Formerly,
		},
		NamesAccounts: layout.has(accountID) || layout.has(accountName),
	}
	report := report{table: table, layout: layout, options: options}
	if err := report.readRows(file); err != nil {
		return nil, err
	}
	if err := report.readAmounts(file); err != nil {
		return nil, err
	}
	if err := report.dropSummary(file); err != nil {
		return nil, err
	}
	if err := report.readDays(file); err != nil {
		return nil, err
	}
	return file, nil
}

// report is a file that is being read. Each of its rows has the line at the same position of the load.
type report struct {
	table   *leadfile.Table
	layout  layout
	options Options
	rows    []row
}
