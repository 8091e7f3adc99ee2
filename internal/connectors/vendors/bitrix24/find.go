package bitrix24

import (
	"slices"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"cortex/internal/connectors/connector"
	"cortex/internal/connectors/inbound"
	"cortex/internal/platform/lists"
	"cortex/internal/platform/words"
	"cortex/internal/shared/pii"
)

// maxSearched is how many values crm.duplicate.findbycomm takes.
const maxSearched = 20

// search finds one person's items, in two steps. Run [search.first], then [search.second], and then read the items.
//
// A card is the person's only if Cortex knows it as theirs. Nothing is ever found by a phone, which families share.
type search struct {
	person connector.PersonData
	known  connector.Known

	leads, deals, ownContacts, byEmail *command
	otherContacts                      *command
}

func (s *search) first() []*command {
	s.leads = s.listKnown(leads)
	s.deals = s.listKnown(deals)
	s.ownContacts = s.listKnown(contacts)
	if emails := expose(s.person.Emails); len(emails) > 0 {
		s.byEmail = newCommand("crm.duplicate.findbycomm", object{
			"entity_type": "CONTACT",
			"type":        "EMAIL",
			"values":      emails[:min(len(emails), maxSearched)],
		})
	}
	return []*command{s.leads, s.deals, s.ownContacts, s.byEmail}
}

// firstRefusal returns the error of [search.first]. A portal that has no leads may refuse to list them.
func (s *search) firstRefusal(mode *command) error {
	if err := firstError(s.leads); err != nil && (usesLeads(mode) || wasRefused(err)) {
		return err
	}
	return firstError(s.deals, s.ownContacts, s.byEmail)
}

// listKnown is nil if Cortex knows of none, since an empty filter would list every item.
func (s *search) listKnown(of entity) *command {
	either := object{"logic": "OR"}
	if len(s.known.References) > 0 {
		either["@originId"] = lists.Map(s.known.References, uuid.UUID.String)
	}
	if ids := s.knownIDs(of); len(ids) > 0 {
		either["@id"] = ids
	}
	if len(either) == 1 {
		return nil
	}
	return of.list(object{"0": either})
}

func (s *search) knownIDs(of entity) (ids []string) {
	for _, card := range s.known.Cards {
		if cardEntity, id, isCard := parseCard(card); isCard && cardEntity == of {
			ids = append(ids, id)
		}
	}
	return ids
}

// own checks the portal's answer again, so a filter that it ignored cannot give the person a stranger's item.
func (s *search) own(of entity, list *command) []item {
	return slices.DeleteFunc(of.items(list), func(found item) bool {
		reference, _ := uuid.Parse(found.reference()) // Anything else is nobody's reference.
		return !slices.Contains(s.known.References, reference) && !slices.Contains(s.knownIDs(of), found.id())
	})
}

// cards returns the person's deals and then their leads, each newest first.
func (s *search) cards() []item { return slices.Concat(s.own(deals, s.deals), s.own(leads, s.leads)) }

// second reads the contacts that Cortex did not make, and that may be the person's. It is nil if there are none.
func (s *search) second() *command {
	ids := s.linkedContacts()
	if s.byEmail != nil {
		ids = append(ids, lists.Map(s.byEmail.result.Get("CONTACT").Array(), inbound.Text)...)
	}
	own := lists.Map(s.own(contacts, s.ownContacts), item.id)
	s.otherContacts = contacts.listIDs(slices.DeleteFunc(ids, func(id string) bool { return slices.Contains(own, id) }))
	return s.otherContacts
}

func (s *search) linkedContacts() (ids []string) {
	for _, card := range s.cards() {
		if id := card.link("contactId"); id != "" {
			ids = append(ids, id)
		}
	}
	return ids
}

// contacts returns those that are surely the person's, the best first:
//
//   - those that Cortex made for them;
//   - those on their cards that have their name or that of their lead, since staff may link a parent there;
//   - failing those, the only other one that has both their e-mail and their very same full name.
func (s *search) contacts() []item {
	found := s.own(contacts, s.ownContacts)
	var namesakes []item
	for _, other := range contacts.items(s.otherContacts) {
		name := other.fullName()
		isCurrentName := isSameName(name, s.person.Name.Expose())
		switch {
		case other.reference() != "":
			// Cortex made it for somebody whom it has not joined to this person.
		case slices.Contains(s.linkedContacts(), other.id()) && (isCurrentName || s.wasCalled(name)):
			found = append(found, other)
		case isCurrentName && len(words.Split(name)) > 1 && s.hasEmail(other):
			namesakes = append(namesakes, other)
		}
	}
	if len(found) == 0 && len(namesakes) == 1 {
		return namesakes
	}
	return found
}

// unconfirmedContacts returns the other contacts on the person's cards. Without the person's name, their own cannot be
// told from a parent's.
func (s *search) unconfirmedContacts() []item {
	confirmed := lists.Map(s.contacts(), item.id)
	return slices.DeleteFunc(contacts.items(s.otherContacts), func(other item) bool {
		isLinked := slices.Contains(s.linkedContacts(), other.id())
		return !isLinked || other.reference() != "" || slices.Contains(confirmed, other.id())
	})
}

// wasCalled reports whether a name is an outdated one of the person's, or the one that a lead of theirs still has.
func (s *search) wasCalled(name string) bool {
	hasIt := func(lead item) bool { return isSameName(name, lead.fullName()) }
	return isOutdatedName(name, s.person) || slices.ContainsFunc(s.own(leads, s.leads), hasIt)
}

func (s *search) hasEmail(contact item) bool {
	return slices.ContainsFunc(contact.fields.Get("fm").Array(), func(stored gjson.Result) bool {
		return containsValue(s.person.Emails, stored.Get("value").String())
	})
}

func isSameName(a, b string) bool {
	return len(words.Split(a)) > 0 && slices.Equal(words.Split(a), words.Split(b))
}

func isOutdatedName(name string, person connector.PersonData) bool {
	return slices.ContainsFunc(
		person.Outdated,
		func(outdated pii.Text) bool { return isSameName(name, outdated.Expose()) },
	)
}
