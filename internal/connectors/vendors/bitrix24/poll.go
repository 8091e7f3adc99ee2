package bitrix24

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"cortex/internal/connectors/connector"
	"cortex/internal/connectors/inbound"
	"cortex/internal/facts"
	"cortex/internal/platform/lists"
	"cortex/internal/shared/pii"
)

const (
	// cursorFormat holds the last id that was read of the leads' history, and that of the deals'.
	cursorFormat = "%d,%d"
	// clockMargin is how far the portal's clock may be behind Cortex's.
	clockMargin = 10 * time.Minute
)

// poll reads a page of the stage history. It reads the deals' only once it has all of the leads', so that a lead is
// known before the deal that it became.
func poll(ctx context.Context, account connector.Account, cursor string) (connector.Page, error) {
	portal, err := open(ctx, account)
	if err != nil {
		return connector.Page{}, err
	}
	leadHistory, dealHistory := &history{entity: leads}, &history{entity: deals}
	if cursor != "" {
		if _, err := fmt.Sscanf(cursor, cursorFormat, &leadHistory.lastID, &dealHistory.lastID); err != nil {
			return connector.Page{}, fmt.Errorf("read the cursor: %w", err)
		}
	}
	// The leads are read second, so each deal's lead is in their history by then.
	since := account.ConnectedAt.Add(-clockMargin)
	mode := getMode()
	dealPage, leadPage := dealHistory.nextPage(since), leadHistory.nextPage(since)
	err = portal.read(ctx, mode, dealPage, leadPage)
	// A portal that has no leads may refuse to list them.
	if err != nil && (!mode.result.Exists() || firstError(mode, dealPage) != nil || usesLeads(mode)) {
		return connector.Page{}, err
	}

	histories := []*history{leadHistory}
	if leadPage.next == 0 {
		histories = append(histories, dealHistory)
	}
	page := connector.Page{HasMore: leadPage.next > 0 || dealPage.next > 0}
	for _, history := range histories {
		cards, err := portal.describeCards(ctx, history.entity, history.owners())
		if err != nil {
			return connector.Page{}, err
		}
		page.Notices = slices.Concat(page.Notices, cards, history.takeMoves())
	}
	page.Cursor = fmt.Sprintf(cursorFormat, leadHistory.lastID, dealHistory.lastID)
	return page, nil
}

// history is the moves of one type of card.
type history struct {
	entity entity
	lastID int64
	page   *command
}

// nextPage begins at a time until it has an id to go on from.
func (h *history) nextPage(since time.Time) *command {
	filter := object{">ID": h.lastID}
	if h.lastID == 0 {
		filter = object{">=CREATED_TIME": since.UTC().Format("2006-01-02T15:04:05-07:00")}
	}
	h.page = newCommand("crm.stagehistory.list", object{
		"entityTypeId": h.entity.id,
		"filter":       filter,
		"order":        object{"ID": "ASC"},
	})
	return h.page
}

func (h *history) rows() []gjson.Result { return h.page.result.Get("items").Array() }

func (h *history) owners() []string {
	ids := lists.Map(h.rows(), func(row gjson.Result) string { return inbound.Text(row.Get("OWNER_ID")) })
	slices.Sort(ids)
	return slices.Compact(ids)
}

// takeMoves reports every card's moves, since a card may become known later. It moves lastID on.
func (h *history) takeMoves() (moves []inbound.Notice) {
	for _, row := range h.rows() {
		id := row.Get("ID").Int()
		h.lastID = max(h.lastID, id)
		stage := cmp.Or(inbound.Text(row.Get("STAGE_ID")), inbound.Text(row.Get("STATUS_ID")))
		if stage == "" {
			continue
		}
		card := inbound.Card{
			ReportID: fmt.Sprintf("%s move %d", h.entity.name, id),
			System:   kind,
			ID:       h.entity.card(inbound.Text(row.Get("OWNER_ID"))),
			Stage:    h.entity.stagePrefix + stage,
		}
		moves = append(moves, inbound.Notice{Kind: inbound.CardMoved, At: moveTime(row), Card: card})
	}
	return moves
}

