package identifier

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/nyaruka/phonenumbers"

	"cortex/internal/platform/words"
	"cortex/internal/shared/pii"
)

var (
	// oneNumber admits words around a number, but none inside it.
	oneNumber = regexp.MustCompile(`^(\D*)(\d[\d ().\pP\x{2212}]*)\D*$`)
	// carrierBlank is the "xx" of "(0xx41)", which stands for whichever carrier the caller uses.
	carrierBlank = regexp.MustCompile(`(?i)\b0[ (-]?xx`)
	// presetCode is the country code that a form's mask puts before a number that brings its own.
	presetCode = regexp.MustCompile(`^\+?55 ?\+`)
	// doubledCode is Brazil's code twice, an area code and a number.
	doubledCode = regexp.MustCompile(`^5555[1-9]{2}\d{8,9}$`)
	// eightDigitMobile is a Brazilian mobile as it was before the ninth digit,
	// and as WhatsApp still gives many.
	eightDigitMobile = regexp.MustCompile(`^(\+55[1-9]{2})([6-9]\d{7})$`)
)

// phone returns a number in E.164. One without a country code is Brazilian.
func phone(typed string) (string, bool) {
	plain := plainPhone(typed)
	// 55 is also an area code, so it is the country's again only if a whole number follows it.
	digits := words.Digits(plain)
	if doubledCode.MatchString(digits) && oneNumber.MatchString(plain) {
		return e164("+" + digits[2:])
	}
	return literalPhone(plain)
}

// ReleasedPhone reads a phone as version 0.1.0 did, which corrected nothing in it. That version knew an imported
// row by its values, so the result must never change.
func ReleasedPhone(typed string) Identifier {
	typed = visible(typed)
	value, valid := literalPhone(typed)
	if !valid {
		value = typed
	}
	return Identifier{
		Kind:        pii.Phone,
		Value:       pii.Text(value),
		Valid:       valid,
		Placeholder: isPlaceholder(pii.Phone, value),
	}
}

// literalPhone takes every digit of a text to be part of the number.
//
// The library is given digits only: it reads letters as keypad digits, and a
// malformed "tel:" can make it panic.
func literalPhone(typed string) (string, bool) {
	parts := oneNumber.FindStringSubmatch(typed)
	if parts == nil {
		return "", false
	}
	digits := words.Digits(parts[2])
	if strings.Contains(parts[1], "+") {
		return e164("+" + digits)
	}
	number, valid := e164(digits)
	// From Brazil "00" is followed by a carrier, and elsewhere by the country.
	if international, ok := strings.CutPrefix(digits, "00"); ok && !valid {
		return e164("+" + international)
	}
	return number, valid
}

// plainPhone takes out of a text what is no part of any number in it.
func plainPhone(typed string) string {
	if words.IsPlain(typed) && !strings.ContainsAny(typed, "xX+") {
		return typed
	}
	const brailleBlank = '\u2800'
	seen := strings.Map(func(r rune) rune {
		if r == brailleBlank || unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) {
			return -1
		}
		return r
	}, typed)
	return presetCode.ReplaceAllString(carrierBlank.ReplaceAllString(seen, "0"), "+")
}

// e164 formats a number, and reports whether it is valid. An old mobile keeps its eight digits,
// and is valid if it would be with the ninth.
func e164(digits string) (string, bool) {
	if number, valid := plainMobile(digits); valid {
		return number, true
	}
	return libraryE164(digits)
}

func libraryE164(digits string) (string, bool) {
	number, err := phonenumbers.Parse(digits, "BR")
	if err != nil {
		return "", false
	}
	formatted := phonenumbers.Format(number, phonenumbers.E164)
	if old := eightDigitMobile.FindStringSubmatch(formatted); old != nil {
		_, valid := libraryE164(old[1] + "9" + old[2])
		return formatted, valid
	}
	return formatted, phonenumbers.IsValidNumber(number)
}

// plainMobile formats the commonest number: a Brazilian mobile of eleven digits, with or without +55. Any such number
// in an area that exists is valid, and the library would take longer to say so than all of a form's other values need.
func plainMobile(digits string) (string, bool) {
	national := strings.TrimPrefix(digits, "+55")
	isMobile := len(national) == 11 && national[2] == '9' && mobileAreas()[national[:2]]
	return "+55" + national, isMobile
}

var mobileAreas = sync.OnceValue(func() words.Set {
	areas := words.Set{}
	for code := 11; code <= 99; code++ {
		area := strconv.Itoa(code)
		_, areas[area] = libraryE164(area + "988880000")
	}
	return areas
})

// nineDigitMobile is a Brazilian mobile that had eight digits once.
var nineDigitMobile = regexp.MustCompile(`^(\+55[1-9]{2})9([6-9]\d{7})$`)

// Twin returns a Brazilian mobile in E.164 with its ninth digit added or taken
// away, or "" for any other number. Twins are probably one line, but are never taken to be.
func Twin(phone pii.Text) pii.Text {
	if parts := eightDigitMobile.FindStringSubmatch(phone.Expose()); parts != nil {
		return pii.Text(parts[1] + "9" + parts[2])
	}
	if parts := nineDigitMobile.FindStringSubmatch(phone.Expose()); parts != nil {
		return pii.Text(parts[1] + parts[2])
	}
	return ""
}

// Dialled spells a valid number as people write it: a Brazilian one without its country code.
func Dialled(phone pii.Text) pii.Text {
	number, err := phonenumbers.Parse(phone.Expose(), "BR")
	if err != nil {
		return phone
	}
	if national, ok := strings.CutPrefix(phone.Expose(), "+55"); ok && len(national) >= 10 {
		area, line := national[:2], national[2:]
		hyphen := len(line) - 4
		return pii.Text("(" + area + ") " + line[:hyphen] + "-" + line[hyphen:])
	}
	return pii.Text(phonenumbers.Format(number, phonenumbers.INTERNATIONAL))
}
