package webhookbody

import (
	"regexp"
	"strings"

	"cortex/internal/platform/words"
	"cortex/internal/shared/formfields"
)

// unread matches the types of input that hold a secret, a file or no answer.
var unread = regexp.MustCompile(`password|payment|creditcard|upload|^file|signature|captcha|honeypot|^html$|^step$`)

// htmlTypes match each sender's spelling of a type, compacted. The first that matches counts.
var htmlTypes = []struct {
	spelled *regexp.Regexp
	html    string
}{
	{regexp.MustCompile(`hidden`), "hidden"},
	{regexp.MustCompile(`email`), "email"},
	{regexp.MustCompile(`phone|^tel$|telefone|whatsapp`), "tel"},
	{regexp.MustCompile(`textarea|^long|paragraph`), "textarea"},
	{regexp.MustCompile(`checkbox|^acceptance$|^consent$|^legal$`), "checkbox"},
	{regexp.MustCompile(`radio|choice`), "radio"},
	{regexp.MustCompile(`select|dropdown`), "select"},
}

var nameTypes = words.NewSet(`name fullname`)

// withInputType adds what a sender's type of input says of a field. It reports false if the field must not be read.
func withInputType(field formfields.Field, inputType string) (_ formfields.Field, isRead bool) {
	if inputType == "" {
		return field, true
	}
	inputType = compactName(words.Truncate(inputType, maxKeyLength))
	if nameTypes[inputType] {
		field.Autocomplete = "name"
	}
	for _, known := range htmlTypes {
		if known.spelled.MatchString(inputType) {
			field.Type = known.html
			break
		}
	}
	return field, !unread.MatchString(inputType)
}

func firstValue(field formfields.Field) string {
	for _, value := range field.Values {
		if trimmed := strings.TrimSpace(value); trimmed != "" {
			return trimmed
		}
	}
	return ""
}
