package leadfile

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"io"
	"iter"
	"path"
	"strings"

	"github.com/xuri/excelize/v2"

	"cortex/internal/platform/fault"
)

const (
	// maxParts limits the files in the archive.
	maxParts = 10_000
	// maxSheets is how many visible sheets are looked at.
	maxSheets = 50
	// maxDepth limits the nesting of XML elements.
	maxDepth = 100
	// maxHeldElements bounds the XML outside the sheets, mostly their distinct
	// texts, which excelize holds as structures many times its size.
	maxHeldElements = 6_000_000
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
	book *excelize.File
	name string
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
	sheets, from1904, err := openWorkbook(file)
	if err != nil {
		return err
	}
	f.calendar.from1904 = from1904

	wanted := f.options.Sheet
	var (
		names      []string
		candidates []table
	)
	for _, sheet := range sheets {
		names = append(names, sheet.name)
		header, _ := findHeader(sheet) // an error is met again below, if this is the sheet
		if header.filled > 0 {
			f.Sheets = append(f.Sheets, Sheet{Name: sheet.name, HasLeads: header.personal > 0})
		}
		if wanted == "" && header.personal > 0 {
			wanted = sheet.name
		}
	}
	for _, sheet := range sheets {
		if wanted == "" || strings.EqualFold(sheet.name, wanted) {
			candidates = append(candidates, sheet)
		}
	}
	if wanted != "" && len(candidates) == 0 {
		return fault.BadInput.Because("file_no_such_sheet", "the workbook has no sheet %q, only %q", wanted, names)
	}
	f.table, f.header, err = chooseTable(candidates)
	if err != nil {
		return err
	}
	if sheet, ok := f.table.(worksheet); ok {
		f.Sheet = sheet.name
	}
	return nil
}

// openWorkbook returns the first visible sheets, and whether their dates count from 1904.
func openWorkbook(file *io.SectionReader) (sheets []worksheet, from1904 bool, err error) {
	if err := checkArchive(file); err != nil {
		return nil, false, err
	}
	// Excelize writes a part to disk only past UnzipXMLSizeLimit, and refuses one past UnzipSizeLimit first.
	book, err := excelize.OpenReader(file, excelize.Options{
		UnzipSizeLimit: MaxUnzippedBytes, UnzipXMLSizeLimit: MaxUnzippedBytes, ShortDatePattern: "dd/mm/yyyy",
	})
	if err != nil {
		return nil, false, errNotWorkbook
	}
	properties, err := book.GetWorkbookProps()
	if err != nil {
		return nil, false, errNotWorkbook
	}
	names := book.GetSheetList()
	if len(names) == 0 {
		return nil, false, errNotWorkbook
	}
	for _, name := range names {
		visible, _ := book.GetSheetVisible(name) // It fails only for a name that no sheet may have.
		if visible && len(sheets) < maxSheets {
			sheets = append(sheets, worksheet{book: book, name: name})
		}
	}
	from1904 = properties.Date1904 != nil && *properties.Date1904
	return sheets, from1904, nil
}

// checkArchive refuses a zip bomb before it is unpacked, another program's format, and broken XML.
func checkArchive(file *io.SectionReader) error {
	archive, err := zip.NewReader(file, file.Size())
	if err != nil {
		return errNotWorkbook
	}
	if err := checkUnzippedSize(archive); err != nil {
		return err
	}
	if err := checkArchiveFormat(archive); err != nil {
		return err
	}
	return checkXML(archive)
}

// checkUnzippedSize trusts the declared sizes, because archive/zip fails on a part that is larger than it declares.
func checkUnzippedSize(archive *zip.Reader) error {
	if len(archive.File) > maxParts {
		return errHugeBook
	}
	room := uint64(MaxUnzippedBytes)
	for _, part := range archive.File {
		if part.UncompressedSize64 > room {
			return errHugeBook
		}
		room -= part.UncompressedSize64
	}
	return nil
}

// checkXML refuses broken XML, which excelize would take for the end of the sheet, and too many elements to hold.
func checkXML(archive *zip.Reader) error {
	held := 0
	for _, part := range archive.File {
		name := strings.ToLower(part.Name)
		isXML := path.Ext(name) == ".xml" || path.Ext(name) == ".rels"
		if !isXML || strings.HasPrefix(name, "customxml") {
			continue
		}
		elements, err := countElements(part)
		if err != nil {
			return errNotWorkbook
		}
		if !strings.HasPrefix(name, "xl/worksheets/") {
			held += elements
		}
		if held > maxHeldElements {
			return errHugeBook
		}
	}
	return nil
}

// countElements fails for XML that is broken, or nested deeper than [maxDepth].
func countElements(part *zip.File) (int, error) {
	content, err := part.Open()
	if err != nil {
		return 0, err
	}
	defer content.Close()
	decoder := xml.NewDecoder(content)
	elements, depth := 0, 0
	for depth <= maxDepth {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return elements, nil
		}
		if err != nil {
			return 0, err
		}
		switch token.(type) {
		case xml.StartElement:
			elements++
			depth++
		case xml.EndElement:
			depth--
		}
	}
	return 0, errNotWorkbook
}

func (w worksheet) records(withShown bool) iter.Seq2[record, error] {
	return func(yield func(record, error) bool) {
		// A cursor gives a row either bare or formatted, so two move in step.
		bare, bareErr := w.book.Rows(w.name)
		shown, shownErr := w.book.Rows(w.name)
		if bareErr != nil || shownErr != nil {
			yield(record{}, errNotWorkbook)
			return
		}
		room := MaxUnzippedBytes
		for number := 1; bare.Next(); number++ {
			rec, err := readRecord(bare, shown, withShown)
			rec.number = number
			room -= writtenSize(rec.cells)
			if room < 0 {
				yield(record{}, errHugeBook)
				return
			}
			if err != nil {
				yield(record{}, errNotWorkbook)
				return
			}
			if !yield(rec, nil) {
				return
			}
		}
		if bare.Error() != nil {
			yield(record{}, errNotWorkbook)
		}
	}
}

// readRecord reads the row that bare is at. If the formatted cells are wanted too, it moves shown to the same row.
func readRecord(bare, shown *excelize.Rows, withShown bool) (rec record, err error) {
	rec.cells, err = bare.Columns(excelize.Options{RawCellValue: true})
	if err != nil {
		return rec, err
	}
	if withShown {
		shown.Next()
		rec.shown, err = shown.Columns()
	}
	return rec, err
}

// writtenSize is about what the cells would take if written out. A small sheet can
// stand for a vast one, by repeating a long text or leaving gaps.
func writtenSize(cells []string) (size int) {
	for _, cell := range cells {
		size += len(cell) + len(`"";`)
	}
	return size
}
