package meta

import (
	"encoding/json"
	"regexp"

	"github.com/google/uuid"

	"cortex/internal/connectors/ads"
	"cortex/internal/facts"
	"cortex/internal/shared/campaign"
)

const systemGenerated = "system_generated"

var leadIDShape = regexp.MustCompile(`^[1-9]\d{14,16}$`)

type customData struct {
	ads.SaleData

	EventSource     string `json:"event_source,omitempty"`
	LeadEventSource string `json:"lead_event_source,omitempty"`
}

// eventsOf returns what Meta is told of a conversion. The enrolment of a lead from Meta's forms is also its last stage.
func eventsOf(conversion ads.Conversion, settings map[string]string) []event {
	if conversion.Kind == ads.Stage {
		return []event{stageEventOf(conversion, conversion.Stage)}
	}
	own := eventOf(conversion)
	if conversion.Kind == ads.Enrolment {
		own.Source = enrolmentSource(conversion, settings)
	}
	if conversion.EnrolledBy == "" || leadIDOf(conversion) == "" {
		return []event{own}
	}
	own.User.LeadID = leadIDOf(conversion)
	return []event{own, stageEventOf(conversion, facts.EnrolledState)}
}

// enrolmentSource is the action_source of an enrolment that no order reported.
func enrolmentSource(conversion ads.Conversion, settings map[string]string) string {
	switch {
	case conversion.IsInPerson(settings):
		return "physical_store"
	case conversion.EnrolledBy == facts.FromOperator:
		return "other"
	default:
		return systemGenerated
	}
}

// stageEventOf returns a CRM event. It is named for Cortex's state, since a lane's own name could be any text.
func stageEventOf(conversion ads.Conversion, state facts.LeadState) event {
	user := userOf(conversion)
	user.LeadID = leadIDOf(conversion)
	// Meta may discard an event that is not after its lead.
	afterLead := conversion.Clicks[campaign.MetaLeadID].At.Unix() + 1
	return event{
		Name:   "lead_" + string(state),
		Time:   max(conversion.Time().Unix(), afterLead),
		ID:     uuid.NewSHA1(conversion.ID, []byte(state)).String(),
		Source: systemGenerated,
		User:   user,
		Custom: customData{EventSource: "crm", LeadEventSource: "Cortex"},
	}
}

// leadIDOf returns "" for an id that cannot be Meta's, since anybody can put one in a page's address.
func leadIDOf(conversion ads.Conversion) json.Number {
	id := conversion.Clicks[campaign.MetaLeadID].ID
	if !leadIDShape.MatchString(id) {
		return ""
	}
	return json.Number(id)
}
