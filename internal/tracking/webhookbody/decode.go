package webhookbody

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
	source := &errorRecorder{Reader: body}
	if strings.HasPrefix(mediaType, "multipart/") {
		form, err := decodeMultipart(source, params)
		return gjson.Result{}, form, source.causeOf(err)
	}
	raw, err := readAtMost(source, MaxTextBytes)
	if err := source.causeOf(err); err != nil {
		return gjson.Result{}, nil, err
	}

	text := strings.TrimSpace(strings.TrimPrefix(toText(raw), byteOrderMark))
	switch {
	case text == "":
		return gjson.Result{}, nil, errNoFields
	case text[0] == '{' || text[0] == '[':
		document, err := decodeJSON(text)
		return document, nil, err
	case strings.Count(text, "&") >= MaxValues:
		return gjson.Result{}, nil, errTooManyValues
	case isURLEncoded(mediaType, text):
		return gjson.Result{}, decodeURLEncoded(strings.TrimPrefix(raw, byteOrderMark), toText), nil
	default:
		return gjson.Result{}, nil, errUnknownFormat
	}
}

var errUnknownFormat = fault.BadInput.Errorf("the body is not a JSON object, a urlencoded form or a multipart form")

func isURLEncoded(mediaType, text string) bool {
	isDeclared := mediaType == "application/x-www-form-urlencoded" && strings.Contains(text, "=")
	return isDeclared || plainlyURLEncoded.MatchString(text)
}

const byteOrderMark = "\ufeff"

var (
	plainlyURLEncoded = regexp.MustCompile(`^[^<"=\r\n]+=[^\r\n]*$`)
	escape            = regexp.MustCompile(`%[[:xdigit:]]{2}`)
)

// decodeURLEncoded reads as browsers do: a ";", or a "%" that starts no escape,
// is text. net/url would drop the field.
func decodeURLEncoded(raw string, toText func(string) string) pairs {
	decodeEscape := func(code string) string {
		decoded, _ := hex.DecodeString(code[1:]) // The pattern admits only hexadecimal digits.
		return string(decoded)
	}
	unescape := func(encoded string) string {
		decoded := escape.ReplaceAllStringFunc(strings.ReplaceAll(encoded, "+", " "), decodeEscape)
		return words.Clean(toText(decoded))
	}
	var form pairs
	for field := range strings.SplitSeq(strings.TrimSpace(raw), "&") {
		if name, value, ok := strings.Cut(field, "="); ok {
			form = append(form, pair{name: unescape(name), value: unescape(value)})
		}
	}
	return form
}

// decodeMultipart skips uploaded files. The other parts together must fit in [MaxTextBytes].
func decodeMultipart(body io.Reader, params map[string]string) (pairs, error) {
	if params["boundary"] == "" {
		return nil, fault.BadInput.Errorf("the multipart content type has no boundary")
	}
	var form pairs
	reader := multipart.NewReader(body, params["boundary"])
	room := MaxTextBytes
	for range MaxValues + 1 {
		part, err := reader.NextPart()
		if err == io.EOF { //nolint:errorlint // A wrapped EOF is a body that was cut short.
			return form, nil
		}
		if err != nil {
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
		form = append(form, pair{name: words.Clean(toText(name)), value: words.Clean(toText(value))})
	}
	return nil, errTooManyValues
}

// decoderFor returns a function that turns text in a charset into UTF-8.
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

// errorRecorder remembers why a body could not be read, which a parser may report as
// bad syntax, or even as the end of the form.
type errorRecorder struct {
	io.Reader

	failure error
}

func (r *errorRecorder) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		r.failure = tooLarge
	} else if err != nil && !errors.Is(err, io.EOF) {
		r.failure = errCutShort
	}
	return n, err
}

// causeOf returns the reader's own failure if there was one, and otherwise a parser's error, which may be nil.
func (r *errorRecorder) causeOf(parseErr error) error {
	if r.failure != nil {
		return r.failure
	}
	return parseErr
}
