package formfields

import (
	"slices"
	"strings"

	"cortex/internal/shared/pii"
)

// readInContext returns the fields with each one's Group completed from the rest of the form.
func readInContext(fields []Field) []Field {
	fields = slices.Clone(fields)
	demoteTitle(fields)
	continueQuestions(fields)
	groupUnderGuardianHeadings(fields)
	return fields
}

// demoteTitle makes a heading of a legend that covers every field that asks for personal data.
// Builders wrap a whole form in one fieldset, and a title such as "Fale com o consultor" does not say whose data it is.
func demoteTitle(fields []Field) {
	if !slices.ContainsFunc(fields, func(field Field) bool { return field.Group != "" }) {
		return
	}
	personal := slices.DeleteFunc(slices.Clone(fields), func(field Field) bool {
		e := newEntry(field)
		namesKind := len(e.label.Kinds) > 0 || e.declared != ""
		return e.hidden || e.isChoice() || !namesKind
	})
	if len(personal) < 2 {
		return
	}
	for _, title := range []string{personal[0].Group, personal[0].Heading} {
		isOutside := func(field Field) bool { return field.Group != title && field.Heading != title }
		if !MentionsSomebodyElse(title) || slices.ContainsFunc(personal, isOutside) {
			continue
		}
		for i, field := range fields {
			if field.Group == title {
				fields[i].Group = ""
				fields[i].Heading = title
			}
		}
	}
}

// continueQuestions gives a field that is labelled only "Last" or "Ano" the question of the one before it.
// Builders that use no legend tie the question to the first part alone.
func continueQuestions(fields []Field) {
	question := ""
	for i, field := range fields {
		if field.Label == "" || !pii.ReadLabel(field.Label).IsPosition {
			question = field.Label
		} else if field.Group == "" {
			fields[i].Group = question
		}
	}
}

// groupUnderGuardianHeadings believes a heading only when it speaks of a guardian, and the form asks for
// the student's name elsewhere. Any other heading may be no more than an invitation: "Pais, agendem uma visita".
func groupUnderGuardianHeadings(fields []Field) {
	isGuardians := func(field Field) bool { return field.Heading != "" && readOwner(field.Heading).Guardian }
	if !slices.ContainsFunc(fields, isGuardians) {
		return
	}
	asksStudentsName := slices.ContainsFunc(fields, func(field Field) bool {
		e := newEntry(field)
		return e.labelledKind() == pii.Name && (e.label.Student || !isGuardians(field))
	})
	if !asksStudentsName {
		return
	}
	for i, field := range fields {
		if isGuardians(field) {
			fields[i].Group = strings.TrimSpace(field.Heading + " " + field.Group)
		}
	}
}
