package identifier

import (
	"regexp"
	"strings"
)

// WhatsAppLabel comes before an id or a username that is written for staff to read. An import passes over it.
const WhatsAppLabel = "WhatsApp sem telefone: "

var (
	// whatsAppID is a country's code, a dot, and up to 128 letters and digits.
	whatsAppID = regexp.MustCompile(`^[A-Z]{2}\.[A-Za-z0-9]{1,128}$`)
	username   = regexp.MustCompile(`^@[a-z0-9._]{1,64}$`)
)

// IsWhatsAppID reports whether a text is a business-scoped user id, such as BR.13491208655302741918.
func IsWhatsAppID(text string) bool { return whatsAppID.MatchString(text) }

// whatsAppUsername writes a username in lower case, with its "@".
func whatsAppUsername(typed string) (value string, valid bool) {
	value = "@" + strings.ToLower(strings.TrimPrefix(typed, "@"))
	return value, username.MatchString(value)
}
