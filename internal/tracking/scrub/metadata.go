package scrub

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"cortex/internal/platform/words"
	"cortex/internal/shared/pii"
)

// Metadata returns a copy of decoded JSON that is fit to store, and the number
// of redactions. Whatever stands under a personal or secret key is redacted
// whole, unless it is empty or a boolean; so are personal values anywhere else,
// keys included.
func Metadata(metadata map[string]any) (map[string]any, int) {
	if metadata == nil {
		return nil, 0
	}
	var r redactor
	clean := r.object(metadata)
	return clean, r.count
}

func (r *redactor) object(members map[string]any) map[string]any {
	clean := make(map[string]any, len(members))
	for i, sent := range slices.Sorted(maps.Keys(members)) {
		name := words.Clean(sent)
		key := unusedKey(clean, r.text(name), i+1)
		if label := labelOf(members); sent == "value" && isPrivate(label) {
			name = label // This is a field as jQuery serialises it: {"name": "nome", "value": "Ana"}.
		}
		clean[key] = r.member(name, members[sent])
	}
	return clean
}

// unusedKey numbers a key that redaction has made equal to another, so that no member is lost.
func unusedKey(members map[string]any, key string, number int) string {
	for {
		if _, isTaken := members[key]; !isTaken {
			return key
		}
		key += "_" + strconv.Itoa(number)
	}
}

func labelOf(field map[string]any) string {
	for _, key := range []string{"label", "name", "key"} {
		if label, ok := field[key].(string); ok {
			return label
		}
	}
	return ""
}

func (r *redactor) member(name string, value any) any {
	switch value {
	case nil, true, false, "", pii.Redacted:
		return value
	}
	if isPrivate(name) {
		return r.whole()
	}
	return r.value(ruleFor(name), value)
}

func (r *redactor) value(rule idRule, value any) any {
	switch v := value.(type) {
	case map[string]any:
		return r.object(v)
	case []any:
		clean := make([]any, len(v))
		for i, item := range v {
			clean[i] = r.value(rule, item)
		}
		return clean
	case string:
		return r.byRule(rule, words.Clean(v))
	case float64:
		return r.number(rule, v, strconv.FormatFloat(v, 'f', -1, 64))
	case json.Number:
		if len(v) <= maxPlainNumber && !strings.ContainsAny(v.String(), "eE") {
			return r.number(rule, v, v.String())
		}
		// JSON has numbers that PostgreSQL refuses, such as 1e999999.
		if f, err := v.Float64(); err == nil {
			return r.value(rule, f)
		}
		return r.value(rule, v.String())
	default:
		return value
	}
}

// maxPlainNumber is the length of the longest number that is stored as it was written.
const maxPlainNumber = 64

// number keeps a number as it is, unless its digits spell personal data.
func (r *redactor) number(rule idRule, value any, digits string) any {
	if r.byRule(rule, digits) != digits {
		return pii.Redacted
	}
	return value
}
