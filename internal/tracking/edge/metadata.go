package edge

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"cortex/internal/tracking/scrub"
)

// hugeExponent marks a number that JSON allows and PostgreSQL does not, or would spell out digit by digit.
var hugeExponent = regexp.MustCompile(`[eE][+-]?\d{3}`)

// readMetadata returns an event's metadata without personal data, or nil if it is missing or refused.
func readMetadata(given object) (encoded json.RawMessage, redactions int) {
	raw, has := given.take("metadata")
	if !has {
		return nil, 0
	}
	if len(raw) > maxMetadataBytes {
		given.refuse("metadata", tooLong)
		return nil, 0
	}

	var metadata map[string]any
	decoder := json.NewDecoder(strings.NewReader(raw))
	decoder.UseNumber()
	if err := decoder.Decode(&metadata); err != nil {
		given.refuse("metadata", invalid)
		return nil, 0
	}
	if code := refusalCodeOf(metadata, maxMetadataDepth); code != "" {
		given.refuse("metadata", code)
		return nil, 0
	}
	if _, has := metadata["form_fields"]; has { // This name is reserved for events about a form.
		given.refuse("metadata.form_fields", unknownField)
		delete(metadata, "form_fields")
	}
	if len(metadata) == 0 {
		return nil, 0
	}

	metadata, redactions = scrub.Metadata(metadata)
	encoded, _ = json.Marshal(metadata) // What was just decoded can be encoded.
	return encoded, redactions
}

// refusalCodeOf returns the code under which decoded JSON is refused, or "".
func refusalCodeOf(value any, levelsLeft int) string {
	switch value := value.(type) {
	case json.Number:
		if hugeExponent.MatchString(string(value)) {
			return invalid
		}
	case map[string]any:
		return refusalCodeOf(slices.Collect(maps.Values(value)), levelsLeft)
	case []any:
		if levelsLeft == 0 {
			return tooDeep
		}
		for _, item := range value {
			if code := refusalCodeOf(item, levelsLeft-1); code != "" {
				return code
			}
		}
	}
	return ""
}
