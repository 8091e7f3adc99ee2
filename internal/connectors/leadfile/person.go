package leadfile

import (
	"cmp"
	"slices"
	"strings"

	"cortex/internal/platform/words"
	"cortex/internal/shared/identifier"
	"cortex/internal/shared/pii"
)

// addPerson adds the personal values, and reports whether they say who the person is. A placeholder does not.
func (r *Row) addPerson(entries []entry, asReleased bool) (identified bool) {
	country := valueOf(entries, Target(pii.PassportCountry))
	entries = joinNames(entries)
	entries = joinGuardianNames(entries)
	entries = joinBirthDate(entries)
	entries = joinDiallingCodes(entries, pii.Phone)
	entries = joinDiallingCodes(entries, pii.GuardianPhone)
	for _, e := range entries {
		for _, id := range e.identifiers(country, asReleased) {
			if !id.Valid {
				r.report(e.Column, InvalidValue)
			}
			isOnlyPunctuation := !id.Valid && len(words.Split(e.value)) == 0
			if e.Target.identifies() && !id.Placeholder && !isOnlyPunctuation {
				identified = true
			}
			r.addValue(id.Kind, id.Value)
			if id.Kind == pii.Passport && id.Country != "" {
				r.addValue(pii.PassportCountry, pii.Text(id.Country))
			}
		}
	}
	slices.SortStableFunc(r.Person, func(a, b pii.Field) int {
		return cmp.Compare(slices.Index(pii.Kinds, a.Kind), slices.Index(pii.Kinds, b.Kind))
	})
	return identified
}

func (r *Row) addValue(kind pii.Kind, value pii.Text) {
	field := pii.Field{Kind: kind, Value: value}
	if value != "" && !slices.Contains(r.Person, field) {
		r.Person = append(r.Person, field)
	}
}

// identifiers returns the normalised values of a cell. Only a cell of contacts can have several.
func (e entry) identifiers(passportCountry string, asReleased bool) []identifier.Identifier {
	if e.Target.isContact() && asReleased {
		return e.contacts(parseAsReleased)
	}
	if e.Target.isContact() {
		return splitLists(e.contacts(parse))
	}
	if e.Target.is(pii.CPF) && slices.Contains(e.label.Kinds, pii.CNPJ) {
		if company := parse(pii.CNPJ, e.value); company.Valid {
			return []identifier.Identifier{company}
		}
	}
	return identifier.Parse([]pii.Field{
		{Kind: pii.Kind(e.Target), Value: pii.Text(e.value)},
		{Kind: pii.PassportCountry, Value: pii.Text(passportCountry)},
	})
}

// contacts reads a cell as a list if it plainly is one: "41/98888-0000" is a single phone.
func (e entry) contacts(parse func(pii.Kind, string) identifier.Identifier) []identifier.Identifier {
	read := func(value string) identifier.Identifier {
		switch {
		case e.Target != Contacts:
			return parse(pii.Kind(e.Target), value)
		case strings.Contains(value, "@"):
			return parse(pii.Email, value)
		default:
			return parse(pii.Phone, value)
		}
	}
	var ids []identifier.Identifier
	// Cortex's own export puts " | " between contacts, whether they are valid or not.
	for item := range strings.SplitSeq(e.value, " | ") {
		if strings.HasPrefix(item, identifier.WhatsAppLabel) {
			continue // Only WhatsApp can give these.
		}
		var pieces []identifier.Identifier
		for piece := range strings.FieldsFuncSeq(item, isListSeparator) {
			pieces = append(pieces, read(piece))
		}
		hasInvalid := slices.ContainsFunc(pieces, func(id identifier.Identifier) bool { return !id.Valid })
		if len(pieces) == 0 || hasInvalid {
			pieces = []identifier.Identifier{read(item)}
		}
		ids = append(ids, pieces...)
	}
	return ids
}

func isListSeparator(r rune) bool { return strings.ContainsRune("|;,/\n", r) }

// splitLists finds the contacts in each value that is not valid as it stands, as identity does with a form's.
func splitLists(ids []identifier.Identifier) []identifier.Identifier {
	var split []identifier.Identifier
	for _, id := range ids {
		if id.Valid || id.Value == "" {
			split = append(split, id)
			continue
		}
		contacts := identifier.SplitContacts([]pii.Field{{Kind: id.Kind, Value: id.Value}})
		split = append(split, identifier.Parse(contacts)...)
	}
	return split
}

// parse normalises one value. A blank gives an identifier that is empty and not valid.
func parse(kind pii.Kind, value string) identifier.Identifier {
	if ids := identifier.Parse([]pii.Field{{Kind: kind, Value: pii.Text(value)}}); len(ids) > 0 {
		return ids[0]
	}
	return identifier.Identifier{Kind: kind}
}

