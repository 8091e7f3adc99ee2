package engine

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"cortex/internal/platform/fault"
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
	return Response{Errors: []Error{reported}}
}

// readResponse gives each error in the resolver's answer a public code.
func readResponse(answer []byte) (Response, error) {
	// The data is only cut out: decoding the whole answer would read all of it twice.
	members := gjson.GetManyBytes(answer, "errors", "data")
	response := Response{Data: json.RawMessage(members[1].Raw)}
	if err := json.Unmarshal([]byte(cmp.Or(members[0].Raw, "null")), &response.Errors); err != nil {
		return Response{}, withheld("read the joined answer", err)
	}
	// The resolver follows a subgraph's error with its own for each field that
	// it left null, which would make a plain refusal look like an internal error.
	if causes := slices.DeleteFunc(slices.Clone(response.Errors), isMissingValue); len(causes) > 0 {
		response.Errors = causes
	}
	for i := range response.Errors {
		if code := &response.Errors[i].Extensions.Code; !slices.Contains(publicCodes, *code) {
			*code = internalCode
		}
	}
	return response, nil
}

func isMissingValue(e Error) bool {
	return e.Extensions.Code == "" && strings.HasPrefix(e.Message, "Cannot return null for non-nullable field")
}
