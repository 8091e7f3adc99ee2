package webhookbody

import (
	"slices"

	"cortex/internal/platform/words"
)

var (
	// contactWords name a CRM's record of a person, or a list of those. A "lead" may be a deal, whose name is a title.
	contactWords = words.NewSet(`contact contacts contato contatos person persons people pessoa pessoas
		subscriber subscribers attendee attendees participante participantes`)
	companyTypes = words.NewSet(`company organization empresa`)
)

// isContactRecord reports whether an object is a CRM's record of a person, whose "name" is therefore theirs.
// It may be in a list, and that under what happened to it: contacts[add][0].
func isContactRecord(n *node) bool {
	if companyTypes[compactName(n.member(typeWords).text())] {
		return false
	}
	list := n.parent
	if list == nil || !list.isList() {
		return contactWords[n.name()] || n.isListedContact
	}
	isUnderContacts := list.parent != nil && contactWords[list.parent.name()] && !namesAnswers(list)
	return contactWords[list.name()] || isUnderContacts
}

// listsOnlyPeople reports whether each item of a list is a person's record, in a body that names nobody else.
// Beside a student's name, "contatos" are the ways or the people by which to reach them.
func listsOnlyPeople(list *node) bool {
	if slices.ContainsFunc(list.members, func(item *node) bool { return !isContactRecord(item) || !hasName(item) }) {
		return false
	}
	for n := list; n.parent != nil; n = n.parent {
		namesAnother := func(m *node) bool { return m != n && !isContext(m) && hasName(m) }
		if hasName(n.parent) || slices.ContainsFunc(n.parent.members, namesAnother) {
			return false
		}
	}
	return true
}
