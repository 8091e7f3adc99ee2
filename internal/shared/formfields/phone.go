package formfields

import (
	"cortex/internal/platform/words"
	"cortex/internal/shared/pii"
)

// joinDiallingCodes puts the area and country codes that have fields of their
// own before each phone that lacks them: the first code before the first
// phone, and so on, with the last code serving the rest.
func (f form) joinDiallingCodes(kind pii.Kind) {
	codes := map[pii.Part][]string{}
	var phones form
	for _, e := range f.filled(kind) {
		if e.isDiallingCode() {
			codes[e.label.Part] = append(codes[e.label.Part], words.Digits(e.values[0]))
			e.drop()
		} else {
			phones = append(phones, e)
		}
	}
	for i, e := range phones {
		for j, number := range e.values {
			e.values[j] = pii.WholePhone(nth(codes[pii.CountryCode], i), nth(codes[pii.AreaCode], i), number)
		}
	}
}

// isDiallingCode reports whether the entry holds only the start of a phone.
// "Telefone (com DDD)" and "DDD do telefone" differ only in their value.
func (e *entry) isDiallingCode() bool {
	asksCode := e.label.Part == pii.CountryCode || e.label.Part == pii.AreaCode
	if !asksCode || len(e.values) == 0 {
		return false
	}
	digits := words.Digits(e.values[0])
	return digits != "" && len(digits) <= 3
}

// nth returns the code at an index, the last code if there are too few, or "" if there is none.
func nth(codes []string, i int) string {
	if len(codes) == 0 {
		return ""
	}
	return codes[min(i, len(codes)-1)]
}
