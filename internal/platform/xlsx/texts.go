package xlsx

import (
	"encoding/xml"
	"regexp"
	"strconv"
	"strings"
)

// textList holds many short texts in one block of memory.
type textList struct {
	block strings.Builder
	// ends has the offset at which each text ends.
	ends []uint32
}

// write adds to the text that is being read.
func (l *textList) write(part []byte) { l.block.Write(part) }

// finish ends the text that is being read, and returns its index.
func (l *textList) finish() uint32 {
	l.ends = append(l.ends, uint32(l.block.Len())) //nolint:gosec // MaxUnzippedBytes bounds it
	return uint32(len(l.ends) - 1)                 //nolint:gosec // and this too
}

func (l *textList) at(index uint32) string {
	var start uint32
	if index > 0 {
		start = l.ends[index-1]
	}
	return l.block.String()[start:l.ends[index]]
}

// sharedTexts are those that cells refer to by their index.
type sharedTexts struct{ textList }

func (*sharedTexts) start(xml.StartElement) error { return nil }

func (s *sharedTexts) text(open []string, text []byte) {
	if isTextOf("si", open) {
		s.write(text)
	}
}

func (s *sharedTexts) end(name string) error {
	if name == "si" {
		s.finish()
	}
	return nil
}

// isTextOf reports whether the open elements hold the text of an item, whole or as one of its runs of formatting. A
// guide to its pronunciation does not count.
func isTextOf(item string, open []string) bool {
	return endsWith(open, item, "t") || endsWith(open, item, "r", "t")
}

// escapedCharacter is how a text holds a character that XML cannot, as in _x000D_.
var escapedCharacter = regexp.MustCompile(`_x[0-9a-fA-F]{4}_`)

func unescape(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return escapedCharacter.ReplaceAllStringFunc(text, func(escape string) string {
		character, _ := strconv.Unquote(`"\u` + escape[2:6] + `"`) // Half of a surrogate pair is dropped.
		return character
	})
}
