// Package labelled gives forms whose senders are known, to measure matching
// against. It reads them from a file, or generates them.
package labelled

import (
	"fmt"

	"cortex/internal/shared/pii"
)

// Form is what somebody typed, and who that was.
type Form struct {
	// Row is its line in a file, or its place in a generated set, from 1.
	Row int
	// Label is the same for all the forms of one person.
	Label string
	// Household is the same for people who live together, and zero if that is not known.
	Household int
	// Fields has no empty value.
	Fields map[pii.Kind]string
}

// nthCPF returns a valid CPF, a different one for each n below twenty million.
func nthCPF(n int) string {
	for digits := int64(200_000_000+n) * 100; ; digits++ {
		if cpf := fmt.Sprint(digits); pii.ValidCPF(cpf) {
			return cpf
		}
	}
}
