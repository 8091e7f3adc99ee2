package senders

import (
	"cmp"
	"encoding/hex"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/net/html/charset"

	"cortex/internal/platform/fault"
	"cortex/internal/platform/words"
)

// decode returns a body as a JSON document or else as a form. Senders mislabel
// those two often, so the body itself says which it is.
func decode(contentType string, body io.Reader) (gjson.Result, pairs, error) {
	// A malformed header gives no type, which is read like a missing one.
	mediaType, params, _ := mime.ParseMediaType(contentType)
	toText, err := decoderFor(params["charset"])
	if err != nil {
		return gjson.Result{}, nil, err
	}
	source := &watched{Reader: body}
	if strings.HasPrefix(mediaType, "multipart/") {
		form, err := decodeMultipart(source, params)
		return gjson.Result{}, form, cmp.Or(source.failure, err)
	}
	raw, err := readAtMost(source, MaxTextBytes)
	if err = cmp.Or(source.failure, err); err != nil {
		return gjson.Result{}, nil, err
	}

	switch text := strings.TrimSpace(strings.TrimPrefix(toText(raw), byteOrderMark)); {
	case text == "":
		return gjson.Result{}, nil, errNoFields
	case text[0] == '{' || text[0] == '[':
		document, err := decodeJSON(text)
		return document, nil, err
	case strings.Count(text, "&") >= MaxValues:
		return gjson.Result{}, nil, errTooManyValues
	case mediaType == "application/x-www-form-urlencoded" && strings.Contains(text, "=") || plainlyURLEncoded.MatchString(text):
		return gjson.Result{}, decodeURLEncoded(strings.TrimPrefix(raw, byteOrderMark), toText), nil
	default:
		return gjson.Result{}, nil, fault.BadInput.Errorf(
			"the body is not a JSON object, a urlencoded form or a multipart form",
		)
	}
}

const byteOrderMark = "\ufeff"

var (
	plainlyURLEncoded = regexp.MustCompile(`^[^<"=\r\n]+=[^\r\n]*$`)
	escape            = regexp.MustCompile(`%[[:xdigit:]]{2}`)
)

// decodeURLEncoded reads as browsers do: a ";", or a "%" that starts no escape,
// is text. net/url would drop the field.
func decodeURLEncoded(raw string, toText func(string) string) pairs {
	unescape := func(s string) string {
		return words.Clean(
			toText(escape.ReplaceAllStringFunc(strings.ReplaceAll(s, "+", " "), func(code string) string {
				b, _ := hex.DecodeString(code[1:]) // The pattern admits only hexadecimal digits.
				return string(b)
			})),
		)
	}
	var form pairs
	for field := range strings.SplitSeq(strings.TrimSpace(raw), "&") {
		if name, value, ok := strings.Cut(field, "="); ok {
			form = append(form, pair{unescape(name), unescape(value)})
		}
	}
	return form
}

func decodeMultipart(body io.Reader, params map[string]string) (pairs, error) {
	if params["boundary"] == "" {
		return nil, fault.BadInput.Errorf("the multipart content type has no boundary")
	}
	var form pairs
	reader, room := multipart.NewReader(body, params["boundary"]), MaxTextBytes
	for range MaxValues + 1 {
		part, err := reader.NextPart()
		if err == io.EOF { //nolint:errorlint // A wrapped EOF is a body that was cut short.
			return form, nil
		} else if err != nil {
			return nil, fault.BadInput.Errorf("the multipart body is cut short, or does not use its boundary")
		}
		name := part.FormName()
		if name == "" || part.FileName() != "" {
			continue
		}
		_, own, _ := mime.ParseMediaType(part.Header.Get("Content-Type"))
		toText, err := decoderFor(cmp.Or(own["charset"], params["charset"]))
		if err != nil {
			return nil, err
		}
		value, err := readAtMost(part, room-len(name))
		if err != nil {
			return nil, err
		}
		room -= len(name) + len(value)
		form = append(form, pair{words.Clean(toText(name)), words.Clean(toText(value))})
	}
	return nil, errTooManyValues
}

func decoderFor(label string) (func(string) string, error) {
	encoding, _ := charset.Lookup(cmp.Or(label, "utf-8"))
	if encoding == nil {
		return nil, fault.BadInput.Errorf("the declared charset is unknown")
	}
	return func(raw string) string {
		text, _ := encoding.NewDecoder().String(raw) // A decoder replaces what it cannot read.
		return text
	}, nil
}

var errCutShort = fault.BadInput.Errorf("the body is cut short")

func readAtMost(r io.Reader, room int) (string, error) {
	raw, err := io.ReadAll(io.LimitReader(r, int64(room)+1))
	switch {
	case len(raw) > room:
		return "", &http.MaxBytesError{Limit: MaxTextBytes}
	case err != nil:
		return "", errCutShort
	default:
		return string(raw), nil
	}
}

// watched remembers why a body could not be read, which a parser may report as
// bad syntax, or even as the end of the form.
type watched struct {
	io.Reader

	failure error
}

func (w *watched) Read(p []byte) (int, error) {
	n, err := w.Reader.Read(p)
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		w.failure = tooLarge
	} else if err != nil && !errors.Is(err, io.EOF) {
		w.failure = errCutShort
	}
	return n, err
}