// moveTime orders the moves of one second, which the portal's automation makes, by their ids.
func moveTime(row gjson.Result) time.Time {
	at := inbound.Time(row.Get("CREATED_TIME"))
	if at.IsZero() {
		return at
	}
	return at.Add(time.Duration(row.Get("ID").Int()) * time.Microsecond % time.Second)
}

// describeCards says whose some cards are. It reads people's data only if the tenant takes cards in.
func (p *portal) describeCards(ctx context.Context, of entity, ids []string) ([]inbound.Notice, error) {
	list := of.listIDs(ids)
	if list == nil {
		return nil, nil
	}
	takesCards := connector.IsOn(p.account.Settings, keyTakeCards)
	if !takesCards {
		list.params["select"] = []string{"id", "originatorId", "originId", "contactId"}
		if of == deals {
			list.params["select"] = []string{"id", "originatorId", "originId", "contactId", "leadId"}
		}
	}
	if err := p.read(ctx, list); err != nil {
		return nil, err
	}

	cards := of.items(list)
	notices := lists.Map(cards, noticeOf)
	if !takesCards {
		return notices, nil
	}
	return notices, p.addPeople(ctx, of, cards, notices)
}

// noticeOf also reports the cards that Cortex made, in case the answer that named one was lost.
func noticeOf(card item) inbound.Notice {
	notice := inbound.Notice{
		Kind: inbound.CardFound,
		At:   inbound.Time(card.fields.Get("createdTime")),
		Card: card.asCard(),
	}
	if reference, err := uuid.Parse(card.reference()); err == nil {
		notice.Kind = inbound.CardCreated
		notice.Card.Reference = reference
		notice.Card.ReportID = "created " + notice.Card.ID
	} else if lead := card.link("leadId"); lead != "" {
		notice.Card.Parent = leads.card(lead)
	}
	return notice
}

// addPeople completes the notices of the cards that Cortex did not make.
func (p *portal) addPeople(ctx context.Context, of entity, cards []item, notices []inbound.Notice) error {
	var found []int
	var contactIDs []string
	for i, card := range cards {
		if notices[i].Kind != inbound.CardFound {
			continue
		}
		found = append(found, i)
		if id := card.link("contactId"); id != "" {
			contactIDs = append(contactIDs, id)
		}
	}
	if len(found) == 0 {
		return nil
	}
	linked, fields := contacts.listIDs(contactIDs), listFields(of)
	if err := p.read(ctx, linked, fields.command); err != nil {
		return err
	}

	people := map[string][]pii.Field{}
	for _, contact := range contacts.items(linked) {
		people[contact.id()] = personOf(contact)
	}
	for _, i := range found {
		card := cards[i]
		notices[i].Person = personOf(card)
		if len(notices[i].Person) == 0 {
			notices[i].Person = people[card.link("contactId")]
		}
		notices[i].Fields = fields.read(connector.FieldMap(p.account.Settings, keyFields), card)
		notices[i].Campaign = facts.Campaign{
			Source:  card.text("utmSource"),
			Medium:  card.text("utmMedium"),
			Name:    card.text("utmCampaign"),
			Term:    card.text("utmTerm"),
			Content: card.text("utmContent"),
		}
	}
	return nil
}

// personOf takes the first phone and the first e-mail of a contact or a lead. It is empty for one that has neither.
func personOf(holder item) []pii.Field {
	first := func(typeID string) string { return holder.text(`fm.#(typeId=="` + typeID + `").value`) }
	values := map[pii.Kind]string{pii.Phone: first("PHONE"), pii.Email: first("EMAIL")}
	if len(inbound.Person(values)) == 0 {
		return nil
	}
	values[pii.Name] = holder.fullName()
	return inbound.Person(values)
}
