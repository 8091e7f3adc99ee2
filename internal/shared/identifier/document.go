package identifier

import (
	"regexp"
	"strings"

	"cortex/internal/platform/words"
	"cortex/internal/shared/pii"
)

var issuers = map[pii.Kind]string{pii.CPF: "BR", pii.CNPJ: "BR", pii.RG: "BR", pii.SSN: "US"}

var (
	// Each state numbers its RG in its own way, some with letters around it.
	rgShape  = regexp.MustCompile(`^[A-Z]{0,3}\d{4,14}[A-Z]{0,8}$`)
	ssnShape = regexp.MustCompile(`^\d{9}$`)
	// No SSN is issued in area 000, 666 or 900 to 999, in group 00 or with serial 0000.
	ssnNeverIssued = regexp.MustCompile(`^(?:000|666|9|\d{3}00)|0000$`)
	// ICAO 9303 gives a passport's number nine places.
	passportShape          = regexp.MustCompile(`^[A-Z0-9]{6,9}$`)
	brazilianPassportShape = regexp.MustCompile(`^[A-Z]{2}\d{6}$`)
)

// document returns the significant characters of a document, in upper case.
func document(kind pii.Kind, country, typed string) (string, bool) {
	value := strings.ToUpper(words.Squeeze(typed))
	switch kind {
	case pii.CPF:
		value = restoreZeros(value, 11)
		return value, pii.ValidCPF(value)
	case pii.CNPJ:
		value = restoreZeros(value, 14)
		return value, pii.ValidCNPJ(value)
	case pii.RG:
		return value, rgShape.MatchString(value)
	case pii.SSN:
		return value, ssnShape.MatchString(value) && !ssnNeverIssued.MatchString(value)
	case pii.Passport:
		if country == "BR" {
			return value, brazilianPassportShape.MatchString(value)
		}
		return value, passportShape.MatchString(value) && words.Digits(value) != ""
	default:
		return "", false
	}
}

// restoreZeros puts back the one or two leading zeros that a spreadsheet drops
// from a number. The check digits then say whether that was right.
func restoreZeros(value string, length int) string {
	missing := length - len(value)
	isNumber := words.Digits(value) == value
	if isNumber && (missing == 1 || missing == 2) {
		return strings.Repeat("0", missing) + value
	}
	return value
}
