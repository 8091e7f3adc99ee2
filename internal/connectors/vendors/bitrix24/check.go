package bitrix24

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/tidwall/gjson"

	"cortex/internal/connectors/connector"
	"cortex/internal/connectors/inbound"
	"cortex/internal/facts"
)

const (
	// classicMode is the CRM's mode that uses leads.
	classicMode = 1
	// maxPages bounds a list whose pages never end.
	maxPages = 100
)

func getMode() *command { return newCommand("crm.settings.mode.get", nil) }

func usesLeads(mode *command) bool { return mode.result.Int() == classicMode }

func check(ctx context.Context, account connector.Account) (connector.Layout, error) {
	portal, err := open(ctx, account)
	if err != nil {
		return connector.Layout{}, err
	}
	mode := getMode()
	dealFields, leadFields := listFields(deals), listFields(leads)
	if err := portal.read(ctx, mode, dealFields.command); err != nil {
		return connector.Layout{}, err
	}
	categories, err := portal.readAll(ctx, "crm.category.list", object{"entityTypeId": deals.id}, "categories")
	if err != nil {
		return connector.Layout{}, err
	}
	statuses, err := portal.readAll(ctx, "crm.status.list", object{"order": object{"ID": "ASC"}}, "@this")
	if err != nil {
		return connector.Layout{}, err
	}

	layout := connector.Layout{Pipelines: dealPipelines(categories, statuses), Fields: dealFields.offer()}
	if usesLeads(mode) {
		if err := portal.read(ctx, leadFields.command); err != nil {
			return connector.Layout{}, err
		}
		first := facts.Pipeline{Name: "Leads", ExternalID: leadPipeline, Lanes: lanesOf(leads, "STATUS", statuses)}
		layout.Pipelines = slices.Insert(layout.Pipelines, 0, first)
		layout.Fields = append(layout.Fields, leadFields.offer()...)
	}
	return layout, nil
}

// readAll returns the rows of all of a list's pages. The path leads to the rows in one page.
func (p *portal) readAll(ctx context.Context, method string, params object, path string) ([]gjson.Result, error) {
	var rows []gjson.Result
	var start int64
	for range maxPages {
		page := newCommand(method, maps.Clone(params))
		page.params["start"] = start
		if err := p.read(ctx, page); err != nil {
			return nil, err
		}
		rows = append(rows, page.result.Get(path).Array()...)
		if page.next <= start {
			break
		}
		start = page.next
	}
	return rows, nil
}

// dealPipelines returns the portal's default pipeline first.
func dealPipelines(categories, statuses []gjson.Result) (pipelines []facts.Pipeline) {
	for _, category := range categories {
		id := inbound.Text(category.Get("id"))
		directory := "DEAL_STAGE"
		if id != "0" {
			directory += "_" + id
		}
		pipeline := facts.Pipeline{
			Name:       inbound.Text(category.Get("name")),
			ExternalID: id,
			Lanes:      lanesOf(deals, directory, statuses),
		}
		place := len(pipelines)
		if category.Get("isDefault").String() == "Y" {
			place = 0
		}
		pipelines = slices.Insert(pipelines, place, pipeline)
	}
	return pipelines
}

func lanesOf(of entity, directory string, statuses []gjson.Result) []facts.Lane {
	own := slices.DeleteFunc(slices.Clone(statuses), func(status gjson.Result) bool {
		return status.Get("ENTITY_ID").String() != directory
	})
	slices.SortStableFunc(
		own,
		func(a, b gjson.Result) int { return cmp.Compare(a.Get("SORT").Int(), b.Get("SORT").Int()) },
	)

	lanes := make([]facts.Lane, len(own))
	for i, status := range own {
		lanes[i] = facts.Lane{
			Name:       inbound.Text(status.Get("NAME")),
			ExternalID: of.stagePrefix + inbound.Text(status.Get("STATUS_ID")),
			State:      stateOf(of, status.Get("SEMANTICS").String(), i == 0),
		}
	}
	return lanes
}

// stateOf takes a lead's success for what it is: the lead has become a deal, and nobody has enrolled yet.
func stateOf(of entity, semantics string, isFirst bool) facts.LeadState {
	switch {
	case semantics == "S" && of == leads:
		return facts.QualifiedState
	case semantics == "S":
		return facts.EnrolledState
	case semantics == "F":
		return facts.LostState
	case isFirst:
		return facts.NewState
	default:
		return facts.ContactedState
	}
}
