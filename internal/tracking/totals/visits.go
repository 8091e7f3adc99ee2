package totals

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect/pgdialect"

	"cortex/internal/facts"
	"cortex/internal/platform/civil"
	"cortex/internal/tracking/labels"
)

// isVisit is true of a session s of a person on a page. A webhook, a message and an import have sessions too.
const isVisit = `NOT s.is_robot AND s.ingest_key_id IN (SELECT id FROM ingest_keys WHERE kind = 'write_key')`

// campaignOf is the campaign of a session s. An ad's click id stands for its platform where the link had no UTMs.
const campaignOf = `CASE
	WHEN s.utm_source || s.utm_medium || s.utm_campaign <> '' THEN jsonb_build_object('s', s.utm_source, 'm', s.utm_medium, 'n', s.utm_campaign)
	WHEN jsonb_exists_any(s.acquisition_params, '{gclid,gbraid,wbraid}') THEN '{"s": "google", "m": "cpc"}'
	WHEN jsonb_exists(s.acquisition_params, 'msclkid') THEN '{"s": "bing", "m": "cpc"}'
	WHEN jsonb_exists(s.acquisition_params, 'ttclid') THEN '{"s": "tiktok", "m": "cpc"}'
	WHEN jsonb_exists(s.acquisition_params, 'fbclid') THEN '{"s": "facebook"}'
	END`

// maxFormEvents bounds the work for a session with more than any person sends.
const maxFormEvents = 1000

// visit is what a session is counted as.
type visit struct {
	Day      civil.Day `json:"day"`
	Campaign Campaign  `json:"campaign,omitzero"`
	// Marks are a form, a field or "", and what happened there.
	Marks [][3]string `json:"marks,omitempty"`
	// Rejected is remembered so that a recount subtracts from the same rows, even if a label is known by then.
	Rejected labels.Rejected `json:"rejected,omitempty"`
}

// labels returns those that the visit is counted under. Direct traffic needs none.
func (v *visit) labels() (all []labels.Label) {
	if !v.Campaign.isDirect() {
		all = append(all, v.Campaign.label())
	}
	for _, mark := range v.Marks {
		form := labels.Form(mark[0])
		all = append(all, form)
		if field := mark[1]; field != "" {
			all = append(all, labels.FormField(form, field))
		}
	}
	return all
}

func (v *visit) addTo(d delta, property uuid.UUID, n int) {
	if v == nil {
		return
	}
	at := place{d, v.Day, property, n, v.Rejected}
	at.addStep(Visits, v.Campaign, v.Campaign, nil)
	if len(v.Marks) > 0 {
		at.addStep(FormViews, v.Campaign, v.Campaign, nil)
	}
	for _, mark := range v.Marks {
		at.addMark(mark[0], mark[1], Metric(mark[2]))
	}
}

type formEvent struct {
	Type, Form string
	Metadata   struct {
		Fields    map[string]struct{ State string } `json:"form_fields"`
		ErrorCode string                            `json:"error_code"`
	}
}

// marksOf reads a session's events about forms, oldest first. Each mark counts once, however often it happened.
func marksOf(events []formEvent) [][3]string {
	var (
		marks     = map[[3]string]bool{}
		states    = map[[2]string]string{}
		leftAfter = map[string]string{}
		inHand    *string // the form that was last being filled in, unless it has been sent
	)
	for _, e := range events {
		// A webhook that overtakes the page's own report has no fields' states, and the builder's name for the form.
		if e.Type == facts.FormSubmitEvent && e.Metadata.Fields == nil && inHand != nil &&
			!marks[[3]string{e.Form, "", string(Seen)}] {
			e.Form = *inHand
		}
		mark := func(field string, metric Metric) { marks[[3]string{e.Form, field, string(metric)}] = true }
		if mark("", Seen); e.Type == "form_view" {
			continue
		}
		mark("", Started)
		if inHand = &e.Form; e.Type == facts.FormSubmitEvent {
			inHand = nil
			mark("", Sent)
		}
		if e.Metadata.ErrorCode != "" {
			mark("", Metric(ErrorPrefix+e.Metadata.ErrorCode))
		}
		for _, field := range slices.Sorted(maps.Keys(e.Metadata.Fields)) {
			state := e.Metadata.Fields[field].State
			if state != "empty" {
				mark(field, Metric(state))
			}
			if key := [2]string{e.Form, field}; state != cmp.Or(states[key], "empty") {
				states[key], leftAfter[e.Form] = state, field
			}
		}
	}
	for form, field := range leftAfter {
		if !marks[[3]string{form, "", string(Sent)}] {
			marks[[3]string{form, field, string(LeftAfter)}] = true
		}
	}
	return slices.Collect(maps.Keys(marks))
}

