// Package totals keeps the daily totals that the reports read. Each session and
// submission is counted by a pure function, and counted again when anything that it depends on changes.
package totals

import (
	"context"
	"encoding/json"

	"github.com/google/uuid"

	"cortex/internal/platform/civil"
	"cortex/internal/platform/postgres"
	"cortex/internal/tracking/labels"
)

// Metric is what is counted.
type Metric string

// The steps of the funnel. Visits and form views count sessions.
const (
	Visits      Metric = "visits"
	FormViews   Metric = "form_views"
	Submissions Metric = "submissions"
	People      Metric = "people"
	Enrolments  Metric = "enrolments"
)

// What happens to a form, and to each of its fields, in a session. An error's metric is [ErrorPrefix] and its code.
const (
	Seen    Metric = "seen"
	Started Metric = "started"
	Sent    Metric = "sent"

	Filled  Metric = "filled"
	Invalid Metric = "invalid"
	// LeftAfter is the last field that was touched by somebody who never sent the form.
	LeftAfter Metric = "left_after"

	ErrorPrefix = "error "
)

// Touch says which of a person's campaigns gets the credit.
type Touch string

// The touches.
const (
	FirstTouch Touch = "first"
	LastTouch  Touch = "last"
)

// Cut is a way of splitting the funnel. Its labels are a campaign's source, medium and name if it has a
// touch, and then the field's value if it has a field. Null in their place stands for "other".
type Cut struct {
	Touch Touch
	Field string
}

func (c Cut) String() string { return string(c.Touch) + ":" + c.Field }

// FormsCut is the cut of form health. Its labels are a form and a field, which is empty for the whole form.
// Null stands for other forms, or for other fields.
const FormsCut = "forms"

// Campaign is where somebody came from. The zero one is direct.
type Campaign struct {
	Source string `json:"s,omitempty"`
	Medium string `json:"m,omitempty"`
	Name   string `json:"n,omitempty"`
}

func (c Campaign) isDirect() bool { return c == Campaign{} }

func (c Campaign) label() labels.Label { return labels.Campaign(c.Source, c.Medium, c.Name) }

type cell struct {
	Cut      string    `json:"cut"`
	Day      civil.Day `json:"day"`
	Property uuid.UUID `json:"property_id"`
	Labels   string    `json:"labels"`
	Metric   Metric    `json:"metric"`
}

// delta is what to add to the totals.
type delta map[cell]int

// place is a day and a property, to which n is to be added. What has a rejected label is added under "other".
type place struct {
	delta    delta
	day      civil.Day
	property uuid.UUID
	n        int
	rejected labels.Rejected
}

func (p place) add(cut string, metric Metric, texts ...*string) {
	encoded, _ := json.Marshal(append([]*string{}, texts...)) // they are only text
	p.delta[cell{cut, p.day, p.property, string(encoded), metric}] += p.n
}

// text returns what a cell holds for a text that is counted under a label: the text, or nil for "other".
func (p place) text(text string, label labels.Label) *string {
	if p.rejected.Has(label) {
		return nil
	}
	return &text
}

// addStep counts a step of the funnel in each cut that it belongs to.
func (p place) addStep(step Metric, first, last Campaign, fields map[string]string) {
	p.add(Cut{}.String(), step)
	for key, value := range fields {
		p.add(Cut{Field: key}.String(), step, p.text(value, labels.Value(key, value)))
	}
	p.addTouch(step, FirstTouch, first, fields)
	p.addTouch(step, LastTouch, last, fields)
}

func (p place) addTouch(step Metric, touch Touch, campaign Campaign, fields map[string]string) {
	campaignLabel := campaign.label()
	otherCampaign := make([]*string, 3)
	alone := []*string{&campaign.Source, &campaign.Medium, &campaign.Name}
	if p.rejected.Has(campaignLabel) {
		alone = otherCampaign
	}
	p.add(Cut{Touch: touch}.String(), step, alone...)
	for key, value := range fields {
		valueLabel := labels.Value(key, value)
		texts := alone
		// A rejected combination keeps its value, so that a report that is narrowed to the value has its whole total.
		if p.rejected[labels.CampaignValue(campaignLabel, valueLabel).ID] {
			texts = otherCampaign
		}
		p.add(Cut{touch, key}.String(), step, texts[0], texts[1], texts[2], p.text(value, valueLabel))
	}
}

// addMark counts what happened to a form, or to one of its fields.
func (p place) addMark(form, field string, metric Metric) {
	formLabel := labels.Form(form)
	fieldText := &field
	if field != "" {
		fieldText = p.text(field, labels.FormField(formLabel, field))
	}
	p.add(FormsCut, metric, p.text(form, formLabel), fieldText)
}

func (d delta) apply(ctx context.Context, tx *postgres.Tx) error {
	type change struct {
		cell

		Count int `json:"count"`
	}
	changes := []change{}
	for c, n := range d {
		if n != 0 {
			changes = append(changes, change{c, n})
		}
	}
	if len(changes) == 0 {
		return nil
	}
	_, err := tx.ExecContext(ctx, `
		INSERT INTO daily_totals AS t (tenant_id, cut, day, property_id, labels, metric, count)
		SELECT current_tenant(), cut, day, property_id, labels::jsonb, metric, count
		FROM jsonb_to_recordset(?) AS (cut text, day date, property_id uuid, labels text, metric text, count bigint)
		ON CONFLICT ON CONSTRAINT pk_daily_totals DO UPDATE SET count = t.count + excluded.count`, changes)
	return err
}
