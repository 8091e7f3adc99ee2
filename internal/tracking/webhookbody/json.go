package webhookbody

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
	err := json.Unmarshal([]byte(text), &json.RawMessage{})
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		// The parser's own message is left out, because it quotes the body.
		return gjson.Result{}, fault.BadInput.Errorf("the JSON is malformed at byte %d", syntax.Offset)
	}
	return gjson.Parse(text), nil
}

// checkLimits measures a text in one pass, before any parser sees it. Flattening repeats a name for each value
// under it, so those repeats are bounded too.
func checkLimits(text string) error {
	var (
		pathBytes     []int // For each open object or list, it has the length of the names that lead there.
		repeatedBytes int
		values        = 1

		inString    bool
		stringStart int
		nameBytes   int // It is the length of the current member's name.
	)
	for i := 0; i < len(text); i++ {
		char := text[i]
		switch {
		case char == '"' && !inString:
			inString = true
			stringStart = i
		case char == '"':
			inString = false
		case char == '\\':
			i++ // The escaped character is skipped.
		case inString:
			// Punctuation means nothing here.
		case char == ':':
			nameBytes = i - stringStart
		case char == '{' || char == '[':
			pathBytes = append(pathBytes, lastOrZero(pathBytes)+nameBytes)
			nameBytes = 0
			if len(pathBytes) > MaxDepth {
				return fault.BadInput.Errorf("the JSON nests deeper than %d levels", MaxDepth)
			}
		case char == '}' || char == ']':
			pathBytes = pathBytes[:max(0, len(pathBytes)-1)]
			nameBytes = 0
		case char == ',':
			values++
			repeatedBytes += lastOrZero(pathBytes)
			nameBytes = 0
		}
	}
	switch {
	case values > MaxValues:
		return errTooManyValues
	case repeatedBytes > MaxTextBytes:
		return fault.BadInput.Errorf("the JSON's nested names take more than %d bytes when spelled out", MaxTextBytes)
	default:
		return nil
	}
}

func lastOrZero(lengths []int) int {
	if len(lengths) == 0 {
		return 0
	}
	return lengths[len(lengths)-1]
}

// flatten spells a JSON value as a form would send it: {"a": {"b": [1, 2]}} is
// a[b]=1&a[b]=2.
func flatten(name string, value gjson.Result) pairs { return pairs(nil).with(name, value) }

// with returns the pairs with a flattened value added.
func (p pairs) with(name string, value gjson.Result) pairs {
	if value.Type == gjson.Null {
		return p
	}
	if value.Type != gjson.JSON {
		return append(p, pair{name: name, value: text(value)})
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
	size := math.Abs(value.Num)
	isExactInteger := size >= 1 && size < 1<<53 && size == math.Trunc(size)
	switch {
	case value.Type == gjson.JSON:
		return ""
	case value.Type != gjson.Number:
		return strings.TrimSpace(words.Clean(value.String()))
	case isExactInteger:
		// A phone that went through a float comes as 41987654321.0 or 4.1987654321E10.
		return strconv.FormatFloat(value.Num, 'f', -1, 64)
	default:
		return value.Raw
	}
}
