package totals

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/google/uuid"

	"cortex/internal/platform/civil"
	"cortex/internal/platform/lists"
	"cortex/internal/platform/postgres"
	"cortex/internal/tracking/attribution"
	"cortex/internal/tracking/labels"
)

// cell is the key of one row of daily_totals.
type cell struct {
	Cut      string    `json:"cut"`
	Day      civil.Day `json:"day"`
	Property uuid.UUID `json:"property_id"`
	// Labels is a JSON array of the texts that the cut is split by.
	Labels string `json:"labels"`
	Metric Metric `json:"metric"`
}

// delta is what to add to the totals.
type delta map[cell]int

// The amounts that a session or a submission adds to each of its cells.
const (
	increment = 1
	decrement = -1
)

// cellAdder adds an amount to the cells of one day and property. What has a rejected label is added under "other".
type cellAdder struct {
	delta    delta
	day      civil.Day
	property uuid.UUID
	amount   int
	rejected labels.Rejected
}

// add changes one cell. A nil text stands for "other".
func (a cellAdder) add(cut string, metric Metric, texts ...*string) {
	if texts == nil {
		texts = []*string{} // Otherwise the JSON would be null.
	}
	encoded, _ := json.Marshal(texts) // They are only text, so this cannot fail.
	key := cell{Cut: cut, Day: a.day, Property: a.property, Labels: string(encoded), Metric: metric}
	a.delta[key] += a.amount
}

// textOrOther returns the text, or nil if its label was rejected.
func (a cellAdder) textOrOther(text string, label labels.Label) *string {
	if a.rejected.Has(label) {
		return nil
	}
	return &text
}

// addStep counts a step of the funnel in each cut that it belongs to.
func (a cellAdder) addStep(step Metric, first, last attribution.Origin, fields map[string]string) {
	a.add(Cut{}.String(), step)
	for key, value := range fields {
		a.add(Cut{Field: key}.String(), step, a.textOrOther(value, labels.Value(key, value)))
	}
	a.addTouch(step, FirstTouch, first, fields)
	a.addTouch(step, LastTouch, last, fields)
}

// addTouch counts a step under a campaign, and under that campaign with each business field's value.
func (a cellAdder) addTouch(step Metric, touch Touch, origin attribution.Origin, fields map[string]string) {
	campaignLabel := CampaignLabel(origin)
	otherCampaign := []*string{nil, nil, nil}
	campaignTexts := []*string{&origin.Source, &origin.Medium, &origin.Campaign}
	if a.rejected.Has(campaignLabel) {
		campaignTexts = otherCampaign
	}
	a.add(Cut{Touch: touch}.String(), step, campaignTexts...)

	for key, value := range fields {
		valueLabel := labels.Value(key, value)
		texts := campaignTexts
		// A rejected combination keeps its value, so that a report that is narrowed to the value has its whole total.
		if a.rejected[labels.WithValue(campaignLabel, valueLabel).ID] {
			texts = otherCampaign
		}
		texts = append(slices.Clip(texts), a.textOrOther(value, valueLabel))
		a.add(Cut{Touch: touch, Field: key}.String(), step, texts...)
	}
	a.addDetails(step, touch, origin, fields)
}

// addDetails counts a step under an ad and a keyword, as far down as their labels were admitted.
func (a cellAdder) addDetails(step Metric, touch Touch, origin attribution.Origin, fields map[string]string) {
	for _, level := range detailsOf(origin) {
		if a.rejected.Has(level.label) {
			return
		}
		a.add(Cut{Touch: touch, Detail: level.detail}.String(), step, pointersTo(level.label.Parts)...)
		for key, value := range fields {
			if !a.rejected.Has(labels.WithValue(level.label, labels.Value(key, value))) {
				texts := append(pointersTo(level.label.Parts), &value)
				a.add(Cut{Touch: touch, Detail: level.detail, Field: key}.String(), step, texts...)
			}
		}
	}
}

func pointersTo(texts []string) []*string {
	return lists.Map(texts, func(text string) *string { return &text })
}

// addOutcome counts what happened to a form, or to one of its fields.
func (a cellAdder) addOutcome(outcome formOutcome) {
	formLabel := labels.Form(outcome.Form)
	fieldText := &outcome.Field
	if outcome.Field != wholeForm {
		fieldText = a.textOrOther(outcome.Field, labels.FormField(formLabel, outcome.Field))
	}
	a.add(FormsCut, outcome.Metric, a.textOrOther(outcome.Form, formLabel), fieldText)
}

const addToTotals = `
	INSERT INTO daily_totals AS t (tenant_id, cut, day, property_id, labels, metric, count)
	SELECT current_tenant(), cut, day, property_id, labels::jsonb, metric, count
	FROM jsonb_to_recordset(?) AS (cut text, day date, property_id uuid, labels text, metric text, count bigint)
	ON CONFLICT ON CONSTRAINT pk_daily_totals DO UPDATE
	SET count = t.count + excluded.count`

func (d delta) apply(ctx context.Context, tx *postgres.Tx) error {
	type change struct {
		cell

		Count int `json:"count"`
	}
	var changes []change
	for key, amount := range d {
		if amount != 0 {
			changes = append(changes, change{cell: key, Count: amount})
		}
	}
	if len(changes) == 0 {
		return nil
	}
	if _, err := tx.ExecContext(ctx, addToTotals, changes); err != nil {
		return fmt.Errorf("add to the totals: %w", err)
	}
	return nil
}
