package formfields

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"cortex/internal/platform/words"
	"cortex/internal/shared/pii"
)

var nameKinds = []pii.Kind{pii.Name, pii.SocialName, pii.GuardianName}

// adoptName takes the name from labels with unknown words, if no other gives it:
// without names, siblings who share an e-mail look like one person. A label that
// does not plainly ask for the submitter's ("nome_inscricao") must be the only one.
func (f form) adoptName() {
	if slices.ContainsFunc(f.filled(pii.Name), func(e *entry) bool { return !e.hidden && e.startsName() }) {
		return
	}
	asked := f.where(func(e *entry) bool {
		asksOnlyName := slices.Equal(e.label.Kinds, []pii.Kind{pii.Name})
		return asksOnlyName && e.open() && e.shape() == "" && !isYesOrNo(e.values[0])
	})
	plain := asked.where((*entry).asksOwnName)
	if slices.ContainsFunc(plain, (*entry).startsName) {
		plain.adopt(pii.Name)
	} else if asked.where((*entry).startsName).lone() {
		asked.adopt(pii.Name)
	}
}

// noName is what people type where they have no social name.
var noName = words.NewSet(`nenhum nenhuma nada sem na none null idem mesmo omesmo igual naotenho naopossuo naoseaplica`)

// adoptSocialName takes the social name from a field whose label also explains what that is.
// It drops an answer which says that there is none.
func (f form) adoptSocialName() {
	for _, e := range f {
		if e.open() && !e.label.Doubtful && slices.Contains(e.label.Kinds, pii.SocialName) {
			e.take(pii.SocialName)
		}
		if e.kind == pii.SocialName && len(e.values) > 0 && !e.looksLikeName() {
			e.drop()
		}
	}
}

func (e *entry) looksLikeName() bool { return e.input != "textarea" && LooksLikeName(e.values[0]) }

// LooksLikeName reports whether a value is a few words of letters, and no mere yes, no or "none".
func LooksLikeName(value string) bool {
	const maxWords = 8
	spelled := words.Split(value)
	letters := strings.Join(spelled, "")
	if len(letters) < 2 || len(spelled) > maxWords || words.Repeats(letters) || noName[letters] {
		return false
	}
	return !strings.ContainsAny(value, `0123456789@?!:"`) && !isYesOrNo(value)
}

// findGivenName reads a bare "Nome" as the given name where the form has a surname and another whole name too.
func (f form) findGivenName() {
	withPart := func(part pii.Part) form {
		return f.where(func(e *entry) bool { return e.kind == pii.Name && e.label.Part == part && e.target == "" })
	}
	wholes := withPart(pii.Whole)
	if len(wholes) != 2 || len(withPart(pii.Surname)) == 0 || len(withPart(pii.GivenName)) > 0 {
		return
	}
	bare := wholes.where(func(e *entry) bool { return bareName[words.Key(e.name)] })
	if len(bare) == 1 {
		bare[0].label.Part = pii.GivenName
	}
}

var bareName = words.NewSet(`nome name`)

// refuseTitles refuses a whole name that has nothing of the given name and surname beside
// it. It names something else, as the title of a lead in a CRM does.
func (f form) refuseTitles() {
	names := f.filled(pii.Name)
	given := names.where(func(e *entry) bool { return e.label.Part == pii.GivenName })
	if len(given) == 0 {
		return
	}
	for _, e := range names {
		if e.label.Part == pii.Whole && e.target == "" && !sharesWord(e.values[0], given[0].values[0]) {
			e.refuse(PersonalData)
		}
	}
}

func sharesWord(a, b string) bool {
	inA := words.Split(a)
	return slices.ContainsFunc(words.Split(b), func(word string) bool { return slices.Contains(inA, word) })
}

var yourName = regexp.MustCompile(` (?:seu nome|teu nome|your name) `)

func (e *entry) asksOwnName() bool {
	return !e.label.Doubtful && (!e.label.Weak || yourName.MatchString(spaced(e.name)))
}

// startsName reports whether the entry holds a whole name or a given name, and not a later part.
func (e *entry) startsName() bool {
	return e.label.Part != pii.MiddleName && e.label.Part != pii.Surname
}

// joinNames adds the middle names and then the surnames to the given name, or
// else to the first name field, unless that already holds them. Fields that an
// operator has mapped to one name are its parts, in the order of the form.
func (f form) joinNames(kind pii.Kind) {
	names := f.filled(kind)
	if len(names) < 2 {
		return
	}
	slices.SortStableFunc(names, func(a, b *entry) int { return cmp.Compare(a.label.Part, b.label.Part) })
	given := names[0]
	if i := slices.IndexFunc(names, func(e *entry) bool { return e.label.Part == pii.GivenName }); i >= 0 {
		given = names[i]
	}
	for _, e := range names {
		if e == given {
			continue
		}
		bothMapped := e.target != "" && given.target != ""
		isMappedPart := bothMapped && e.hasOneValue() && !sharesWord(e.values[0], given.values[0])
		if e.startsName() && !isMappedPart {
			continue
		}
		name := given.values[0]
		part := strings.Join(e.values, " ")
		if tooLong(name + " " + part) {
			e.refuse(TooLong)
			continue
		}
		if !strings.Contains(spaced(name), spaced(part)) {
			given.values[0] = name + " " + part
		}
		e.values = nil
	}
}

// spaced returns the folded words of a text with a space around each, so that a search matches whole words only.
func spaced(name string) string { return " " + strings.Join(words.Split(name), " ") + " " }

// contactPerson are what CRMs call the column of a deal's person.
var contactPerson = words.NewSet(`pessoa_de_contato contato_principal contact_person main_contact primary_contact`)

// StandsForPerson reports whether a label only says who the person is, such as "Aluno", so that it may be over a name.
func StandsForPerson(label string) bool {
	if len(words.Split(strings.TrimSuffix(label, "(a)"))) != 1 {
		return contactPerson[words.Key(label)]
	}
	read := pii.ReadLabel(label)
	return read.Student && len(read.Kinds) == 0
}

// adoptStudent takes a full name from a field that is called only "Aluno" or the like, when the form has no other.
func (f form) adoptStudent() {
	if f.has(pii.Name) || f.has(pii.SocialName) {
		return
	}
	names := f.where(func(e *entry) bool {
		isFullName := e.open() && e.looksLikeName() && len(words.Split(e.values[0])) > 1
		return isFullName && !e.hidden && !e.isChoice() && StandsForPerson(e.name)
	})
	if len(names) == 1 {
		names.adopt(pii.Name)
	}
}
