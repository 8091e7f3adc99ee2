package engine

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"cortex/internal/platform/fault"
	"cortex/internal/platform/graph"
)

// internalCode marks an error that the caller can do nothing about.
const internalCode fault.Kind = "INTERNAL"

// publicCodes are those that clients are promised. Any other becomes internalCode.
var publicCodes = []fault.Kind{
	fault.Unauthenticated, fault.Forbidden, fault.BadInput, fault.Conflict,
	fault.SharedBrowser, fault.NoRule, fault.LimitExceeded, fault.Unavailable,
}

// Response is the body of a GraphQL answer. It has no data if the operation never ran.
type Response struct {
	Errors []Error         `json:"errors,omitempty"`
	Data   json.RawMessage `json:"data,omitempty"`
}

// Error is all that a client is told of a failure.
type Error struct {
	Message string `json:"message"`
	// Path has "@" for a list index that is not known: one fetch serves a whole list of entities.
	Path       []any `json:"path,omitempty"`
	Extensions struct {
		Code   fault.Kind `json:"code"`
		Reason string     `json:"reason,omitempty"`
		Values []string   `json:"values,omitempty"`
	} `json:"extensions"`
}

// Refusal returns the response that reports err. Only the text of a [fault.Error] is shown.
func Refusal(err error) Response {
	refusal, ok := errors.AsType[*fault.Error](err)
	if !ok {
		refusal = &fault.Error{Kind: internalCode, Message: "internal error"}
	}
	reported := Error{Message: refusal.Message}
	reported.Extensions.Code = refusal.Kind
	reported.Extensions.Reason = refusal.Reason
	reported.Extensions.Values = refusal.Values
	return Response{Errors: []Error{reported}}
}

// FirstFailure returns an error that has only the code of the response's first error, or nil if there is none.
func (r Response) FirstFailure() error {
	if len(r.Errors) == 0 {
		return nil
	}
	return &fault.Error{Kind: r.Errors[0].Extensions.Code}
}

// readResponse cuts the data out of the resolver's answer, without copying it. It reports each failure once, with a
// public code. The resolver writes the errors first, if there are any, and then the data and nothing more.
func readResponse(answer []byte) (Response, error) {
	var response Response
	rest := bytes.TrimPrefix(answer, []byte("{"))
	if list, failed := bytes.CutPrefix(rest, []byte(`"errors":`)); failed {
		decoder := json.NewDecoder(bytes.NewReader(list))
		var err error
		response.Errors, err = readErrors(decoder)
		if err != nil {
			return Response{}, redactedError("read the joined answer", err)
		}
		rest = bytes.TrimPrefix(list[decoder.InputOffset():], []byte(","))
	}
	data, found := bytes.CutPrefix(rest, []byte(`"data":`))
	if !found {
		return Response{}, errors.New("read the joined answer: it has no data")
	}
	response.Data = bytes.TrimSuffix(data, []byte("}"))

	for i, reported := range response.Errors {
		restoreAliasesInPath(reported.Path)
		if !slices.Contains(publicCodes, reported.Extensions.Code) {
			response.Errors[i].Extensions.Code = internalCode
		}
	}
	return response, nil
}

// readErrors reads a list of errors one at a time, and keeps those that are worth reporting.
func readErrors(list *json.Decoder) ([]Error, error) {
	var (
		causes, missing         []Error
		seenCauses, seenMissing graph.Failures
	)
	if _, err := list.Token(); err != nil { // the opening bracket
		return nil, err
	}
	for list.More() {
		var next Error
		if err := list.Decode(&next); err != nil {
			return nil, err
		}
		switch {
		case !next.isMissingValue() && seenCauses.IsNew(next.Message, next.Path):
			causes = append(causes, next)
		case next.isMissingValue() && seenMissing.IsNew(next.Message, next.Path):
			missing = append(missing, next)
		}
	}
	if _, err := list.Token(); err != nil { // the closing bracket
		return nil, err
	}

	// The resolver follows a subgraph's error with its own for each field that
	// it left null, which would make a plain refusal look like an internal error.
	if len(causes) > 0 {
		return causes, nil
	}
	return missing, nil
}

// isMissingValue reports whether this is the resolver's own error about a required field that is null.
func (e Error) isMissingValue() bool {
	return e.Extensions.Code == "" && strings.HasPrefix(e.Message, "Cannot return null for non-nullable field")
}