// valueOf returns the value of the first entry with a target, or "" if there is none.
func valueOf(entries []entry, target Target) string {
	if i := slices.IndexFunc(entries, func(e entry) bool { return e.Target == target }); i >= 0 {
		return entries[i].value
	}
	return ""
}

// withoutTitle leaves out a whole name that has nothing of the given name and the surname beside it. A CRM's
// column of titles holds the person's name in some rows, and "Formulário do site" in others.
func withoutTitle(entries []entry) []entry {
	given, surname := valueOf(entries, FirstName), valueOf(entries, LastName)
	if given == "" || surname == "" {
		return entries
	}
	nameWords := words.Split(given + " " + surname)
	isNameWord := func(word string) bool { return slices.Contains(nameWords, word) }
	return slices.DeleteFunc(entries, func(e entry) bool {
		return e.Target.is(pii.Name) && !slices.ContainsFunc(words.Split(e.value), isNameWord)
	})
}

// joinBirthDate makes one date of a day, a month and a year. With a part missing, the date is not valid.
func joinBirthDate(entries []entry) []entry {
	isPart := func(e entry) bool { return slices.Contains(birthParts, e.Target) }
	first := slices.IndexFunc(entries, isPart)
	if first < 0 {
		return entries
	}
	date := valueOf(entries, BirthDay) + "/" + valueOf(entries, BirthMonth) + "/" + valueOf(entries, BirthYear)
	joined := derivedEntry(entries[first], Target(pii.BirthDate), date)
	return append(slices.DeleteFunc(entries, isPart), joined)
}

// joinNames makes one name of its parts. Beside "Sobrenome", "Nome" may be either the given name or all of it.
func joinNames(entries []entry) []entry {
	isName := func(e entry) bool { return e.Target.isName() }
	first := slices.IndexFunc(entries, isName)
	if first < 0 {
		return entries
	}
	whole := valueOf(entries, Target(pii.Name))
	parts := []string{cmp.Or(whole, valueOf(entries, FirstName))}
	for _, target := range []Target{MiddleName, LastName} {
		part := valueOf(entries, target)
		if part != "" && !containsWords(whole, part) {
			parts = append(parts, part)
		}
	}
	joined := derivedEntry(entries[first], Target(pii.Name), strings.Join(parts, " "))
	return append(slices.DeleteFunc(entries, isName), joined)
}

// joinGuardianNames adds a guardian's middle name or surname to the name before it.
// Any other name is another guardian's.
func joinGuardianNames(entries []entry) []entry {
	var joined []entry
	last := -1 // the index in joined of the latest guardian's name
	lastPart := pii.Whole
	for _, e := range entries {
		if !e.Target.is(pii.GuardianName) {
			joined = append(joined, e)
			continue
		}
		isRest := e.label.Part == pii.MiddleName || e.label.Part == pii.Surname
		continuesName := last >= 0 && isRest && e.label.Part > lastPart
		if !continuesName {
			last = len(joined)
			joined = append(joined, e)
		} else if !containsWords(joined[last].value, e.value) {
			joined[last].value += " " + e.value
		}
		lastPart = e.label.Part
	}
	return joined
}

// containsWords reports whether a name has the whole words of a part, in order, whatever their case and accents.
func containsWords(name, part string) bool {
	padded := func(s string) string { return " " + strings.Join(words.Split(s), " ") + " " }
	return strings.Contains(padded(name), padded(part))
}

// joinDiallingCodes puts the area and country codes that have columns of their
// own before the phones that follow them and lack one. "Telefone (com DDD)" and
// "DDD do telefone" differ only in their values.
func joinDiallingCodes(entries []entry, kind pii.Kind) []entry {
	if !slices.ContainsFunc(entries, func(e entry) bool { return e.Target.is(kind) }) {
		return entries
	}
	isCode := func(e entry) bool {
		if !e.Target.is(kind) || e.label.Part < pii.CountryCode {
			return false
		}
		digits := words.Digits(e.value)
		return digits != "" && len(digits) <= 3
	}
	codes := map[pii.Part]string{}
	for _, e := range slices.Backward(entries) { // the first code also serves a phone that comes before it
		if isCode(e) {
			codes[e.label.Part] = words.Digits(e.value)
		}
	}
	var joined []entry
	for _, e := range entries {
		if isCode(e) {
			codes[e.label.Part] = words.Digits(e.value)
			continue
		}
		if e.Target.is(kind) {
			e.value = pii.WholePhone(codes[pii.CountryCode], codes[pii.AreaCode], e.value)
		}
		joined = append(joined, e)
	}
	return joined
}
