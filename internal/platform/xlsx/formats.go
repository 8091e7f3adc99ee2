package xlsx

import (
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/xuri/excelize/v2"
)

const (
	// maxRemembered bounds the formatted numbers that are kept.
	maxRemembered = 10_000
	// maxFormats and maxCodeBytes are well past Excel's own limits, of 250 formats with 255 characters each.
	maxFormats   = 500
	maxCodeBytes = 1024
)

// numberFormat is a workbook's own code, or else the id of one that is built in.
type numberFormat struct {
	id   int
	code string
}

// formats shows numbers as their cells' styles ask. Excelize formats only cells of its own, so each number is written
// into an empty workbook and read back.
type formats struct {
	byStyle []numberFormat

	mutex         sync.Mutex
	scratch       *excelize.File
	scratchStyles map[numberFormat]int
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
	codes := map[int]string{}
	for _, custom := range sheet.Custom {
		codes[custom.ID] = custom.Code
	}
	b.formats = &formats{
		scratch:       excelize.NewFile(excelize.Options{ShortDatePattern: "dd/mm/yyyy"}),
		scratchStyles: map[numberFormat]int{},
		remembered:    map[Cell]string{},
	}
	for _, style := range sheet.Styles {
		format := numberFormat{id: style.FormatID, code: codes[style.FormatID]}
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
	case dateCell:
		date, err := time.Parse(time.RFC3339, cell.Value)
		if err != nil {
			return cell.Value
		}
		cell.Value = strconv.FormatFloat(b.daysOf(date), 'f', -1, 64)
		return b.formats.show(cell)
	default:
		return cell.Value
	}
}

// daysOf returns the number that stands for a date.
func (b *Book) daysOf(date time.Time) float64 {
	const secondsInDay = 24 * 60 * 60
	dayZero := time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
	if b.From1904 {
		dayZero = time.Date(1904, time.January, 1, 0, 0, 0, 0, time.UTC)
	}
	return float64(date.Unix()-dayZero.Unix()) / secondsInDay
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

// scratchStyle returns the id, in the empty workbook, of a style with the same number format. The style 0
// applies none.
func (f *formats) scratchStyle(style uint16) (int, error) {
	if style == 0 || int(style) >= len(f.byStyle) {
		return 0, nil
	}
	format := f.byStyle[style]
	if len(format.code) > maxCodeBytes {
		return 0, nil
	}
	id, known := f.scratchStyles[format]
	if known || len(f.scratchStyles) >= maxFormats {
		return id, nil
	}

	wanted := excelize.Style{NumFmt: format.id}
	if format.code != "" {
		wanted.CustomNumFmt = &format.code
	}
	id, err := f.scratch.NewStyle(&wanted)
	f.scratchStyles[format] = id
	return id, err
}
