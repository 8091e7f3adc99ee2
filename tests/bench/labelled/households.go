package labelled

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"cortex/internal/platform/words"
)

// Households generates the forms of count Brazilian families, shuffled. The same seed gives the same forms.
//
// Every form has its sender's whole given name and any Filho, Neto or Júnior, and
// within a household those tell everybody apart. Without them no rule could: "Maria
// Lima" with the family's e-mail may be Maria Clara or Maria Eduarda.
func Households(count int, seed uint64) []Form {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))} //nolint:gosec // it must be repeatable
	var forms []Form
	for household := 1; household <= count; household++ {
		family := g.family()
		for i, sender := range family {
			for range 1 + g.IntN(3) {
				forms = append(forms, Form{
					Label: fmt.Sprintf(
						"%d.%d",
						household,
						i+1,
					),
					Household: household,
					Fields:    g.fill(sender, family[:parents]),
				})
			}
		}
	}
	g.Shuffle(len(forms), func(i, j int) { forms[i], forms[j] = forms[j], forms[i] })
	for i := range forms {
		forms[i].Row = i + 1
	}
	return forms
}

// parents is how many of a family's members, the first ones, are its parents.
const parents = 2

type member struct {
	given, middle, surname, suffix string
	born                           time.Time
	email, phone, cpf              string
	isChild                        bool
}

type generator struct {
	*rand.Rand

	people int
}

// family returns a mother, a father, two or three children, and sometimes a son named after the father.
func (g *generator) family() []member {
	lineage := g.sample(surnames, 4)
	mother := g.member(pick(g, mothers), lineage[0], lineage[1], 1968)
	father := g.member(pick(g, fathers), lineage[2], lineage[3], 1965)
	if g.chance(0.5) {
		mother.middle, mother.surname = lineage[1], father.surname
	}

	names := children
	if g.chance(0.6) {
		names = pick(g, alike)
	}
	var siblings []member
	for _, given := range g.sample(names, min(2+g.IntN(2), len(names))) {
		child := g.member(given, lineage[1], father.surname, 2000)
		child.isChild = true
		siblings = append(siblings, child)
	}
	if g.chance(0.2) {
		siblings[1].born = siblings[0].born
	}
	if g.chance(0.25) {
		heir := g.member(father.given, father.middle, father.surname, 2000)
		heir.isChild, heir.suffix = true, pick(g, []string{"Filho", "Júnior", "Neto"})
		if heir.suffix == "Neto" {
			father.suffix = "Filho"
		}
		siblings = append(siblings, heir)
	}
	return append([]member{mother, father}, siblings...)
}

// member returns somebody born in the twelve years from a year, with an e-mail, phone and CPF that nobody else has.
func (g *generator) member(given, middle, surname string, year int) member {
	g.people++
	return member{
		given: given, middle: middle, surname: surname,
		born:  time.Date(year, time.January, 1+g.IntN(12*365), 0, 0, 0, 0, time.UTC),
		email: fmt.Sprintf("%s%d@example.com", words.Key(given), g.people),
		phone: fmt.Sprint(pick(g, []string{"11", "21", "31", "41", "71", "85"}), 991_000_000+g.people),
		cpf:   nthCPF(g.people),
	}
}

func (g *generator) chance(probability float64) bool { return g.Float64() < probability }

func (g *generator) sample(from []string, count int) []string {
	shuffled := slices.Clone(from)
	g.Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
	return shuffled[:count]
}

func pick[T any](g *generator, from []T) T { return from[g.IntN(len(from))] }
