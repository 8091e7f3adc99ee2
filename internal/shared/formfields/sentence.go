package formfields

import (
	"regexp"
	"strings"

	"cortex/internal/shared/pii"
)

// MentionsSomebodyElse reports whether a heading or sentence speaks of another
// person ("Dados do responsável"). Speaking of a course or a school does not count.
func MentionsSomebodyElse(text string) bool {
	owner := readOwner(text)
	return owner.Foreign || owner.Doubtful
}

// readOwner reads a text as the purpose of a contact, where nothing but a person makes it foreign or doubtful.
func readOwner(text string) pii.Label { return pii.ReadLabel("email para " + text) }

var (
	clause = regexp.MustCompile(`[^,.:;!?]+(?:\?|[.:!\s*]*$)`)
	yours  = regexp.MustCompile(` (?:seu|sua|teu|tua|your) `)
)

// readLabel reads a conversational label by the clause that asks for the
// visitor's own data, if it has one: "Para receber a grade do curso, qual é o
// seu e-mail?" does not ask for the course's.
func readLabel(name string) pii.Label {
	label := pii.ReadLabel(name)
	isUnclear := label.Vague && !label.Secret && len(label.Kinds) > 0
	hasClauses := strings.ContainsAny(name, ",.:;!?")
	if !isUnclear || !hasClauses || MentionsSomebodyElse(name) {
		return label
	}
	for _, question := range clause.FindAllString(name, -1) {
		asked := pii.ReadLabel(question)
		if !asked.Vague && len(asked.Kinds) > 0 && yours.MatchString(spaced(question)) {
			return asked
		}
	}
	return label
}
