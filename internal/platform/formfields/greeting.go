package formfields

import (
	"regexp"
	"slices"
	"strings"

	"cortex/internal/platform/pii"
	"cortex/internal/platform/words"
)

// removeGreetings takes the names that were typed into the form out of the wording of each field that has no place,
// and places that field again. A form may repeat an answer in its next question ("Ana, qual é o seu polo?"),
// and a refusal is stored in clear.
func (f form) removeGreetings(fields []Field, rules Rules) {
	names := f.typedNames()
	if len(names.first) == 0 {
		return
	}
	for i, e := range f {
		if e.refusal == "" {
			continue
		}
		field := fields[i]
		for _, text := range []*string{&field.Name, &field.Label, &field.Placeholder, &field.Group} {
			*text = names.removeFrom(*text)
		}
		if plain := newEntry(field); plain.name != e.name {
			plain.place(rules)
			f[i] = plain
		}
	}
}

// nameWords are the folded words of some names: those that begin one, and all of them.
type nameWords struct{ first, all map[string]bool }

func (f form) typedNames() nameWords {
	names := nameWords{first: map[string]bool{}, all: map[string]bool{}}
	for _, e := range f {
		asksName := slices.ContainsFunc(nameKinds, func(kind pii.Kind) bool {
			return e.kind == kind || slices.Contains(e.label.Kinds, kind) && !e.label.Thing
		})
		if !asksName || e.isChoice() || !e.hasOneValue() || !e.looksLikeName() {
			continue
		}
		for place, word := range letterRun.FindAllString(words.Fold(e.values[0]), -1) {
			names.all[word] = true
			if place == 0 && e.startsName() && len(word) > 1 {
				names.first[word] = true
			}
		}
	}
	return names
}

var letterRun = regexp.MustCompile(`\pL[\pL\pM]*`)

// removeFrom removes a surname only after a given name, since many are ordinary words: "Cidade de nascimento".
func (n nameWords) removeFrom(text string) string {
	inName, found := false, false
	rest := letterRun.ReplaceAllStringFunc(text, func(word string) string {
		folded := words.Fold(word)
		inName = n.first[folded] || inName && n.all[folded]
		if !inName {
			return word
		}
		found = true
		return ""
	})
	if !found {
		return text
	}
	return strings.Trim(strings.Join(strings.Fields(rest), " "), " ,!")
}
