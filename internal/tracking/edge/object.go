package edge

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"cortex/internal/platform/fault"
	"cortex/internal/platform/words"
	"cortex/internal/shared/formfields"
)

// object is a JSON object that is read one member at a time, so that a bad
// member costs only itself, and those left over can be refused by name.
type object struct {
	members map[string]string // as JSON
	refused *refusals
	index   *int
	prefix  string
}

// parseObject checks the whole body's syntax, once, so that its members need only be cut out of it.
func parseObject(raw []byte) (object, error) {
	o := object{members: map[string]string{}, refused: &refusals{}}
	if raw = bytes.TrimPrefix(raw, []byte("\uFEFF")); !json.Valid(raw) {
		var at int64
		if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(raw, new(any))); ok {
			at = syntax.Offset
		}
		return o, fault.BadInput.Errorf("the body is not valid JSON at byte %d", at)
	}
	if !o.read(string(raw)) {
		return o, fault.BadInput.Errorf("the body must be a JSON object")
	}
	return o, nil
}

// read replaces the members with those of valid JSON, and reports whether that is an object.
func (o object) read(raw string) bool {
	parsed := gjson.Parse(raw)
	if clear(o.members); !parsed.IsObject() {
		return false
	}
	parsed.ForEach(func(name, value gjson.Result) bool {
		o.members[name.Str] = value.Raw
		return true
	})
	return true
}

// take removes a member. A null one counts as missing.
func (o object) take(name string) (string, bool) {
	raw, has := o.members[name]
	delete(o.members, name)
	return raw, has && raw != "null"
}

// require reports whether the member is there, and refuses it if it is not.
func (o object) require(name string) bool {
	if raw, has := o.members[name]; has && raw != "null" {
		return true
	}
	o.ignore(name)
	o.refuse(name, required)
	return false
}

// decode reports whether the member is there and has the right type.
func (o object) decode(name string, into any) bool {
	raw, has := o.take(name)
	if has && unmarshal(raw, into) != nil {
		o.refuse(name, invalid)
		return false
	}
	return has
}

// unmarshal is [json.Unmarshal] with a short cut for a string that has no escapes, as nearly all do.
func unmarshal(raw string, into any) error {
	if raw[0] == '"' && !strings.Contains(raw, `\`) && utf8.ValidString(raw) {
		switch text := raw[1 : len(raw)-1]; into := into.(type) {
		case *string:
			*into = strings.Clone(text) // or whatever keeps it would keep the whole body
			return nil
		case *uuid.UUID:
			return into.UnmarshalText([]byte(text))
		}
	}
	return json.Unmarshal([]byte(raw), into)
}

// text returns a string member fit to store, or "" if it is missing or refused.
func (o object) text(name string, limit int) string {
	if _, has := o.members[name]; !has {
		return ""
	}
	var text string
	o.decode(name, &text)
	if len(text) > limit && utf8.RuneCountInString(text) > limit {
		o.refuse(name, tooLong)
		return ""
	}
	return words.Clean(text)
}

// word returns a member from a closed vocabulary, or "" if it is missing or refused.
func (o object) word(name string, vocabulary []string) string {
	var word string
	if o.decode(name, &word) && !slices.Contains(vocabulary, word) {
		o.refuse(name, invalid)
		return ""
	}
	return word
}

// child returns a member that is itself an object. It is empty if that is missing or refused.
func (o object) child(name string) object {
	child := object{members: map[string]string{}, refused: o.refused, index: o.index, prefix: o.prefix + name + "."}
	if raw, has := o.take(name); has && !child.read(raw) {
		o.refuse(name, invalid)
	}
	return child
}

func (o object) ignore(names ...string) {
	for _, name := range names {
		delete(o.members, name)
	}
}

// refuseRest refuses every member that nobody took.
func (o object) refuseRest() {
	if len(o.members) == 0 {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(o.members)) {
		o.refuse(name, unknownField)
	}
}

func (o object) refuseTooLong(names []string) {
	for _, name := range names {
		o.refuse(name, tooLong)
	}
}

// refuseField lists a form's field that was not kept.
func (o object) refuseField(field formfields.Refusal) {
	one := refusal{Index: o.index, Field: field.Field, Code: field.Code}
	if field.NeedsPlace() {
		one.fieldKey = field.Key
	}
	o.refused.add(one)
}

func (o object) refuse(name, code string) { o.refused.add(o.refusalOf(name, code)) }

// refuseUnlisted tells only the sender. It is for a name that may be a page's own wording, which must not be stored.
func (o object) refuseUnlisted(name, code string) {
	unlisted := o.refusalOf(name, code)
	unlisted.unlisted = true
	o.refused.add(unlisted)
}

func (o object) refusalOf(name, code string) refusal {
	return refusal{
		Index: o.index,
		Field: words.Truncate(words.Clean(o.prefix+name), formfields.MaxNameLength),
		Code:  code,
	}
}
