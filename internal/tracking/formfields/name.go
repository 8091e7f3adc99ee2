package formfields

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"cortex/internal/platform/pii"
	"cortex/internal/platform/words"
)

// adoptName takes the name from labels with unknown words, if no other gives it:
// without names, siblings who share an e-mail look like one person. A label that
// does not plainly ask for the submitter's ("nome_inscricao") must be the only one.
func (f form) adoptName() {
	if slices.ContainsFunc(f.filled(pii.Name), (*entry).startsName) {
		return
	}
	asked := f.where(func(e *entry) bool {
		return e.open() && slices.Equal(e.label.Kinds, []pii.Kind{pii.Name}) && e.shape() == "" && !isYesOrNo(e.values[0])
	})
	if plain := asked.where((*entry).asksOwnName); slices.ContainsFunc(plain, (*entry).startsName) {
		plain.adopt(pii.Name)
	} else if asked.where((*entry).startsName).lone() {
		asked.adopt(pii.Name)
	}
}

var yourName = regexp.MustCompile(` (?:seu nome|teu nome|your name) `)

func (e *entry) asksOwnName() bool {
	alias := pii.ReadLabel(e.alias)
	byAlias := !alias.Vague && !alias.Foreign && slices.Contains(alias.Kinds, pii.Name)
	return !e.label.Doubtful && (!e.label.Weak || byAlias || yourName.MatchString(spaced(e.name)))
}

func (e *entry) startsName() bool {
	return e.label.Part != pii.MiddleName && e.label.Part != pii.Surname
}

// joinNames adds the middle names and then the surnames to the given name, or
// else to the first name field, unless that already holds them.
func (f form) joinNames() {
	names := f.filled(pii.Name)
	if len(names) < 2 {
		return
	}
	slices.SortStableFunc(names, func(a, b *entry) int { return cmp.Compare(a.label.Part, b.label.Part) })
	given := names[max(0, slices.IndexFunc(names, func(e *entry) bool { return e.label.Part == pii.GivenName }))]
	for _, e := range names {
		if e == given || e.startsName() {
			continue
		}
		name, part := given.values[0], strings.Join(e.values, " ")
		if tooLong(name + " " + part) {
			e.kind, e.refusal = "", TooLong
			continue
		}
		if !strings.Contains(spaced(name), spaced(part)) {
			given.values[0] = name + " " + part
		}
		e.values = nil
	}
}

func spaced(name string) string { return " " + strings.Join(words.Split(name), " ") + " " }
