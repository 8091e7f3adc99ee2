package bitrix24

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"cortex/internal/connectors/connector"
	"cortex/internal/connectors/inbound"
	"cortex/internal/facts"
	"cortex/internal/platform/lists"
	"cortex/internal/platform/words"
)

// maxText is the length of the portal's one-line fields.
const maxText = 255

// setup is how the portal is set up at the moment of sending.
type setup struct {
	mode    *command
	mapping map[string]string
	fields  map[entity]fieldList
}

func newSetup(account connector.Account) setup {
	s := setup{
		mode:    getMode(),
		mapping: connector.FieldMap(account.Settings, keyFields),
		fields:  map[entity]fieldList{},
	}
	for key := range s.mapping {
		for _, of := range []entity{leads, deals} {
			if strings.HasPrefix(key, of.name+".") {
				s.fields[of] = listFields(of)
			}
		}
	}
	return s
}

func (s setup) commands() []*command {
	commands := []*command{s.mode}
	for _, list := range s.fields {
		commands = append(commands, list.command)
	}
	return commands
}

// sending is one submission on its way into the portal.
type sending struct {
	connector.Submission
	search

	setup setup
	// card is the one that was made for it by an earlier attempt, or else the person's open one. It may be nil.
	card     *item
	comments *command
	// contactID is set once the person is known to have a contact.
	contactID  string
	addContact *command
	addCard    *command
	// lookupErr is set if the portal refused a lookup. Nothing is written then.
	lookupErr error
	// writes are all the commands whose failure is the submission's.
	writes []*command
}

// send takes four steps, each a batch: two to find what the portal has, one for the contacts, and one for the cards.
func send(ctx context.Context, account connector.Account, batch []connector.Submission) []connector.Result {
	setup := newSetup(account)
	all := lists.Map(batch, func(submission connector.Submission) *sending {
		// A pipeline without a namespace was made for another CRM, whose ids mean something else here.
		if submission.Pipeline != nil && submission.Pipeline.Namespace == "" {
			submission.Pipeline, submission.Lane = nil, nil
		}
		return &sending{
			Submission: submission,
			search:     search{person: submission.Person, known: submission.Known},
			setup:      setup,
		}
	})
	step := func(commandsOf func(*sending) []*command) (commands []*command) {
		for _, one := range all {
			if !one.IsTest && one.lookupErr == nil {
				commands = append(commands, commandsOf(one)...)
			}
		}
		return commands
	}

	portal, err := openIdle(ctx, account)
	if err == nil {
		err = portal.run(ctx, append(setup.commands(), step((*sending).first)...)...)
	}
	if err == nil {
		err = firstError(setup.commands()...)
	}
	if err == nil {
		err = portal.run(ctx, step((*sending).findRest)...)
	}
	if err == nil {
		portal.write(ctx, step((*sending).writeContact)...)
		err = portal.requireIdle(ctx)
	}
	if err != nil {
		return slices.Repeat([]connector.Result{{Err: err}}, len(batch))
	}
	portal.write(ctx, step((*sending).writeCard)...)
	return lists.Map(all, (*sending).result)
}

func openIdle(ctx context.Context, account connector.Account) (*portal, error) {
	portal, err := open(ctx, account)
	if err != nil {
		return nil, err
	}
	return portal, portal.requireIdle(ctx)
}

func (s *sending) findRest() []*command {
	s.lookupErr = s.firstRefusal(s.setup.mode)
	if s.lookupErr != nil {
		return nil
	}
	cards := s.cards()
	i := slices.IndexFunc(cards, s.isMadeForIt)
	if i < 0 {
		i = slices.IndexFunc(cards, item.isOpen)
	}
	if i >= 0 {
		s.card = &cards[i]
	}
	if s.isReturning() {
		s.comments = s.card.listComments()
	}
	return []*command{s.second(), s.comments}
}

func (s *sending) isMadeForIt(card item) bool { return card.reference() == s.Reference.String() }

func (s *sending) isReturning() bool { return s.card != nil && !s.isMadeForIt(*s.card) }

// target returns what a new card is, and its pipeline if the map chose one of the portal's pipelines of deals.
func (s *sending) target() (of entity, category string) {
	if s.Pipeline != nil {
		if _, err := strconv.ParseUint(s.Pipeline.ExternalID, 10, 32); err == nil {
			return deals, s.Pipeline.ExternalID
		}
	}
	if usesLeads(s.setup.mode) {
		return leads, ""
	}
	return deals, ""
}

