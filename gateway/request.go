package gateway

import (
	"bytes"
	"cmp"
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
		params parameters
		err    error
	)
	if r.Method == http.MethodGet {
		err = params.fromURL(r.URL)
	} else {
		err = params.fromBody(w, r)
	}
	if err != nil {
		return operation.Request{}, err
	}
	if params.Query == "" {
		return operation.Request{}, fault.BadInput.Errorf("the request has no query")
	}
	return params.Request, nil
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
	isWellFormed := err == nil && utf8.ValidString(values.Get("query"))
	if !isWellFormed {
		return fault.BadInput.Errorf("the query string must be percent-encoded UTF-8")
	}
	p.Query = values.Get("query")
	p.OperationName = values.Get("operationName")
	for name, into := range map[string]any{"variables": &p.Variables, "extensions": &p.Extensions} {
		text := values.Get(name)
		if text == "" {
			continue
		}
		if err := decodeObject(name, []byte(text), into); err != nil {
			return err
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
	if err != nil {
		return false
	}
	charset := cmp.Or(options["charset"], "utf-8")
	return media == mediaJSON && strings.EqualFold(charset, "utf-8")
}
