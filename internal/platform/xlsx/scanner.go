package xlsx

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
)

const (
	// maxDepth limits the nesting of XML elements.
	maxDepth = 100
	// maxTokenBytes limits one tag or one text. It is far more than the 32,767 characters that a cell can have.
	maxTokenBytes = 4 << 20
)

// visitor is told of each element of a part, by its name without a prefix.
type visitor interface {
	start(element xml.StartElement) error
	// text is given the elements that are open around it, outermost first.
	text(open []string, text []byte)
	end(name string) error
}

// scan reads a large part as a stream. It refuses one that breaks off, which would otherwise pass for a shorter one.
func (b *Book) scan(name string, visit visitor) error {
	content, err := b.open(name)
	if err != nil {
		return err
	}
	defer content.Close()
	if err := scanElements(content, visit); err != nil {
		return fmt.Errorf("read %s: %w", name, err)
	}
	return nil
}

// scanElements uses raw tokens, which spares resolving their namespaces.
func scanElements(content io.Reader, visit visitor) error {
	limited := &io.LimitedReader{R: content}
	decoder := xml.NewDecoder(limited)
	var open []string
	for len(open) <= maxDepth {
		limited.N = maxTokenBytes
		token, err := decoder.RawToken()
		if limited.N == 0 {
			return ErrTooLarge
		}
		if errors.Is(err, io.EOF) && len(open) == 0 {
			return nil
		}
		if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.StartElement:
			open = append(open, token.Name.Local)
			err = visit.start(token)
		case xml.CharData:
			visit.text(open, token)
		case xml.EndElement:
			if !endsWith(open, token.Name.Local) {
				return fmt.Errorf("element %q ends out of turn", token.Name.Local)
			}
			open = open[:len(open)-1]
			err = visit.end(token.Name.Local)
		}
		if err != nil {
			return err
		}
	}
	return errors.New("its elements are nested too deeply")
}

// elementCounter refuses a part that has more than [maxDescriptionElements].
type elementCounter struct{ count int }

func (c *elementCounter) start(xml.StartElement) error {
	c.count++
	if c.count > maxDescriptionElements {
		return ErrTooLarge
	}
	return nil
}

func (*elementCounter) text([]string, []byte) {}

func (*elementCounter) end(string) error { return nil }

// endsWith reports whether the innermost open elements are these.
func endsWith(open []string, names ...string) bool {
	return len(open) >= len(names) && slices.Equal(open[len(open)-len(names):], names)
}

// attribute returns the value of an element's attribute, or "".
func attribute(element xml.StartElement, name string) string {
	for _, attr := range element.Attr {
		if attr.Name.Local == name {
			return attr.Value
		}
	}
	return ""
}
