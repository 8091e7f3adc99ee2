package bitrix24

import (
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"cortex/internal/connectors/connector"
	"cortex/internal/connectors/inbound"
)

// fieldList is the portal's description of the fields of a lead or a deal.
type fieldList struct {
	entity  entity
	command *command
}

func listFields(of entity) fieldList {
	return fieldList{entity: of, command: newCommand("crm.item.fields", object{"entityTypeId": of.id})}
}

// mappable returns the custom fields that hold text or a choice, by name. In any other, a value that does not fit
// would cost the whole card.
func (l fieldList) mappable() map[string]gjson.Result {
	fields := l.command.result.Get("fields").Map()
	maps.DeleteFunc(fields, func(_ string, field gjson.Result) bool {
		fits := field.Get("type").String() == "string" || field.Get("type").String() == "enumeration"
		return !fits || !field.Get("isDynamic").Bool() || field.Get("isReadOnly").Bool()
	})
	return fields
}

// key is a field's key in the connector's field map.
func (l fieldList) key(name string) string { return l.entity.name + "." + name }

func (l fieldList) offer() (offered []connector.Field) {
	fields := l.mappable()
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		title := inbound.Text(fields[name].Get("title"))
		if l.entity == leads {
			title += " (lead)"
		}
		offered = append(offered, connector.Field{Key: l.key(name), Name: title})
	}
	return offered
}

// fill returns the portal's fields for some business fields. It leaves out a choice that the portal does not have.
func (l fieldList) fill(mapping, business map[string]string) object {
	filled := object{}
	for name, field := range l.mappable() {
		value := business[mapping[l.key(name)]]
		if field.Get("type").String() == "enumeration" {
			value = translateChoice(field, "VALUE", "ID", value)
		}
		switch {
		case value == "":
		case field.Get("isMultiple").Bool():
			filled[name] = []string{value}
		default:
			filled[name] = value
		}
	}
	return filled
}

// read is the reverse of [fieldList.fill]. Of several values, it takes the first.
func (l fieldList) read(mapping map[string]string, card item) map[string]string {
	business := map[string]string{}
	for name, field := range l.mappable() {
		values := card.fields.Get(name).Array()
		businessKey := mapping[l.key(name)]
		if businessKey == "" || len(values) == 0 {
			continue
		}
		value := inbound.Text(values[0])
		if field.Get("type").String() == "enumeration" {
			value = translateChoice(field, "ID", "VALUE", value)
		}
		if value != "" {
			business[businessKey] = value
		}
	}
	return business
}

// translateChoice goes between the ID and the VALUE of a list's choice. It returns "" if the list lacks it.
func translateChoice(field gjson.Result, from, to, given string) string {
	for _, choice := range field.Get("items").Array() {
		if given != "" && strings.EqualFold(inbound.Text(choice.Get(from)), given) {
			return inbound.Text(choice.Get(to))
		}
	}
	return ""
}
