package gateway

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"net/http"
	"net/url"
	"strings"
	"unicode/utf8"

	"cortex/gateway/operation"
	"cortex/internal/platform/admission"
	"cortex/internal/platform/fault"
)

const maxRequestBytes = 256 << 10

// parameters are those of GraphQL over HTTP. Extensions must be an object, and is not used.
type parameters struct {
	operation.Request

	Extensions map[string]any `json:"extensions"`
}

// readRequest reads a POST's body or a GET's query string.
func readRequest(w http.ResponseWriter, r *http.Request) (operation.Request, error) {
	var (
		p   parameters
		err error
	)
	if r.Method == http.MethodGet {
		err = p.fromURL(r.URL)
	} else {
		err = p.fromBody(w, r)
	}
	if err == nil && p.Query == "" {
		err = fault.BadInput.Errorf("the request has no query")
	}
	return p.Request, err
}

func (p *parameters) fromBody(w http.ResponseWriter, r *http.Request) error {
	body, err := readBody(w, r, maxRequestBytes)
	if err != nil {
		return err
	}
	return decodeObject("the body", body, p)
}

func (p *parameters) fromURL(address *url.URL) error {
	values, err := url.ParseQuery(address.RawQuery)
	p.Query, p.OperationName = values.Get("query"), values.Get("operationName")
	if err != nil || !utf8.ValidString(p.Query) {
		return fault.BadInput.Errorf("the query string must be percent-encoded UTF-8")
	}
	for name, into := range map[string]any{"variables": &p.Variables, "extensions": &p.Extensions} {
		if text := values.Get(name); text != "" {
			if err := decodeObject(name, []byte(text), into); err != nil {
				return err
			}
		}
	}
	return nil
}

// decodeObject keeps every digit of a number, and refuses the bytes that encoding/json would silently replace.
func decodeObject(name string, text []byte, into any) error {
	if !utf8.Valid(text) || !json.Valid(text) {
		return fault.BadInput.Errorf("%s must be JSON, in UTF-8", name)
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	err := decoder.Decode(into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return fault.BadInput.Errorf("%s cannot be a JSON %s", strings.TrimPrefix(wrong.Field, "Request."), wrong.Value)
	}
	if err != nil {
		return fault.BadInput.Errorf("%s must be one JSON object", name)
	}
	return nil
}

func readBody(w http.ResponseWriter, r *http.Request, limit int64) ([]byte, error) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, limit))
	if errors.As(err, new(*http.MaxBytesError)) {
		return nil, fault.LimitExceeded.Errorf("the request is over the body limit of %d bytes", limit)
	}
	if errors.Is(err, admission.ErrBusy) {
		return nil, err
	}
	if err != nil {
		return nil, fault.BadInput.Errorf("the body did not arrive whole")
	}
	return body, nil
}

func isJSON(contentType string) bool {
	media, options, err := mime.ParseMediaType(contentType)
	return err == nil && media == mediaJSON &&
		(options["charset"] == "" || strings.EqualFold(options["charset"], "utf-8"))
}
