package leadfile

import (
	"archive/zip"
	"io/fs"
	"regexp"

	"cortex/internal/platform/fault"
)

// otherFormat refuses a spreadsheet that is not damaged, but is in a format that Cortex does not read.
func otherFormat(name string) error {
	return fault.BadInput.Because(
		"file_other_format",
		"the file's format is %s, whatever its name says: open it in a spreadsheet program, "+
			"and save it as .xlsx or CSV",
		name,
	)
}

var (
	htmlStart = regexp.MustCompile(`(?i)^\s*<(?:!doctype html|html|head|meta|style|body|table|div)\b`)
	xmlStart  = regexp.MustCompile(`(?i)^\s*<\?xml\b`)
)

// checkTextFormat refuses markup, which many programs export under the name of an .xls.
func checkTextFormat(start []byte) error {
	switch {
	case htmlStart.Match(start):
		return otherFormat("HTML")
	case xmlStart.Match(start):
		return otherFormat("XML")
	default:
		return nil
	}
}

// archiveFormats names other programs' formats, by the part of the archive that holds their content.
var archiveFormats = map[string]string{
	"content.xml":        "OpenDocument (.ods)",
	"Index/Document.iwa": "Numbers",
	"xl/workbook.bin":    "Excel Binary (.xlsb)",
}

// checkArchiveFormat refuses the spreadsheets that are zip archives, as an .xlsx is, but have another format.
func checkArchiveFormat(archive *zip.Reader) error {
	for part, name := range archiveFormats {
		if _, err := fs.Stat(archive, part); err == nil {
			return otherFormat(name)
		}
	}
	return nil
}
