package labelled

import (
	"math/rand/v2"
	"slices"
	"time"

	"cortex/internal/shared/pii"
)

var givenNames = slices.Concat(mothers, fathers, children)

// Stranger returns the form of the nth of up to eight million people who share no
// contact or document. It has a name, an e-mail and a phone, and one in five has a CPF and a birth date.
func Stranger(n int) map[pii.Kind]string {
	g := &generator{Rand: rand.New(rand.NewPCG(uint64(n), 1)), people: n} //nolint:gosec // it must be repeatable
	m := g.member(pick(g, givenNames), pick(g, surnames), pick(g, surnames), 1995)
	fields := map[pii.Kind]string{
		pii.Name:  m.given + " " + m.middle + " " + m.surname,
		pii.Email: m.email,
		pii.Phone: m.phone,
	}
	if g.chance(0.2) {
		fields[pii.CPF], fields[pii.BirthDate] = m.cpf, m.born.Format(time.DateOnly)
	}
	return fields
}
