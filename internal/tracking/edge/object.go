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

// object is a JSON object that is read one member at a time, so that a bad member costs only itself. Reading a
// member removes it, and those that are left over can then be refused by name.
type object struct {
	// members holds the JSON of each member that has not been read.
	members map[string]string
	// refused is shared by all the objects of a request.
	refused *refusals
	// index and prefix say where the object is: in which event of the batch, and under which members.
	index  *int
	prefix string
}

const byteOrderMark = "\uFEFF"

// parseObject checks the whole body's syntax, once, so that its members need only be cut out of it.
func parseObject(raw []byte) (object, error) {
	raw = bytes.TrimPrefix(raw, []byte(byteOrderMark))
	if !isValidJSON(raw) {
		return object{}, fault.BadInput.Errorf("the body is not valid JSON at byte %d", syntaxErrorOffset(raw))
	}
	body := object{members: map[string]string{}, refused: &refusals{}}
	if !body.read(string(raw)) {
		return object{}, fault.BadInput.Errorf("the body must be a JSON object")
	}
	return body, nil
}

// isValidJSON is [json.Valid], three times as fast. gjson has no limit on nesting, so it gets only what cannot be deep.
func isValidJSON(raw []byte) bool {
	const maxBrackets = 500
	if bytes.Count(raw, []byte("{"))+bytes.Count(raw, []byte("[")) > maxBrackets {
		return json.Valid(raw)
	}
	return gjson.ValidBytes(raw)
}

func syntaxErrorOffset(raw []byte) int64 {
	err := json.Unmarshal(raw, new(any))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return syntax.Offset
	}
	return 0
}

// read replaces the members with those of valid JSON, and reports whether that is an object.
func (o object) read(raw string) bool {
	clear(o.members)
	parsed := gjson.Parse(raw)
	if !parsed.IsObject() {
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

// decode reads a member, and reports whether it is there and has the right type.
func (o object) decode(name string, into any) bool {
	raw, has := o.take(name)
	if !has {
		return false
	}
	if err := unmarshal(raw, into); err != nil {
		o.refuse(name, invalid)
		return false
	}
	return true
}

// decodeRequired is [object.decode] for a member that is refused if it is missing.
func (o object) decodeRequired(name string, into any) bool {
	return o.require(name) && o.decode(name, into)
}

// unmarshal is [json.Unmarshal] with a short cut for a string that has no escapes, as nearly all do.
func unmarshal(raw string, into any) error {
	isPlainString := raw[0] == '"' && !strings.Contains(raw, `\`) && utf8.ValidString(raw)
	if isPlainString {
		text := raw[1 : len(raw)-1]
		switch into := into.(type) {
		case *string:
			*into = strings.Clone(text) // Without a copy, whatever keeps the text would keep the whole body.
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
	raw, has := o.take(name)
	if has && !child.read(raw) {
		o.refuse(name, invalid)
	}
	return child
}

// ignore drops members without refusing them.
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
