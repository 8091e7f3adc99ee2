package bitrix24test

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The types of item.
const (
	Lead    = 1
	Deal    = 2
	Contact = 3
)

// The custom fields. A lead has only the course, under a name of its own.
const (
	DealCourseField = "ufCrm_1700000001"
	DealShiftField  = "ufCrm_1700000002"
	LeadCourseField = "ufCrm_1700000003"
)

var methods = map[string]func(*Portal, Object) (Object, *failure){
	"crm.settings.mode.get":     (*Portal).mode,
	"crm.category.list":         (*Portal).listCategories,
	"crm.status.list":           (*Portal).listStatuses,
	"crm.item.fields":           (*Portal).listFields,
	"crm.item.add":              (*Portal).addItem,
	"crm.item.update":           (*Portal).updateItem,
	"crm.item.list":             (*Portal).listItems,
	"crm.duplicate.findbycomm":  (*Portal).findByComm,
	"crm.stagehistory.list":     (*Portal).listHistory,
	"crm.timeline.comment.add":  (*Portal).addComment,
	"crm.timeline.comment.list": (*Portal).listComments,
}

type stage struct{ entity, id, name, semantics string }

var stages = []stage{
	{"STATUS", "NEW", "Não atribuído", ""},
	{"STATUS", "IN_PROCESS", "Em andamento", ""},
	{"STATUS", "CONVERTED", "Lead bom", "S"},
	{"STATUS", "JUNK", "Lead descartado", "F"},
	{"DEAL_STAGE", "NEW", "Novo", ""},
	{"DEAL_STAGE", "PREPARATION", "Documentos", ""},
	{"DEAL_STAGE", "EXECUTING", "Prova", ""},
	{"DEAL_STAGE", "WON", "Matriculado", "S"},
	{"DEAL_STAGE", "LOSE", "Perdido", "F"},
	{"DEAL_STAGE_7", "C7:NEW", "Novo", ""},
	{"DEAL_STAGE_7", "C7:WON", "Matriculado", "S"},
	{"DEAL_STAGE_7", "C7:LOSE", "Perdido", "F"},
}

const sharedFields = "comments originatorId originId sourceDescription " +
	"utmSource utmMedium utmCampaign utmContent utmTerm "

var standardFields = map[int][]string{
	Lead:    strings.Fields(sharedFields + "title stageId contactId name secondName lastName birthdate fm"),
	Deal:    strings.Fields(sharedFields + "title stageId contactId categoryId leadId"),
	Contact: strings.Fields(sharedFields + "name secondName lastName birthdate fm"),
}

var customFields = map[int]Object{
	Lead: {LeadCourseField: Object{"type": "string", "title": "Curso", "isDynamic": true}},
	Deal: {
		DealCourseField: Object{"type": "string", "title": "Curso", "isDynamic": true},
		DealShiftField: Object{"type": "enumeration", "title": "Turno", "isDynamic": true, "items": []Object{
			{"ID": "79", "VALUE": "Manhã"}, {"ID": "80", "VALUE": "Noite"},
		}},
		"ufCrm_1700000004": Object{"type": "file", "title": "Histórico", "isDynamic": true},
	},
}

func badRequest(code string) *failure { return &failure{http.StatusBadRequest, code, "Bad request"} }

func (p *Portal) mode(Object) (Object, *failure) {
	if p.config.UsesLeads {
		return Object{"result": 1}, nil
	}
	return Object{"result": 2}, nil
}

func (p *Portal) listCategories(params Object) (Object, *failure) {
	if number(params["entityTypeId"]) != Deal {
		return nil, badRequest("ENTITY_TYPE_NOT_SUPPORTED")
	}
	return page(params, "categories", []Object{
		{"id": 7, "name": "Pós-graduação", "sort": 200, "entityTypeId": Deal, "isDefault": "N"},
		{"id": 0, "name": "Graduação", "sort": 300, "entityTypeId": Deal, "isDefault": "Y"},
	}), nil
}

func (p *Portal) listStatuses(params Object) (Object, *failure) {
	var rows []Object
	for i, stage := range stages {
		row := Object{
			"ID": strconv.Itoa(101 + i), "ENTITY_ID": stage.entity, "STATUS_ID": stage.id, "NAME": stage.name,
			"SORT": strconv.Itoa(10 * (i + 1)), "SEMANTICS": nil,
		}
		if stage.semantics != "" {
			row["SEMANTICS"] = stage.semantics
		}
		rows = append(rows, row)
	}
	return page(params, "", query(rows, params)), nil
}

func (p *Portal) listFields(params Object) (Object, *failure) {
	entity := number(params["entityTypeId"])
	fields := Object{"id": Object{"type": "integer", "title": "ID", "isReadOnly": true}}
	for _, name := range standardFields[entity] {
		fields[name] = Object{"type": "string", "title": name, "isReadOnly": false, "isDynamic": false}
	}
	maps.Copy(fields, customFields[entity])
	return Object{"result": Object{"fields": fields}}, nil
}

