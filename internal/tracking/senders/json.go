package senders

import (
	"encoding/json"
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"cortex/internal/platform/fault"
	"cortex/internal/platform/words"
)

func decodeJSON(text string) (gjson.Result, error) {
	if err := checkLimits(text); err != nil {
		return gjson.Result{}, err
	}
	// The parser's own message is left out, because it quotes the body.
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), &json.RawMessage{})); ok {
		return gjson.Result{}, fault.BadInput.Errorf("the JSON is malformed at byte %d", syntax.Offset)
	}
	return gjson.Parse(text), nil
}

// checkLimits runs before any parser. Flattening repeats a name for each value
// under it, so those repeats are bounded too.
func checkLimits(text string) error {
	var parents []int // At each depth, the length of the names above it.
	values, repeated := 1, 0
	quoted, opened, name := false, 0, 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"' && !quoted:
			quoted, opened = true, i
		case c == '"':
			quoted = false
		case c == '\\':
			i++
		case quoted:
		case c == ':':
			name = i - opened
		case c == '{' || c == '[':
			if parents, name = append(parents, last(parents)+name), 0; len(parents) > MaxDepth {
				return fault.BadInput.Errorf("the JSON nests deeper than %d levels", MaxDepth)
			}
		case c == '}' || c == ']':
			parents, name = parents[:max(0, len(parents)-1)], 0
		case c == ',':
			values, repeated, name = values+1, repeated+last(parents), 0
		}
	}
	switch {
	case values > MaxValues:
		return errTooManyValues
	case repeated > MaxTextBytes:
		return fault.BadInput.Errorf("the JSON's nested names take more than %d bytes when spelled out", MaxTextBytes)
	default:
		return nil
	}
}

func last(lengths []int) int {
	if len(lengths) == 0 {
		return 0
	}
	return lengths[len(lengths)-1]
}

// flatten spells a JSON value as a form would send it: {"a": {"b": [1, 2]}} is
// a[b]=1&a[b]=2.
func flatten(name string, value gjson.Result) pairs { return pairs(nil).with(name, value) }

func (p pairs) with(name string, value gjson.Result) pairs {
	if value.Type != gjson.JSON {
		if value.Type != gjson.Null {
			p = append(p, pair{name, text(value)})
		}
		return p
	}
	for key, member := range value.ForEach {
		switch {
		case value.IsObject():
			p = p.with(nest(name, text(key)), member)
		case member.IsObject():
			p = p.with(nest(name, strconv.Itoa(int(key.Num))), member)
		default:
			p = p.with(name, member)
		}
	}
	return p
}

func nest(prefix, key string) string {
	if prefix == "" {
		return key
	}
	return prefix + "[" + key + "]"
}

// text is a string, number or boolean as it would be typed, and "" for the rest.
func text(value gjson.Result) string {
	switch size := math.Abs(value.Num); {
	case value.Type == gjson.JSON:
		return ""
	case value.Type != gjson.Number:
		return strings.TrimSpace(words.Clean(value.String()))
	case size >= 1 && size < 1<<53 && size == math.Trunc(size):
		// A phone that went through a float comes as 41987654321.0 or 4.1987654321E10.
		return strconv.FormatFloat(value.Num, 'f', -1, 64)
	default:
		return value.Raw
	}
}
