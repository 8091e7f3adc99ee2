package xlsx

import (
	"bytes"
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

// add returns the index of the new text.
func (l *textList) add(text []byte) uint32 {
	l.block.Write(text)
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
type sharedTexts struct {
	textList

	// current is the text that is being read.
	current []byte
}

func (*sharedTexts) start(xml.StartElement) error { return nil }

func (s *sharedTexts) text(open []string, text []byte) {
	if isTextOf("si", open) {
		s.current = append(s.current, text...)
	}
}

func (s *sharedTexts) end(name string) error {
	if name == "si" {
		s.add(unescape(s.current))
		s.current = s.current[:0]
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

func unescape(text []byte) []byte {
	if !bytes.Contains(text, []byte("_x")) {
		return text
	}
	return escapedCharacter.ReplaceAllFunc(text, func(escape []byte) []byte {
		character, _ := strconv.Unquote(`"\u` + string(escape[2:6]) + `"`) // Half of a surrogate pair is dropped.
		return []byte(character)
	})
}