func (p *Portal) addItem(params Object) (Object, *failure) {
	entity := number(params["entityTypeId"])
	if standardFields[entity] == nil {
		return nil, badRequest("NOT_FOUND")
	}
	// Each type counts from 1, so a lead and a deal may have the same id.
	item := Object{"id": len(p.items[entity]) + 1, "entityTypeId": entity, "createdTime": now()}
	if failed := p.assign(item, objectOf(params["fields"]), 1); failed != nil {
		return nil, failed
	}
	p.items[entity] = append(p.items[entity], item)
	if entity == Lead && !p.config.UsesLeads {
		p.convert(item)
	}
	return Object{"result": Object{"item": item}}, nil
}

func (p *Portal) updateItem(params Object) (Object, *failure) {
	item := p.item(number(params["entityTypeId"]), number(params["id"]))
	if item == nil {
		return nil, badRequest("NOT_FOUND")
	}
	if failed := p.assign(item, objectOf(params["fields"]), 2); failed != nil {
		return nil, failed
	}
	return Object{"result": Object{"item": item}}, nil
}

func (p *Portal) item(entity, id int) Object {
	if id < 1 || id > len(p.items[entity]) {
		return nil
	}
	return p.items[entity][id-1]
}

// assign ignores a field that the type does not have, and says nothing.
func (p *Portal) assign(item, fields Object, historyType int) *failure {
	entity := number(item["entityTypeId"])
	if shift, isGiven := fields[DealShiftField]; isGiven && text(shift) != "79" && text(shift) != "80" {
		return badRequest("CRM_FIELD_ERROR_VALUE_NOT_VALID")
	}
	before := item["stageId"]
	for name, value := range fields {
		switch {
		case !slices.Contains(standardFields[entity], name) && customFields[entity][name] == nil:
		case name == "fm":
			item[name] = p.mergeMultifields(item[name], value)
		case name == "contactId" || name == "categoryId" || name == "leadId":
			item[name] = number(value)
		default:
			item[name] = value
		}
	}
	if entity != Contact {
		current, isKnown := stageOf(item)
		if !isKnown {
			return badRequest("CRM_FIELD_ERROR_VALUE_NOT_VALID")
		}
		item["stageId"] = current.id
		item["stageSemanticId"] = cmp.Or(current.semantics, "P")
		if current.id != before {
			p.addHistory(item, historyType)
		}
	}
	p.changed = true
	return nil
}

// stageOf returns an item's stage, or the first of its pipeline if it has none.
func stageOf(item Object) (stage, bool) {
	entity := "STATUS"
	if item["entityTypeId"] == Deal {
		item["categoryId"] = number(item["categoryId"])
		entity = strings.TrimSuffix("DEAL_STAGE_"+text(item["categoryId"]), "_0")
	}
	for _, stage := range stages {
		if stage.entity == entity && (item["stageId"] == nil || item["stageId"] == stage.id) {
			return stage, true
		}
	}
	return stage{}, false
}

// mergeMultifields adds a value under a new key, changes one under its id, and deletes one that is given as empty.
func (p *Portal) mergeMultifields(stored, given any) []Object {
	values, _ := stored.([]Object)
	changes := objectOf(given)
	for _, key := range slices.Sorted(maps.Keys(changes)) {
		change := objectOf(changes[key])
		values = slices.DeleteFunc(values, func(value Object) bool { return text(value["id"]) == key })
		if text(change["value"]) != "" {
			p.lastID++
			values = append(values, Object{
				"id": 1000 + p.lastID, "typeId": change["typeId"], "valueType": change["valueType"],
				"value": change["value"],
			})
		}
	}
	return values
}

func (p *Portal) addHistory(item Object, historyType int) {
	if historyType == 2 && item["stageSemanticId"] != "P" {
		historyType = 3
	}
	entity := number(item["entityTypeId"])
	row := Object{
		"ID":           len(p.history[entity]) + 1,
		"TYPE_ID":      historyType,
		"OWNER_ID":     item["id"],
		"CREATED_TIME": now(),
	}
	if entity == Lead {
		row["STATUS_ID"], row["STATUS_SEMANTIC_ID"] = item["stageId"], item["stageSemanticId"]
	} else {
		row["STAGE_ID"], row["STAGE_SEMANTIC_ID"] = item["stageId"], item["stageSemanticId"]
		row["CATEGORY_ID"] = item["categoryId"]
	}
	p.history[entity] = append(p.history[entity], row)
}

// listItems gives phones and e-mails only if every field is selected.
func (p *Portal) listItems(params Object) (Object, *failure) {
	selected := texts(params["select"])
	var rows []Object
	for _, item := range query(p.items[number(params["entityTypeId"])], params) {
		row := maps.Clone(item)
		if !slices.Contains(selected, "*") {
			maps.DeleteFunc(
				row,
				func(name string, _ any) bool { return name == "fm" || !slices.Contains(selected, name) },
			)
		}
		rows = append(rows, row)
	}
	return page(params, "items", rows), nil
}

