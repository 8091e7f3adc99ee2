package pii

import (
	"regexp"

	"cortex/internal/platform/words"
)

var (
	bareCPF  = regexp.MustCompile(`^\d{11}$`)
	bareCNPJ = regexp.MustCompile(`^[0-9A-Z]{12}\d{2}$`)
)

// ValidCPF reports whether digits, with no punctuation, is a CPF. One repeated
// digit is not, although its check digits hold.
func ValidCPF(digits string) bool {
	return bareCPF.MatchString(digits) && checkDigitsHold(digits, 11)
}

// ValidCNPJ reports whether s, in upper case and with no punctuation, is a
// numeric or alphanumeric CNPJ. One repeated digit is not.
func ValidCNPJ(s string) bool {
	return bareCNPJ.MatchString(s) && checkDigitsHold(s, 9)
}

func checkDigitsHold(s string, maxWeight int) bool {
	n := len(s)
	return !words.Repeats(s) &&
		s[n-2] == checkDigit(s[:n-2], maxWeight) &&
		s[n-1] == checkDigit(s[:n-1], maxWeight)
}

// checkDigit is modulus 11, with weights that rise from 2 at the right and
// start over after maxWeight. A letter is worth its distance from '0' in ASCII.
func checkDigit(s string, maxWeight int) byte {
	sum := 0
	for i := range len(s) {
		value := int(s[len(s)-1-i] - '0')
		weight := 2 + i%(maxWeight-1)
		sum += value * weight
	}
	// The digit is 11 minus the remainder, or 0 where that would take two digits.
	const digitByRemainder = "00987654321"
	return digitByRemainder[sum%11]
}
