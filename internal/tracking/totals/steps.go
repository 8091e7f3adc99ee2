package totals

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"

	"cortex/internal/platform/civil"
	"cortex/internal/platform/postgres"
	"cortex/internal/tracking/attribution"
	"cortex/internal/tracking/labels"
)

// Credited is the step of credited_steps that every counted submission has. It is in no total.
const Credited Metric = "credited"

// OtherCampaign is the campaign, in credited_steps, of what is counted under "other".
var OtherCampaign = uuid.Max

// creditedStep is a row of credited_steps. It has each label as the totals count it, so a rejected one is left out.
type creditedStep struct {
	SubmissionID  uuid.UUID          `json:"submission_id"`
	Step          Metric             `json:"step"`
	Day           civil.Day          `json:"day"`
	SubmittedAt   time.Time          `json:"submitted_at"`
	PropertyID    uuid.UUID          `json:"property_id"`
	Fields        map[string]*string `json:"fields,omitempty"`
	FirstCampaign uuid.UUID          `json:"first_campaign"`
	FirstAd       string             `json:"first_ad"`
	FirstKeyword  string             `json:"first_keyword"`
	LastCampaign  uuid.UUID          `json:"last_campaign"`
	LastAd        string             `json:"last_ad"`
	LastKeyword   string             `json:"last_keyword"`
}

// steps returns the row of [Credited], and one for each figure that counts the submission's person.
func (r *recount) steps() []creditedStep {
	c := r.after
	if c.Day == "" {
		return nil
	}
	row := creditedStep{
		SubmissionID: r.submission,
		Step:         Credited,
		Day:          c.Day,
		SubmittedAt:  r.submittedAt,
		PropertyID:   c.Property,
	}
	row.FirstCampaign, row.FirstAd, row.FirstKeyword = asCounted(c.First.Origin, c.Rejected)
	row.LastCampaign, row.LastAd, row.LastKeyword = asCounted(c.Last.Origin, c.Rejected)
	rows := []creditedStep{row}

	row.Fields = map[string]*string{}
	for key, value := range c.Fields {
		row.Fields[key] = cellAdder{rejected: c.Rejected}.textOrOther(value, labels.Value(key, value))
	}
	for _, count := range c.counts() {
		if count.metric != Submissions && count.metric != Revenue && count.metric != Revenue.On(Cohort) {
			row.Step, row.Day = count.metric, count.day
			rows = append(rows, row)
		}
	}
	return rows
}

func asCounted(origin attribution.Origin, rejected labels.Rejected) (campaign uuid.UUID, ad, keyword string) {
	label := CampaignLabel(origin)
	if rejected.Has(label) {
		return OtherCampaign, "", ""
	}
	counted := origin.UpToCampaign()
	for _, level := range detailsOf(origin) {
		if !rejected.Has(level.label) {
			counted = OriginOf(level.label.Parts)
		}
	}
	return label.ID, attribution.Fold(counted.Ad), attribution.Fold(counted.Keyword)
}

// replaceSteps writes only the rows that differ.
const replaceSteps = `
	WITH wanted AS (
		SELECT * FROM jsonb_to_recordset(?steps) AS (
			submission_id uuid, step text, day date, submitted_at timestamptz, property_id uuid, fields jsonb,
			first_campaign uuid, first_ad text, first_keyword text, last_campaign uuid, last_ad text, last_keyword text)
	), ended AS (
		DELETE FROM credited_steps
		WHERE submission_id = ANY (?submission_ids)
			AND (submission_id, step) NOT IN (SELECT submission_id, step FROM wanted)
	)
	INSERT INTO credited_steps AS stored
	SELECT current_tenant(), * FROM wanted
	ON CONFLICT ON CONSTRAINT pk_credited_steps DO UPDATE SET
		day            = excluded.day,
		submitted_at   = excluded.submitted_at,
		property_id    = excluded.property_id,
		fields         = excluded.fields,
		first_campaign = excluded.first_campaign,
		first_ad       = excluded.first_ad,
		first_keyword  = excluded.first_keyword,
		last_campaign  = excluded.last_campaign,
		last_ad        = excluded.last_ad,
		last_keyword   = excluded.last_keyword
	WHERE stored IS DISTINCT FROM excluded`

func storeSteps(ctx context.Context, tx *postgres.Tx, recounts []*recount) error {
	steps := []creditedStep{}
	var submissions []uuid.UUID
	for _, r := range recounts {
		steps = append(steps, r.steps()...)
		submissions = append(submissions, r.submission)
	}
	args := postgres.Args{"steps": steps, "submission_ids": postgres.Keys(submissions)}
	if _, err := tx.ExecContext(ctx, replaceSteps, args); err != nil {
		return fmt.Errorf("index the submissions' credit: %w", err)
	}
	return nil
}
