package bitrix24

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"cortex/internal/connectors/inbound"
	"cortex/internal/platform/lists"
)

// originator is the originatorId of every item that Cortex makes.
const originator = "cortex"

// entity is a type of item.
type entity struct {
	id   int
	name string
	// stagePrefix sets a lead's stages apart from a deal's, since both have one called NEW.
	stagePrefix string
}

var (
	leads    = entity{id: 1, name: "lead", stagePrefix: "LEAD:"}
	deals    = entity{id: 2, name: "deal"}
	contacts = entity{id: 3, name: "contact"}
)

// leadPipeline is the id, in the tenant's map, of the leads' stages. A pipeline of deals has the portal's own number.
const leadPipeline = "LEAD"

// card returns Cortex's id for an item. Each type counts from 1.
func (e entity) card(id string) string { return e.name + ":" + id }

func parseCard(card string) (of entity, id string, isCard bool) {
	name, id, _ := strings.Cut(card, ":")
	if _, err := strconv.ParseUint(id, 10, 64); err != nil {
		return entity{}, "", false
	}
	if name == leads.name {
		return leads, id, true
	}
	return deals, id, name == deals.name
}

// list asks for up to 50 items, newest first. Only * selects their phones and e-mails.
func (e entity) list(filter object) *command {
	return newCommand("crm.item.list", object{
		"entityTypeId": e.id,
		"filter":       filter,
		"select":       []string{"*"},
		"order":        object{"id": "DESC"},
	})
}

// listIDs is nil if there are none, since an empty filter would list every item.
func (e entity) listIDs(ids []string) *command {
	if len(ids) == 0 {
		return nil
	}
	return e.list(object{"@id": ids})
}

func (e entity) add(fields object) *command {
	return newCommand("crm.item.add", object{"entityTypeId": e.id, "fields": fields})
}

// items reads the result of a list, which may be nil.
func (e entity) items(list *command) []item {
	if list == nil {
		return nil
	}
	return lists.Map(list.result.Get("items").Array(), func(fields gjson.Result) item { return item{e, fields} })
}

// item is a lead, a deal or a contact.
type item struct {
	entity entity
	fields gjson.Result
}

func (i item) text(field string) string { return inbound.Text(i.fields.Get(field)) }

func (i item) id() string { return i.text("id") }

// link returns the id of a related item, or "". The portal gives none as null or as 0.
func (i item) link(field string) string {
	if i.fields.Get(field).Int() == 0 {
		return ""
	}
	return i.text(field)
}

// asCard describes a lead or a deal.
func (i item) asCard() inbound.Card {
	card := inbound.Card{System: kind, ID: i.entity.card(i.id())}
	if id := i.link("contactId"); id != "" {
		card.Contact = contacts.card(id)
	}
	return card
}

func (i item) isOpen() bool { return i.text("stageSemanticId") == "P" }

// reference is that of the submission that the item was made from, or "" if Cortex did not make it.
func (i item) reference() string {
	if i.text("originatorId") != originator {
		return ""
	}
	return i.text("originId")
}

func (i item) fullName() string {
	return strings.Join(strings.Fields(i.text("name")+" "+i.text("secondName")+" "+i.text("lastName")), " ")
}

// change is nil if there is nothing to change.
func (i item) change(fields object) *command {
	if len(fields) == 0 {
		return nil
	}
	return newCommand("crm.item.update", object{"entityTypeId": i.entity.id, "id": i.id(), "fields": fields})
}

func (i item) listComments() *command {
	return newCommand("crm.timeline.comment.list", object{
		"filter": object{"ENTITY_TYPE": i.entity.name, "ENTITY_ID": i.id()},
		"select": []string{"ID", "COMMENT"},
		"order":  object{"ID": "DESC"},
	})
}

// commentOnce adds a comment that holds a delivery's reference. It is nil if one of those listed has that already.
func (i item) commentOnce(listed *command, reference, text string) *command {
	if strings.Contains(listed.result.Raw, reference) {
		return nil
	}
	return newCommand("crm.timeline.comment.add", object{
		"fields": object{"ENTITY_TYPE": i.entity.name, "ENTITY_ID": i.id(), "COMMENT": text},
	})
}
