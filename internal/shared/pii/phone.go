package pii

import (
	"strings"

	"cortex/internal/platform/words"
)

// WholePhone puts the country and area codes that were asked for separately before a number that lacks them. Either may
// be empty.
func WholePhone(country, area, number string) string {
	if strings.Contains(number, "+") {
		return number
	}
	digits := len(words.Digits(number))
	lacksAreaCode := digits > 0 && digits <= 9
	if area != "" && lacksAreaCode {
		number = area + " " + number
	}
	// Brazil's code is the default, and people often type it again in the number.
	if country != "" && country != "55" {
		number = "+" + country + " " + number
	}
	return number
}
