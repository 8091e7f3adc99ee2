package webhookbody

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"cortex/internal/shared/formfields"
)

// unfilled is the placeholder in the link that Typeform gives out for a form with hidden fields.
const unfilled = "xxxxx"

func isTypeform(body gjson.Result) bool {
	return body.Get("form_response.answers").IsArray() || body.Get("form_response.token").Exists()
}

func readTypeform(body gjson.Result) Submission {
	response := body.Get("form_response")
	s := Submission{
		FormName:   text(response.Get("definition.title")),
		OccurredAt: Instant(text(response.Get("submitted_at"))),
	}
	// A partial response has the token of the complete one that follows it.
	s.identifyAs(response, "typeform", text(response.Get("token")),
		text(response.Get("form_id")), text(body.Get("event_type")), text(response.Get("answers.#")))
	titles := titles{}
	titles.read(response.Get("definition.fields"), "")
	for _, answer := range response.Get("answers").ForEach {
		id := text(answer.Get("field.id"))
		ref := text(answer.Get("field.ref"))
		field := formfields.Field{Name: cmp.Or(ref, id), Values: answered(answer)}
		field = renamed(field, cmp.Or(titles[id], ref, id))
		delete(titles, id) // Or a body could repeat one long title without end.
		s.addTyped(field, cmp.Or(text(answer.Get("field.type")), text(answer.Get("type"))))
	}
	for _, field := range flatten("", response.Get("hidden")).fields() {
		if firstValue(field) != unfilled {
			s.add(field)
		}
	}
	return s
}

// answered returns the values of an answer, which are under the key that its type names.
func answered(answer gjson.Result) []string {
	value := answer.Get(gjson.Escape(text(answer.Get("type"))))
	sent := flatten("", value)
	if value.IsObject() {
		sent = flatten("", value.Get("label")).with("", value.Get("labels")).with("", value.Get("other"))
	}
	values := make([]string, len(sent))
	for i, item := range sent {
		values[i] = item.value
	}
	return values
}

// titles are a form's questions, by their ids.
type titles map[string]string

// markup is the recall of an earlier answer, or the mark of bold text.
var markup = regexp.MustCompile(`\{\{[^{}]*\}\}|\*`)

// maxHeadingBytes bounds the title of a group, which each of its members repeats.
const maxHeadingBytes = 60

// read takes the titles of fields and of the groups among them, such as
// contact_info. A group's title is added to its members' when it says whose they are.
func (t titles) read(fields gjson.Result, heading string) {
	for _, field := range fields.ForEach {
		plain := markup.ReplaceAllString(text(field.Get("title")), " ")
		title := heading + strings.Join(strings.Fields(plain), " ")
		t[text(field.Get("id"))] = title

		members := field.Get("properties.fields")
		if !members.IsArray() {
			continue
		}
		switch {
		case !formfields.MentionsSomebodyElse(title):
			t.read(members, "")
		case len(title) <= maxHeadingBytes:
			t.read(members, title+": ")
		default:
			t.read(members, "Outra pessoa: ")
		}
	}
}
