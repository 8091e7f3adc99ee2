package spendfile

import (
	"regexp"
	"slices"
	"strings"

	"cortex/internal/connectors/leadfile"
	"cortex/internal/connectors/spend"
	"cortex/internal/facts"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/money"
	"cortex/internal/platform/words"
)

// row has the cells that matter, by their column.
type row struct {
	number int
	cells  [columnCount]string
}

var (
	// googleTotal begins a cell such as "Total: Account". It is not always the row's first.
	googleTotal = regexp.MustCompile(`(?i)^total ?:`)
	bareTotal   = regexp.MustCompile(
		`(?i)^(?:(?:grand |sub-?)?tota(?:ls?|is)(?: geral| results| de resultados)?|resultados totais):?$`)
)

func (r *report) isTotal(written leadfile.TableRow) bool {
	first := slices.IndexFunc(written.Cells, func(cell string) bool { return cell != "" })
	if first >= 0 && bareTotal.MatchString(written.Cells[first]) {
		return true
	}
	// A row that names a campaign is none of Google's totals, though its ad be called "Total: 50% off".
	for _, c := range []column{campaignID, campaignName, adID} {
		if name := written.Cell(r.layout.positions[c]); name != "" && !googleTotal.MatchString(name) {
			return false
		}
	}
	return slices.ContainsFunc(written.Cells, googleTotal.MatchString)
}

// isNote reports whether a row is a lone text, such as a footer. An amount, or a row that was cut short, is not.
func (r *report) isNote(written leadfile.TableRow) bool {
	filled := slices.DeleteFunc(slices.Clone(written.Cells), func(cell string) bool { return cell == "" })
	return len(filled) <= 1 && written.Cell(r.layout.positions[amount]) == ""
}

// readRows gives the file a line, with only its item, for each row that is not labelled as a total.
func (r *report) readRows(file *File) error {
	for written, err := range r.table.Rows() {
		switch {
		case err != nil:
			return err
		case r.isTotal(written):
			file.Totals++
			continue
		case r.isNote(written):
			continue
		case len(written.Cells) > len(r.table.Headings):
			return fault.BadInput.Because("spend_extra_cells",
				"row %d has more cells than the header: look for a separator inside a value", written.Number)
		case len(r.rows) == leadfile.MaxRows:
			return spend.ErrTooManyRows
		}
		read := row{number: written.Number}
		for column, position := range r.layout.positions {
			read.cells[column] = written.Cell(position)
		}
		item := facts.SpendItem{
			Account:  r.named(read, accountID, accountName),
			Campaign: r.named(read, campaignID, campaignName),
			Ad:       r.named(read, adID, adName),
		}
		if !file.NamesAccounts {
			item.Account = r.options.Account
		}
		r.rows = append(r.rows, read)
		file.Lines = append(file.Lines, spend.Line{SpendItem: item})
	}
	return nil
}

// named keeps only an id's digits, since Meta may write "act_" or "cg:" before one, and Google has dashes in some.
func (r *report) named(read row, id, name column) facts.Named {
	return facts.Named{ID: words.Digits(r.table.Digits(read.cells[id])), Name: read.cells[name]}
}

// identities are what a file's rows may be known by. The first that the file has is the one that counts.
var identities = [][]column{
	{campaignID, campaignName},
	{adID, adName},
	{adSet},
	{accountID, accountName},
	{day, week, month},
}

// isNameless reports whether a row lacks what the file's rows are known by.
func (r *report) isNameless(read row) bool {
	for _, columns := range identities {
		if slices.ContainsFunc(columns, r.layout.has) {
			return !slices.ContainsFunc(columns, func(c column) bool { return read.cells[c] != "" })
		}
	}
	return false
}

// dropSummary leaves out the total that Meta writes with no label. A nameless row that is less than the sum of the
// others is no total, and nobody can say what it is.
func (r *report) dropSummary(file *File) error {
	var (
		rows  []row
		lines []spend.Line
		sum   money.Decimal
	)
	for i, read := range r.rows {
		if !r.isNameless(read) {
			rows = append(rows, read)
			lines = append(lines, file.Lines[i])
			sum += file.Lines[i].Amount
		}
	}
	rounding := money.Decimal(len(rows)) // Each row is rounded to the centavo, and the total only once.
	for i, read := range r.rows {
		if !r.isNameless(read) || file.Lines[i].Amount == 0 {
			continue
		}
		if file.Lines[i].Amount < sum-rounding {
			return fault.BadInput.Because("spend_nameless_row",
				"row %d names no campaign, and is not the total of the others: name it, or download the raw data",
				read.number)
		}
		file.Totals++
	}
	if len(rows) == 0 {
		return fault.BadInput.Because("spend_no_rows", "the file has no rows of spend below its header")
	}
	r.rows = rows
	file.Lines = lines
	return nil
}

func quoted(cell string) string { return words.Truncate(strings.TrimSpace(cell), 40) }
