package formfields

import (
	"regexp"
	"slices"
	"strings"

	"cortex/internal/platform/words"
)

var (
	// optionID matches a value that a builder or a database gave to an option: "12", "option-3", "two", a UUID.
	optionID = regexp.MustCompile(`(?i)^(?:\d+|(?:option|opcao|choice|item)[ _-]?\d+|one|two|on|[\da-f-]{24,36})$`)

	// invitation matches the option that a list shows until something is picked.
	invitation = regexp.MustCompile(`^ (?:por favor |please )?(?:selecione|selecionar|escolha|select|choose) `)
)

// readOptions returns a field's values, and the same as a person would name them.
// An option that only invites the visitor to pick one is no answer.
func readOptions(field Field) (values, named []string) {
	values = clean(field.Values)
	named = slices.Clone(values)
	if len(field.Shown) == len(values) {
		for i, shown := range field.Shown {
			shown = strings.TrimSpace(words.Clean(shown))
			// A checkbox by itself shows its question, which is no answer.
			if shown != "" && shown != field.Label && optionID.MatchString(values[i]) {
				named[i] = shown
			}
		}
	}
	if inputOf(field) == "select" && len(named) == 1 && invitation.MatchString(spaced(named[0])) {
		return nil, nil
	}
	return values, named
}
