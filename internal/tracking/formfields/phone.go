package formfields

import (
	"cortex/internal/platform/pii"
	"cortex/internal/platform/words"
)

// joinDiallingCodes puts the area and country codes that have fields of their
// own before each phone that lacks them: the first code before the first
// phone, and so on, with the last code serving the rest.
func (f form) joinDiallingCodes() {
	codes := map[pii.Part][]string{}
	var phones form
	for _, e := range f.filled(pii.Phone) {
		// "Telefone (com DDD)" and "DDD do telefone" differ only in their value.
		if digits := words.Digits(e.values[0]); e.label.Part >= pii.CountryCode && digits != "" && len(digits) <= 3 {
			codes[e.label.Part], e.values = append(codes[e.label.Part], digits), nil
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

func nth(codes []string, i int) string {
	if len(codes) == 0 {
		return ""
	}
	return codes[min(i, len(codes)-1)]
}
