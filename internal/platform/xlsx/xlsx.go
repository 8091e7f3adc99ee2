// Package xlsx reads the values of an Excel workbook in one pass, and holds them in a fraction of the memory that their
// XML takes. Excelize needs a pass for each reading of a sheet, so it is used only for number formats (formats.go).
//
// Begin with [Open], and then [Sheet.Rows].
package xlsx

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"
)

// The limits of a workbook.
const (
	MaxUnzippedBytes = 256 << 20

	maxParts = 10_000
	// maxSheets is how many visible sheets are read.
	maxSheets = 50
	// maxDescriptionElements limits each of the parts that are decoded whole, such as the list of sheets and the
	// styles. It leaves room for the 65,490 styles that Excel allows.
	maxDescriptionElements = 1 << 20
)

// ErrTooLarge is for a workbook that is past a limit. Any other error means that it is damaged, or is not a workbook.
var ErrTooLarge = errors.New("the workbook is too large once unpacked")

// Book is an open workbook. It needs no closing, and is safe for concurrent use.
type Book struct {
	// Sheets are the first visible worksheets, in order.
	Sheets []*Sheet
	// From1904 says that its dates count their days from 1904, and not from 1900.
	From1904 bool

	parts   map[string]*zip.File
	texts   sharedTexts
	formats *formats
}

// Open reads a workbook. It refuses a zip bomb before unpacking any of it.
func Open(archive *zip.Reader) (*Book, error) {
	if err := checkUnzippedSize(archive); err != nil {
		return nil, err
	}
	book := &Book{parts: map[string]*zip.File{}}
	for _, part := range archive.File {
		book.parts[partKey(part.Name)] = part
	}

	root, err := book.readLinks("")
	if err != nil {
		return nil, err
	}
	workbook := root.ofType("officeDocument")
	linked, err := book.readLinks(workbook)
	if err != nil {
		return nil, err
	}
	if err := book.readSheetList(workbook, linked); err != nil {
		return nil, err
	}
	if err := book.readValues(linked.ofType("sharedStrings")); err != nil {
		return nil, err
	}
	if err := book.readFormats(linked.ofType("styles")); err != nil {
		return nil, err
	}
	return book, nil
}

// checkUnzippedSize trusts the declared sizes, because archive/zip fails on a part that is larger than it declares.
func checkUnzippedSize(archive *zip.Reader) error {
	if len(archive.File) > maxParts {
		return ErrTooLarge
	}
	room := uint64(MaxUnzippedBytes)
	for _, part := range archive.File {
		if part.UncompressedSize64 > room {
			return ErrTooLarge
		}
		room -= part.UncompressedSize64
	}
	return nil
}

// partKey makes equal the names that Excel takes for one part.
func partKey(name string) string {
	return strings.ToLower(path.Join("/", strings.ReplaceAll(name, `\`, "/")))
}

func (b *Book) has(name string) bool { return b.parts[partKey(name)] != nil }

func (b *Book) open(name string) (io.ReadCloser, error) {
	if !b.has(name) {
		return nil, fmt.Errorf("the workbook has no part %q", name)
	}
	return b.parts[partKey(name)].Open()
}

// decode reads a whole part into a struct. It scans the part first, since decoding has no limits of its own.
func (b *Book) decode(name string, into any) error {
	if err := b.scan(name, &elementCounter{}); err != nil {
		return err
	}
	content, err := b.open(name)
	if err != nil {
		return err
	}
	defer content.Close()
	if err := xml.NewDecoder(content).Decode(into); err != nil {
		return fmt.Errorf("read %s: %w", name, err)
	}
	return nil
}

// link is one part's reference to another.
type link struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
}

// is compares only the end of the type's address, since the strict form of the format begins it differently.
func (l link) is(kind string) bool { return path.Base(l.Type) == kind }

type links []link

// ofType returns the name of the first part of a type, or "".
func (all links) ofType(kind string) string {
	for _, one := range all {
		if one.is(kind) {
			return one.Target
		}
	}
	return ""
}

// readLinks returns the links of a part, or of the archive if the name is empty. Each target is a part's full name.
func (b *Book) readLinks(name string) (links, error) {
	folder, file := path.Split(name)
	var list struct {
		Links links `xml:"Relationship"`
	}
	if err := b.decode(path.Join(folder, "_rels", file+".rels"), &list); err != nil {
		return nil, err
	}
	for i, one := range list.Links {
		if !path.IsAbs(one.Target) {
			list.Links[i].Target = path.Join(folder, one.Target)
		}
	}
	return list.Links, nil
}

func (b *Book) readSheetList(name string, linked links) error {
	var workbook struct {
		Properties struct {
			Date1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Sheets []struct {
			Name   string `xml:"name,attr"`
			State  string `xml:"state,attr"`
			LinkID string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
	}
	if err := b.decode(name, &workbook); err != nil {
		return err
	}
	if len(workbook.Sheets) == 0 {
		return errors.New("the workbook has no sheet")
	}
	b.From1904 = workbook.Properties.Date1904

	byID := map[string]link{}
	for _, one := range linked {
		byID[one.ID] = one
	}
	for _, sheet := range workbook.Sheets {
		isVisible := sheet.State == "" || sheet.State == "visible"
		part := byID[sheet.LinkID]
		if isVisible && !part.is("chartsheet") && len(b.Sheets) < maxSheets {
			b.Sheets = append(b.Sheets, &Sheet{Name: sheet.Name, part: part.Target, shared: &b.texts.textList})
		}
	}
	return nil
}

// readValues reads the sheets, and the part with their shared texts, side by side.
func (b *Book) readValues(sharedTexts string) error {
	// Sheets that shared a part would multiply the work that the limits allow.
	isTaken := map[string]bool{}
	for _, sheet := range b.Sheets {
		if isTaken[partKey(sheet.part)] {
			return fmt.Errorf("sheet %q has another sheet's part", sheet.Name)
		}
		isTaken[partKey(sheet.part)] = true
	}

	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	if b.has(sharedTexts) {
		group.Go(func() error { return b.scan(sharedTexts, &b.texts) })
	}
	for _, sheet := range b.Sheets {
		group.Go(func() error { return b.scan(sheet.part, &sheetReader{sheet: sheet}) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for _, sheet := range b.Sheets {
		if err := sheet.checkSharedTexts(); err != nil {
			return err
		}
	}
	return nil
}
