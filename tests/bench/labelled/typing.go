package labelled

import (
	"strings"
	"time"

	"cortex/internal/platform/words"
	"cortex/internal/shared/pii"
)

// fill returns one form as the sender might type it. It has a name, and an e-mail or a phone.
func (g *generator) fill(sender member, parents []member) map[pii.Kind]string {
	// Each value is a parent's as often as it is the sender's own.
	owner := func() member {
		if g.chance(0.5) {
			return pick(g, parents)
		}
		return sender
	}

	fields := map[pii.Kind]string{pii.Name: g.name(sender)}
	if g.chance(0.9) {
		fields[pii.Email] = g.recase(owner().email)
	}
	if fields[pii.Email] == "" || g.chance(0.7) {
		fields[pii.Phone] = mask(pick(g, []string{"###########", "(##) #####-####", "+55 ## #########"}), owner().phone)
	}
	if g.chance(0.5) {
		cpf := sender.cpf
		if sender.isChild {
			cpf = owner().cpf
		}
		fields[pii.CPF] = mask(pick(g, []string{"###########", "###.###.###-##"}), cpf)
	}
	if g.chance(0.5) {
		fields[pii.BirthDate] = sender.born.Format(pick(g, []string{"02/01/2006", time.DateOnly}))
	}
	return fields
}

func (g *generator) name(m member) string {
	if g.chance(0.35) {
		m.middle = ""
	}
	if m.suffix == "Júnior" && g.chance(0.5) {
		m.suffix = "Jr."
	}
	name := strings.Join(strings.Fields(m.given+" "+m.middle+" "+m.surname+" "+m.suffix), " ")
	if g.chance(0.3) {
		name = words.Fold(name)
	}
	return g.recase(name)
}

func (g *generator) recase(text string) string {
	return pick(g, []string{text, text, strings.ToLower(text), strings.ToUpper(text)})
}

// mask puts a digit in the place of each # of the pattern.
func mask(pattern, digits string) string {
	for _, digit := range digits {
		pattern = strings.Replace(pattern, "#", string(digit), 1)
	}
	return pattern
}