func (p *Portal) findByComm(params Object) (Object, *failure) {
	wanted := texts(params["values"])
	if len(wanted) == 0 || len(wanted) > 20 {
		return nil, badRequest("400")
	}
	found := Object{}
	for name, entity := range map[string]int{"LEAD": Lead, "CONTACT": Contact} {
		var ids []any
		for _, item := range p.items[entity] {
			values, _ := item["fm"].([]Object)
			if slices.ContainsFunc(values, func(value Object) bool {
				return value["typeId"] == params["type"] &&
					slices.Contains(wanted, strings.ToLower(text(value["value"])))
			}) {
				ids = append(ids, item["id"])
			}
		}
		if len(ids) > 0 && (params["entity_type"] == nil || params["entity_type"] == name) {
			found[name] = ids
		}
	}
	return Object{"result": asPHP(found)}, nil
}

func (p *Portal) listHistory(params Object) (Object, *failure) {
	return page(params, "items", query(p.history[number(params["entityTypeId"])], params)), nil
}

var entityNames = map[string]int{"lead": Lead, "deal": Deal, "contact": Contact}

func (p *Portal) addComment(params Object) (Object, *failure) {
	comment := objectOf(params["fields"])
	if p.item(entityNames[text(comment["ENTITY_TYPE"])], number(comment["ENTITY_ID"])) == nil {
		return nil, badRequest("NOT_FOUND")
	}
	comment["ID"] = strconv.Itoa(len(p.comments) + 1)
	p.comments = append(p.comments, comment)
	p.changed = true
	return Object{"result": len(p.comments)}, nil
}

func (p *Portal) listComments(params Object) (Object, *failure) {
	filter := objectOf(params["filter"])
	if filter["ENTITY_ID"] == nil || filter["ENTITY_TYPE"] == nil {
		return nil, badRequest("INVALID_ARG_VALUE")
	}
	return page(params, "", query(p.comments, params)), nil
}

// page answers with 50 rows from start, under a key if the method has one.
func page(params Object, key string, rows []Object) Object {
	start := min(max(number(params["start"]), 0), len(rows))
	end := min(start+pageSize, len(rows))
	shown := append([]Object{}, rows[start:end]...)
	answer := Object{"result": shown, "total": len(rows)}
	if key != "" {
		answer["result"] = Object{key: shown}
	}
	if end < len(rows) {
		answer["next"] = end
	}
	return answer
}

// query applies a list method's filter and order.
func query(rows []Object, params Object) []Object {
	rows = slices.DeleteFunc(
		slices.Clone(rows),
		func(row Object) bool { return !meets(row, objectOf(params["filter"])) },
	)
	for name, direction := range objectOf(params["order"]) {
		slices.SortStableFunc(rows, func(a, b Object) int { return compare(a[name], b[name]) })
		if direction == "DESC" {
			slices.Reverse(rows)
		}
	}
	return rows
}

func meets(row, filter Object) bool {
	var outcomes []bool
	for key, wanted := range filter {
		name := strings.TrimLeft(key, "@>=")
		switch operator := strings.TrimSuffix(key, name); {
		case key == "logic":
		case text(number(key)) == key:
			outcomes = append(outcomes, meets(row, objectOf(wanted)))
		case operator == "@":
			outcomes = append(outcomes, slices.Contains(texts(wanted), text(row[name])))
		case operator == ">":
			outcomes = append(outcomes, compare(row[name], wanted) > 0)
		case operator == ">=":
			outcomes = append(outcomes, compare(row[name], wanted) >= 0)
		default:
			outcomes = append(outcomes, text(row[name]) == text(wanted))
		}
	}
	if filter["logic"] == "OR" {
		return slices.Contains(outcomes, true)
	}
	return !slices.Contains(outcomes, false)
}

// compare orders times, or else numbers.
func compare(a, b any) int {
	first, firstErr := time.Parse(time.RFC3339, text(a))
	second, secondErr := time.Parse(time.RFC3339, text(b))
	if firstErr == nil && secondErr == nil {
		return first.Compare(second)
	}
	return cmp.Compare(number(a), number(b))
}

// now is to the second, in the zone of the portal's server.
func now() string { return time.Now().In(time.FixedZone("", 3*60*60)).Format(time.RFC3339) }

func text(value any) string {
	if value == nil {
		return ""
	}
	return fmt.Sprint(value)
}

func number(value any) int {
	parsed, _ := strconv.Atoi(text(value)) // As in PHP, anything else is zero.
	return parsed
}

func texts(list any) (all []string) {
	for _, value := range objectOf(list) {
		all = append(all, text(value))
	}
	return all
}

// objectOf treats a list as PHP does: as an object whose keys are numbers.
func objectOf(value any) Object {
	if object, isObject := value.(Object); isObject {
		return object
	}
	object := Object{}
	list, _ := value.([]any)
	for i, element := range list {
		object[strconv.Itoa(i)] = element
	}
	return object
}