// countVisits counts the sessions again. The caller has locked them with an earlier statement, so this one sees
// all the events that a writer had committed.
func (b batch) countVisits(ctx context.Context, locked []uuid.UUID) error {
	if len(locked) == 0 {
		return nil
	}
	var sessions []struct {
		ID, LeadID, PropertyID uuid.UUID
		StartedAt              time.Time
		IsVisit                bool
		Campaign               Campaign
		Events                 []formEvent
		Counted                *visit
	}
	err := b.tx.NewRaw(`
		SELECT id, lead_id, property_id, started_at, counted, `+isVisit+` AS is_visit, `+campaignOf+` AS campaign, CASE WHEN has_forms THEN (
			SELECT jsonb_agg(e) FROM (
				SELECT event_type AS type, source_ref AS form, metadata FROM events
				WHERE lead_id = s.lead_id AND session_id = s.id AND occurred_at BETWEEN s.started_at AND s.last_seen_at AND event_type IN (?)
				ORDER BY occurred_at, id LIMIT ?) e) END AS events
		FROM sessions s WHERE id = ANY (?)`, bun.List(facts.FormEvents), maxFormEvents, pgdialect.Array(locked)).Scan(ctx, &sessions)
	if err != nil {
		return fmt.Errorf("load sessions: %w", err)
	}

	type count struct {
		ID      uuid.UUID `json:"id"`
		Counted *visit    `json:"counted"`
	}
	counts := make([]count, len(sessions))
	uses := make([]labels.Use, len(sessions))
	var wanted []labels.Label
	for i, s := range sessions {
		counts[i].ID = s.ID
		if s.IsVisit {
			now := &visit{Day: civil.Of(s.StartedAt.In(b.zone)), Campaign: s.Campaign, Marks: marksOf(s.Events)}
			counts[i].Counted = now
			uses[i] = labels.Use{Labels: now.labels(), Contributor: s.LeadID}
			wanted = append(wanted, uses[i].Labels...)
		}
	}
	err = b.changeTotals(ctx, wanted, func(registry *labels.Registry, d delta) {
		for i, s := range sessions {
			if now := counts[i].Counted; now != nil {
				now.Rejected = registry.Admit(uses[i])
				s.Counted.addTo(d, s.PropertyID, -1)
				now.addTo(d, s.PropertyID, 1)
			}
		}
	})
	if err != nil {
		return err
	}
	// A late visit may be the first touch of a submission that has already been counted.
	_, err = b.tx.ExecContext(ctx, `
		WITH done AS (
			UPDATE sessions s SET is_uncounted = false, counted = c.counted FROM jsonb_to_recordset(?) AS c (id uuid, counted jsonb)
			WHERE s.id = c.id RETURNING s.lead_id, s.counted
		)
		`+Recount+`lead_id = ANY (ARRAY(
			SELECT id FROM leads WHERE id = ANY (ARRAY(SELECT lead_id FROM done WHERE counted IS NOT NULL)) AND has_submission AND sharing_state = 'single'))`, counts)
	if err != nil {
		return fmt.Errorf("mark sessions as counted: %w", err)
	}
	return nil
}
