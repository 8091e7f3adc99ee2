package connectorspec

import (
	"encoding/json"
	"net/url"
	"regexp"

	"cortex/internal/platform/words"
	"cortex/internal/shared/formfields"
)

const (
	maxAddressBytes = 2000
	maxMappedFields = 100
)

// Format is what a value must look like.
type Format struct {
	Accepts func(value string) bool
	// Expected follows "must be" in a refusal.
	Expected string
}

// The formats that several vendors need.
var (
	PlainID    = Matching(`^[A-Za-z0-9_-]{1,64}$`, "up to 64 letters, digits, dashes and underscores")
	AnySecret  = Matching(`^[\x20-\x7e]{8,1000}$`, "8 to 1,000 plain characters")
	WebAddress = Format{Accepts: isWebAddress, Expected: "an https address with no password in it"}
)

// Matching returns the format of the values that match a regular expression.
func Matching(pattern, expected string) Format {
	return Format{Accepts: regexp.MustCompile(pattern).MatchString, Expected: expected}
}

// isWebAddress accepts http too, which the connectors use only on the private networks that are allowed.
func isWebAddress(text string) bool {
	if len(text) > maxAddressBytes {
		return false
	}
	address, err := url.Parse(text)
	if err != nil {
		return false
	}
	isWeb := address.Scheme == "https" || address.Scheme == "http"
	return isWeb && address.Hostname() != "" && address.User == nil
}

var mappedName = regexp.MustCompile(`^[\w.-]{1,100}$`)

func isFieldMap(text string) bool {
	var mapping map[string]string
	if json.Unmarshal([]byte(text), &mapping) != nil || len(mapping) > maxMappedFields {
		return false
	}
	for field, businessKey := range mapping {
		if !mappedName.MatchString(field) || !mappedName.MatchString(businessKey) {
			return false
		}
	}
	return true
}

func isQuestionMap(text string) bool {
	var mapping map[string]formfields.Target
	if json.Unmarshal([]byte(text), &mapping) != nil || len(mapping) > maxMappedFields {
		return false
	}
	isKey := func(text string) bool { return text != "" && words.Key(text) == text }
	for question, target := range mapping {
		if !isKey(question) || (!target.IsBuiltIn() && !isKey(string(target))) {
			return false
		}
	}
	return true
}
