package leadfile

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Encoding is the character encoding of a text file.
type Encoding string

// The encodings in which spreadsheets save text.
const (
	UTF8        Encoding = "utf-8"
	Windows1252 Encoding = "windows-1252"
	MacRoman    Encoding = "macintosh"
	DOS         Encoding = "ibm850"
	UTF16       Encoding = "utf-16le"
)

// Encodings lists those that can be chosen.
func Encodings() []Encoding { return []Encoding{UTF8, Windows1252, MacRoman, DOS, UTF16} }

var codecs = map[Encoding]encoding.Encoding{
	UTF8:        unicode.UTF8,
	Windows1252: charmap.Windows1252,
	MacRoman:    charmap.Macintosh,
	DOS:         charmap.CodePage850,
	UTF16:       unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
}

// byteOrderMark is that of UTF-8 or UTF-16, when it is read as Latin-1.
var byteOrderMark = regexp.MustCompile(`^(?:\x{ef}\x{bb}\x{bf}|\x{ff}\x{fe}|\x{fe}\x{ff})`)

// statedEncoding returns the encoding that the byte order mark names, or "" for a file that has none.
func statedEncoding(file *io.SectionReader) (Encoding, error) {
	start, err := io.ReadAll(charmap.ISO8859_1.NewDecoder().Reader(io.NewSectionReader(file, 0, 3)))
	if err != nil {
		return "", fmt.Errorf("read the file: %w", err)
	}
	switch string(byteOrderMark.Find(start)) {
	case "":
		return "", nil
	case "ï»¿":
		return UTF8, nil
	default:
		return UTF16, nil
	}
}

// defaultEncoding is UTF-8 for a file that is valid as such, and otherwise the one that Excel uses on Windows.
func defaultEncoding(file *io.SectionReader) (Encoding, error) {
	content := io.NewSectionReader(file, 0, file.Size())
	_, err := io.Copy(io.Discard, transform.NewReader(content, encoding.UTF8Validator))
	switch {
	case errors.Is(err, encoding.ErrInvalidUTF8):
		return Windows1252, nil
	case err != nil:
		return "", fmt.Errorf("read the file: %w", err)
	default:
		return UTF8, nil
	}
}

// inDefaultEncoding returns a cell as it would have been read had no encoding been chosen.
func (t text) inDefaultEncoding(cell string) string {
	if t.encoding == t.byDefault || t.encoding == UTF16 {
		return cell
	}
	written, err := codecs[t.encoding].NewEncoder().String(cell)
	if err != nil {
		return cell // it has a byte to which the chosen encoding gives no meaning
	}
	read, _ := codecs[t.byDefault].NewDecoder().String(written) // a decoder replaces what it cannot read
	return read
}

// garbled matches what an accented letter becomes in the wrong encoding: a symbol beside a letter ("Jo‹o", "JoÃ£o")
// or a capital inside a word ("JosŽ"). Apostrophes, ordinals and emoji are left out, since people do type those.
var garbled = regexp.MustCompile(
	`\pL` + garbledSymbol + `|` + garbledSymbol + `\pL|\p{Ll}[À-ÖØ-ÞŒŠŽŸ]|\pL[—–“”•…]\p{Ll}`,
)

const garbledSymbol = `[\x{80}-\x{9f}\x{fffd}\x{2500}-\x{259f}¡-©¬¯±-³µ¶¸¹¼-¿×÷‚ƒ„†‡ˆ‰‹›˜™€√∫]`

func isGarbled(name string) bool {
	// Most names have only ASCII and accented small letters, which [garbled] would take long to pass.
	isUnusual := func(r rune) bool { return r >= utf8.RuneSelf && (r < 'ß' || r > 'ÿ' || r == '÷') }
	return strings.ContainsFunc(name, isUnusual) && garbled.MatchString(name)
}
