package versioned

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"cortex/internal/platform/fault"
	"cortex/internal/platform/words"
)

const maxNameLength = 120

// Name tidies the spaces of a name that an operator typed, and refuses an
// unusable one. A refusal begins with what, such as "the role's name".
func Name(what, typed string) (string, error) {
	name := strings.Join(strings.Fields(typed), " ")
	switch {
	case name == "":
		return "", fault.BadInput.Because("name_empty", "%s is empty", what)
	case utf8.RuneCountInString(name) > maxNameLength:
		return "", fault.BadInput.Because("name_too_long", "%s is longer than %d characters", what, maxNameLength)
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return "", fault.BadInput.Because("name_not_text", "%s has a character that is not text", what)
	}
	return name, nil
}

var keyPattern = regexp.MustCompile(`^[a-z0-9][a-z0-9_.-]{0,59}$`)

// Key is [Name] for a name that programs use. It is put in lower case, without accents, and with dashes for spaces.
func Key(what, typed string) (string, error) {
	key := strings.Join(strings.Fields(words.Fold(typed)), "-")
	if !keyPattern.MatchString(key) {
		return "", fault.BadInput.Because("not_a_key",
			"%s takes 1 to 60 letters, digits, dots, dashes and underscores", what)
	}
	return key, nil
}