// writeContact makes no contact for a lead, which holds the person's data itself.
func (s *sending) writeContact() []*command {
	s.lookupErr = firstError(s.otherContacts, s.comments)
	if s.lookupErr != nil {
		return nil
	}
	of, _ := s.target()
	if found := s.contacts(); len(found) > 0 {
		s.contactID = found[0].id()
		s.writes = append(s.writes, found[0].change(personChanges(found[0], s.Person, s.Guardian, nil)))
	} else if s.card == nil && of == deals {
		s.addContact = contacts.add(s.withOrigin(personChanges(item{}, s.Person, s.Guardian, nil)))
		s.writes = append(s.writes, s.addContact)
	}
	return s.writes
}

func (s *sending) writeCard() []*command {
	if s.addContact != nil {
		if s.addContact.err != nil {
			return nil
		}
		s.contactID = inbound.Text(s.addContact.result.Get("item.id"))
	}

	var commands []*command
	switch {
	case s.card == nil:
		s.addCard = s.newCard()
		commands = []*command{s.addCard}
	case s.isReturning():
		commands = []*command{
			s.card.change(s.cardFields(*s.card)),
			s.card.commentOnce(s.comments, s.Reference.String(), "Novo envio pelo Cortex.\n"+summary(s.Submission)),
		}
	}
	s.writes = append(s.writes, commands...)
	return commands
}

// newCard keeps the person's name out of a deal, so that a correction has only the contact to mend.
func (s *sending) newCard() *command {
	of, category := s.target()
	fields := s.withOrigin(s.cardFields(item{entity: of}))
	fields["comments"] = summary(s.Submission)
	setText(fields, "title", s.Campaign.Name)
	setText(fields, "contactId", s.contactID)
	setText(fields, "categoryId", category)

	isInItsPipeline := category != "" || (of == leads && s.Pipeline != nil && s.Pipeline.ExternalID == leadPipeline)
	// A student who asks about another course has not bought it, and a card that began as won would count as a sale.
	isFalseSale := s.State == facts.EnrolledState && s.Channel != facts.Checkout
	if s.Lane != nil && isInItsPipeline && !isFalseSale {
		fields["stageId"] = strings.TrimPrefix(s.Lane.ExternalID, of.stagePrefix)
	}
	return of.add(fields)
}

// cardFields returns what a submission writes on a new or an open card. A card keeps its first campaign.
func (s *sending) cardFields(card item) object {
	fields := object{}
	if list, isMapped := s.setup.fields[card.entity]; isMapped {
		fields = list.fill(s.setup.mapping, s.Fields)
	}
	if card.text("utmSource") == "" && card.text("utmCampaign") == "" {
		setText(fields, "utmSource", s.Campaign.Source)
		setText(fields, "utmMedium", s.Campaign.Medium)
		setText(fields, "utmCampaign", s.Campaign.Name)
		setText(fields, "utmContent", s.Campaign.Content)
		setText(fields, "utmTerm", s.Campaign.Term)
	}
	if card.entity == leads {
		maps.Copy(fields, personChanges(card, s.Person, s.Guardian, nil))
	}
	return fields
}

func (s *sending) withOrigin(fields object) object {
	fields["originatorId"] = originator
	fields["originId"] = s.Reference.String()
	return fields
}

func setText(fields object, name, value string) {
	if value != "" {
		fields[name] = words.Truncate(value, maxText)
	}
}

// result names the card that was made for the submission. Only a card made just now is known to be where it began.
func (s *sending) result() connector.Result {
	if s.lookupErr != nil {
		return connector.Result{Err: s.lookupErr}
	}
	result := connector.Result{Err: firstError(s.writes...)}
	switch {
	case s.addCard != nil && s.addCard.err == nil:
		of, _ := s.target()
		made := item{entity: of, fields: s.addCard.result.Get("item")}
		result.Card = new(made.asCard())
		result.Card.Stage = of.stagePrefix + made.text("stageId")
	case s.card != nil && !s.isReturning():
		result.Card = new(s.card.asCard())
	}
	return result
}
