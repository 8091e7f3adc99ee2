package webhookbody

import (
	"slices"
	"strings"

	"cortex/internal/platform/words"
	"cortex/internal/shared/formfields"
	"cortex/internal/shared/pii"
)

// wrapperWords are the words for something that holds the submitter's own answers.
var wrapperWords = words.NewSet(`
	data dados payload body form formulario submission response entry fields field campos answers respostas values
	properties attributes custom hidden posted lead contact contato respondent user usuario person pessoa
	pessoais personal info aluno candidato student applicant merge merges do de`)

func isWrapperName(name string) bool {
	parts := words.SplitLabel(name)
	return len(parts) > 0 && !slices.ContainsFunc(parts, func(word string) bool { return !wrapperWords[word] })
}

// unwrapAll renames fields in place. "form[name]" and "form[id]" are left to be
// the form's own, unless "form" is also where the contact is.
func unwrapAll(fields []formfields.Field) []formfields.Field {
	holdsContact := slices.ContainsFunc(fields, func(field formfields.Field) bool {
		return strings.HasPrefix(field.Title(), "form[") && field.Title() != "form[id]" &&
			pii.KindOf(firstValue(field)) != ""
	})
	for i, field := range fields {
		whole := compactName(field.Title())
		isFormsOwn := formNameNames[whole] || bookkeeping[whole]
		if holdsContact || !isFormsOwn {
			fields[i] = renamed(field, unwrap(field.Title()))
		}
	}
	return fields
}

// unwrap takes a name out of its wrappers: "payload[data][nome]" is "nome".
// Any other parent stays, since it may say whose the value is: "responsavel[nome]".
func unwrap(name string) string {
	head, rest, nested := strings.Cut(name, "[")
	if !nested {
		return name
	}
	rest = "[" + rest
	for strings.HasPrefix(rest, "[") && isWrapperName(head) {
		inner, after, closed := strings.Cut(rest[1:], "]")
		if !closed || inner == "" {
			break
		}
		head = inner
		rest = after
	}
	return head + rest
}

// renamed keeps the name as sent beside the label, so that either can be mapped.
func renamed(field formfields.Field, name string) formfields.Field {
	if name != field.Title() {
		field.Label = name
	}
	return field
}

// leaf is the last step of a nested name.
func leaf(name string) string {
	return strings.TrimSuffix(name[strings.LastIndex(name, "[")+1:], "]")
}

// compactName spells a name without case, accents or separators.
func compactName(name string) string { return words.Squeeze(name) }
