package hotmart

import (
	"strconv"
	"strings"

	"github.com/nyaruka/phonenumbers"

	"cortex/internal/platform/words"
)

// The lengths of a Brazilian phone without its area code: a landline's, and a mobile's.
const (
	shortestLocal = 8
	longestLocal  = 9
)

// joinPhone makes one phone of checkout_phone and checkout_phone_code. The code is a Brazilian's area code in some
// bodies and a country's code in others, and the phone may or may not already begin with it.
// A foreigner's phone is marked as international, so that it is never taken for a Brazilian's.
func joinPhone(phone, code, country string) string {
	digits := words.Digits(phone)
	code = strings.TrimLeft(words.Digits(code), "0")
	switch {
	case digits == "" || strings.HasPrefix(phone, "+"):
		return phone
	case !strings.EqualFold(country, "BR"):
		return "+" + withCountryCode(digits, code, strings.ToUpper(country))
	case len(code) == 2 && len(digits) >= shortestLocal && len(digits) <= longestLocal:
		return code + digits
	default:
		return phone
	}
}

// withCountryCode adds the code only if it is the country's own, and the number is not already whole.
func withCountryCode(digits, code, country string) string {
	if code != strconv.Itoa(phonenumbers.GetCountryCodeForRegion(country)) {
		return digits
	}
	asGiven, err := phonenumbers.Parse("+"+digits, "")
	if err == nil && strings.HasPrefix(digits, code) && phonenumbers.IsValidNumber(asGiven) {
		return digits
	}
	return code + digits
}
