package leadfile

import (
	"archive/zip"
	"errors"
	"io"
	"iter"
	"strings"

	"cortex/internal/platform/fault"
	"cortex/internal/platform/lists"
	"cortex/internal/platform/xlsx"
)

var (
	errNotWorkbook = fault.BadInput.Because(
		"file_damaged",
		"the file is damaged, or is an archive that is not an .xlsx workbook: save it again as .xlsx or CSV",
	)
	errHugeBook = fault.LimitExceeded.Because(
		"file_too_large_unpacked",
		"the workbook is too large once unpacked (the limit is %d MiB): split it, or save it as CSV",
		MaxUnzippedBytes>>20,
	)
)

// worksheet is one sheet of a workbook.
type worksheet struct {
	*xlsx.Sheet

	book *xlsx.Book
}

// Sheet is a visible sheet of a workbook that has a header.
type Sheet struct {
	Name string `json:"name"`
	// HasLeads says that its header names somebody's personal data.
	HasLeads bool `json:"has_leads"`
}

// OtherSheets returns the names of the sheets that have leads, and are not the one that is read.
func (f *File) OtherSheets() []string {
	names := []string{}
	for _, sheet := range f.Sheets {
		if sheet.HasLeads && sheet.Name != f.Sheet {
			names = append(names, sheet.Name)
		}
	}
	return names
}

// findSheet takes the chosen sheet, or else the first that has leads, or else the one with the fullest header.
func (f *File) findSheet(file *io.SectionReader) error {
	book, err := openWorkbook(file)
	if err != nil {
		return err
	}
	f.calendar.from1904 = book.From1904
	sheets := lists.Map(book.Sheets, func(sheet *xlsx.Sheet) worksheet { return worksheet{Sheet: sheet, book: book} })

	wanted := f.options.Sheet
	var (
		names      []string
		candidates []table
	)
	for _, sheet := range sheets {
		names = append(names, sheet.Name)
		header, _ := f.findHeader(sheet) // an error is met again below, if this is the sheet
		if header.filled > 0 {
			f.Sheets = append(f.Sheets, Sheet{Name: sheet.Name, HasLeads: header.known > 0})
		}
		if wanted == "" && header.known > 0 {
			wanted = sheet.Name
		}
	}
	for _, sheet := range sheets {
		if wanted == "" || strings.EqualFold(sheet.Name, wanted) {
			candidates = append(candidates, sheet)
		}
	}
	if wanted != "" && len(candidates) == 0 {
		return fault.BadInput.Because("file_no_such_sheet", "the workbook has no sheet %q, only %q", wanted, names)
	}
	f.table, f.header, err = f.chooseTable(candidates)
	if err != nil {
		return err
	}
	if sheet, ok := f.table.(worksheet); ok {
		f.Sheet = sheet.Name
	}
	return nil
}

func openWorkbook(file *io.SectionReader) (*xlsx.Book, error) {
	archive, err := zip.NewReader(file, file.Size())
	if err != nil {
		return nil, errNotWorkbook
	}
	if err := checkArchiveFormat(archive); err != nil {
		return nil, err
	}
	book, err := xlsx.Open(archive)
	switch {
	case errors.Is(err, xlsx.ErrTooLarge):
		return nil, errHugeBook
	case err != nil:
		return nil, errNotWorkbook
	default:
		return book, nil
	}
}

func (w worksheet) records() iter.Seq2[record, error] {
	return func(yield func(record, error) bool) {
		room := MaxUnzippedBytes
		for row := range w.Rows() {
			rec := record{
				number: row.Number,
				cells:  lists.Map(row.Cells, func(cell xlsx.Cell) string { return cell.Value }),
				shown:  func(i int) string { return w.book.Shown(row.Cells[i]) },
			}
			room -= writtenSize(rec.cells)
			if room < 0 {
				yield(record{}, errHugeBook)
				return
			}
			if !yield(rec, nil) {
				return
			}
		}
	}
}

// writtenSize is about what the cells would take if written out. A small sheet can
// stand for a vast one, by repeating a long text or leaving gaps.
func writtenSize(cells []string) (size int) {
	for _, cell := range cells {
		size += len(cell) + len(`"";`)
	}
	return size
}
