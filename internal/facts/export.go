package facts

import (
	"encoding/json"
	"time"

	"github.com/google/uuid"

	"cortex/internal/platform/broker"
)

var (
	// ExportRequested asks for a list of people as a file. Tracking says who is on it, and identity writes it.
	ExportRequested = aboutNobody[ExportRequest]("institutional.people_export.requested")
	// ExportListed is one part of tracking's answer.
	ExportListed = aboutNobody[ExportPart]("tracking.export.listed")
)

// ExportLifetime is how long an export can be downloaded.
const ExportLifetime = 24 * time.Hour

// ExportRequest names the list by its filter. The export takes the request's id.
type ExportRequest struct {
	Request

	Filter   Filter `json:"filter"`
	Purpose  string `json:"purpose"`
	TimeZone string `json:"time_zone"`
}

// Filter narrows a list of leads, as an operator gave it. The graph's schema describes each condition.
type Filter struct {
	PropertyID    *uuid.UUID   `json:"property_id,omitempty"`
	Campaign      *Campaign    `json:"campaign,omitempty"`
	Param         *ValueFilter `json:"param,omitempty"`
	Pseudonym     *string      `json:"pseudonym,omitempty"`
	Field         *ValueFilter `json:"field,omitempty"`
	Stage         *string      `json:"stage,omitempty"`
	From          *time.Time   `json:"from,omitempty"`
	To            *time.Time   `json:"to,omitempty"`
	IncludeRobots bool         `json:"include_robots,omitempty"`

	Fields []*FieldFilter `json:"fields,omitempty"`
	Person *PersonFilter  `json:"person,omitempty"`
	Credit *CreditFilter  `json:"credit,omitempty"`
}

// FieldFilter asks for any of some values of a business field.
type FieldFilter struct {
	Key    string   `json:"key"`
	Values []string `json:"values"`
}

// PersonFilter is some conditions on where a person stands now. The states of consent are in the graph's spelling.
type PersonFilter struct {
	Stages           []string `json:"stages,omitempty"`
	Enrolled         *bool    `json:"enrolled,omitempty"`
	AnalyticsConsent []string `json:"analytics_consent,omitempty"`
	AdsConsent       []string `json:"ads_consent,omitempty"`
}

// ValueFilter is a condition on a parameter or a business field.
type ValueFilter struct {
	Key      string  `json:"key"`
	Presence string  `json:"presence"`
	Value    *string `json:"value,omitempty"`
}

// ExportPart is some rows of a list, with tracking's columns. A request that is
// delivered twice is listed twice, so the parts of one listing share an id.
type ExportPart struct {
	ExportID  uuid.UUID   `json:"export_id"`
	ListingID uuid.UUID   `json:"listing_id"`
	Part      int         `json:"part"`
	Last      bool        `json:"last"`
	Columns   []string    `json:"columns"`
	Rows      []ExportRow `json:"rows"`
	// Purpose repeats the request's, since a part may reach identity before the request does.
	Purpose string `json:"purpose,omitempty"`
	// Refusal says, on a last part, why there is no list.
	Refusal string `json:"refusal,omitempty"`
}

// ExportClosingColumns end the columns of an [ExportPart]. The file has them last of all, after identity's own, since
// programs read it by position.
var ExportClosingColumns = []string{
	"Canal", "Origem", "Mídia", "Campanha", "Anúncio", "Palavra-chave",
	"Primeiro canal", "Primeira origem", "Primeira campanha", "Etapa no CRM",
}

// ExportRow stands for the person of a submission.
type ExportRow struct {
	SubmissionID uuid.UUID `json:"submission_id"`
	Cells        []string  `json:"cells"`
}

// Listed returns the submissions in a part of an export, and nothing for any other message.
func Listed(message broker.Message) (submissions []uuid.UUID) {
	if message.Type != string(ExportListed) {
		return nil
	}
	var event broker.Event[ExportPart]
	_ = json.Unmarshal(message.Body, &event) // a malformed part lists whatever could be read of it
	for _, row := range event.Data.Rows {
		submissions = append(submissions, row.SubmissionID)
	}
	return submissions
}
