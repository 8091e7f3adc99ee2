package xlsx

import (
	"strconv"
	"strings"
	"sync"

	"github.com/xuri/excelize/v2"
)

// maxRemembered bounds the formatted numbers that are kept.
const maxRemembered = 10_000

// formats shows numbers as their cells' styles ask. Excelize formats only cells of its own, so each number is written
// into an empty workbook and read back.
type formats struct {
	// byStyle has each of the workbook's styles, with only its number format.
	byStyle []excelize.Style

	mutex         sync.Mutex
	scratch       *excelize.File
	scratchStyles map[uint16]int
	remembered    map[Cell]string
}

func (b *Book) readFormats(name string) error {
	var sheet struct {
		Custom []struct {
			ID   int    `xml:"numFmtId,attr"`
			Code string `xml:"formatCode,attr"`
		} `xml:"numFmts>numFmt"`
		Styles []struct {
			FormatID int `xml:"numFmtId,attr"`
		} `xml:"cellXfs>xf"`
	}
	if b.has(name) {
		if err := b.decode(name, &sheet); err != nil {
			return err
		}
	}
	codes := map[int]*string{}
	for _, custom := range sheet.Custom {
		codes[custom.ID] = &custom.Code
	}
	b.formats = &formats{
		scratch:       excelize.NewFile(excelize.Options{ShortDatePattern: "dd/mm/yyyy"}),
		scratchStyles: map[uint16]int{},
		remembered:    map[Cell]string{},
	}
	for _, style := range sheet.Styles {
		format := excelize.Style{NumFmt: style.FormatID, CustomNumFmt: codes[style.FormatID]}
		b.formats.byStyle = append(b.formats.byStyle, format)
	}
	return b.formats.scratch.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &b.From1904})
}

// Shown returns a cell as its sheet shows it, so that a date is not a count of days. A number whose format cannot be
// applied is shown bare.
func (b *Book) Shown(cell Cell) string {
	switch cell.kind {
	case booleanCell:
		isTrue, _ := strconv.ParseBool(cell.Value) // Anything else is false.
		return strings.ToUpper(strconv.FormatBool(isTrue))
	case numberCell:
		return b.formats.show(cell)
	default:
		return cell.Value
	}
}

func (f *formats) show(cell Cell) string {
	if _, err := strconv.ParseFloat(cell.Value, 64); err != nil {
		return cell.Value
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if shown, known := f.remembered[cell]; known {
		return shown
	}
	shown, err := f.apply(cell)
	if err != nil {
		shown = cell.Value
	}
	if len(f.remembered) < maxRemembered {
		f.remembered[cell] = shown
	}
	return shown
}

func (f *formats) apply(cell Cell) (string, error) {
	const sheet, place = "Sheet1", "A1"
	style, err := f.scratchStyle(cell.style)
	if err != nil {
		return "", err
	}
	if err := f.scratch.SetCellDefault(sheet, place, cell.Value); err != nil {
		return "", err
	}
	if err := f.scratch.SetCellStyle(sheet, place, place, style); err != nil {
		return "", err
	}
	return f.scratch.GetCellValue(sheet, place)
}

// scratchStyle returns the id, in the empty workbook, of a style with the same number format.
func (f *formats) scratchStyle(style uint16) (int, error) {
	if style == 0 || int(style) >= len(f.byStyle) {
		return 0, nil
	}
	if id, known := f.scratchStyles[style]; known {
		return id, nil
	}
	id, err := f.scratch.NewStyle(&f.byStyle[style])
	f.scratchStyles[style] = id
	return id, err
}
