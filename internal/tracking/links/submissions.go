package links

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/telemetry"
	"cortex/internal/tracking/totals"
)

// storedSubmission is a submission as it was before a batch.
type storedSubmission struct {
	ID              uuid.UUID
	PersonID        uuid.UUID
	IdentityVersion int64
	Processed       bool
}

// submissionState is what a submission is to become.
type submissionState struct {
	PersonID uuid.NullUUID `json:"person_id"`
	Version  int64         `json:"version"`

	// trace is that of the fact that gave it its person.
	trace telemetry.TraceParent
}

// newerSubmissions returns the last state of each submission that the changes give a higher version. One that is not
// yet processed is among them in any case, since an answer that is no newer may be the last that it waits for.
func newerSubmissions(stored map[uuid.UUID]storedSubmission, changes []change) map[uuid.UUID]submissionState {
	states := map[uuid.UUID]submissionState{}
	for id, before := range stored {
		if !before.Processed {
			person := uuid.NullUUID{UUID: before.PersonID, Valid: before.PersonID != uuid.Nil}
			states[id] = submissionState{PersonID: person, Version: before.IdentityVersion}
		}
	}
	for _, c := range changes {
		for _, link := range c.Submissions {
			before, isStored := stored[link.SubmissionID]
			if !isStored || c.Version <= max(before.IdentityVersion, states[link.SubmissionID].Version) {
				continue
			}
			person := uuid.NullUUID{UUID: link.PersonID, Valid: true}
			states[link.SubmissionID] = submissionState{PersonID: person, Version: c.Version, trace: c.trace}
		}
	}
	return states
}

// milestoneColumns are those of a [facts.Milestone], for a submission s.
const milestoneColumns = `
	s.id AS event_id, s.id AS submission_id, s.lead_id, s.person_id, s.session_id, s.property_id,
	s.submitted_at AS occurred_at, s.consent, s.consent->>'analytics' AS consent_state,
	s.url, s.source_ref, s.campaign, s.business_fields AS fields,
	(SELECT birth_source FROM leads WHERE id = s.lead_id) AS channel`

// updateSubmissions takes ?states as [updateLeads] does. It queues the submissions for the totals, and returns them,
// oldest first. A submission is processed once identity has answered every report of it.
const updateSubmissions = `
	WITH linked AS (
		UPDATE submissions s
		SET updated_at = now(),
			(person_id, identity_version) = (
				SELECT * FROM jsonb_to_record(?states::jsonb -> id::text) AS (person_id uuid, version bigint)),
			processed = processed OR (
				SELECT count(*) = 0 FROM capture_inbox
				WHERE tenant_id = s.tenant_id AND submission_id = s.id AND status <> 'delivered')
		WHERE tenant_id = ?tenant_id AND id = ANY (?submission_ids)
		RETURNING *
	), queued AS (
		` + totals.RecountFrom + `linked
	)
	SELECT ` + milestoneColumns + ` FROM linked s ORDER BY s.submitted_at, s.id`

// linkSubmissions gives submissions their people. It publishes [facts.SubmissionIdentified] for each that had none.
func (h handler) linkSubmissions(ctx context.Context, tx *postgres.Tx, changes []change) error {
	stored, err := lockSubmissions(ctx, tx, changes)
	if err != nil {
		return err
	}
	states := newerSubmissions(stored, changes)
	if len(states) == 0 {
		return nil
	}

	var linked []facts.Milestone
	err = tx.NewRaw(updateSubmissions, postgres.Args{
		"tenant_id":      tx.Tenant,
		"submission_ids": postgres.Keys(slices.Collect(maps.Keys(states))),
		"states":         states,
	}).Scan(ctx, &linked)
	if err != nil {
		return fmt.Errorf("link the submissions: %w", err)
	}

	var identified []broker.Fact
	for _, milestone := range linked {
		id := milestone.SubmissionID
		if stored[id].PersonID == uuid.Nil && milestone.PersonID != uuid.Nil {
			identified = append(identified, facts.SubmissionIdentified.With(milestone).CausedBy(states[id].trace))
		}
	}
	return h.outbox.Add(ctx, tx, identified...)
}

// lockSubmissions locks and returns the submissions that the changes name, except those that have been erased.
func lockSubmissions(ctx context.Context, tx *postgres.Tx, changes []change) (map[uuid.UUID]storedSubmission, error) {
	var named []uuid.UUID
	for _, c := range changes {
		for _, link := range c.Submissions {
			named = append(named, link.SubmissionID)
		}
	}
	var rows []storedSubmission
	err := tx.NewRaw(`
		SELECT id, person_id, identity_version, processed
		FROM submissions
		WHERE tenant_id = ? AND id = ANY (?)
		ORDER BY id
		FOR NO KEY UPDATE`,
		tx.Tenant, postgres.Keys(named)).Scan(ctx, &rows)
	if err != nil {
		return nil, fmt.Errorf("lock the submissions: %w", err)
	}
	stored := make(map[uuid.UUID]storedSubmission, len(rows))
	for _, row := range rows {
		stored[row.ID] = row
	}
	return stored, requireErased(ctx, tx, "submissions", named, stored)
}

// selectCompleted returns the submissions of some second reports, if those brought another consent or another browser.
const selectCompleted = `
	SELECT ` + milestoneColumns + `, true AS is_completed
	FROM capture_inbox second
	JOIN submissions s ON s.id = second.submission_id
	JOIN capture_inbox first ON first.id = s.id
	WHERE second.tenant_id = ? AND second.id = ANY (?)
		AND s.person_id IS NOT NULL
		AND (first.consent, first.lead_id) <> (second.consent, second.lead_id)`

// publishCompleted publishes a submission again if its second report brought a consent or a browser that the first
// lacked. A conversion that was held back for want of consent can then be sent.
func (h handler) publishCompleted(ctx context.Context, tx *postgres.Tx, answers []answer) error {
	var secondReports []uuid.UUID
	traces := map[uuid.UUID]telemetry.TraceParent{}
	for _, a := range answers {
		if a.Data.InboxID != a.Data.SubmissionID {
			secondReports = append(secondReports, a.Data.InboxID)
			traces[a.Data.SubmissionID] = a.Trace
		}
	}
	if len(secondReports) == 0 {
		return nil
	}

	var milestones []facts.Milestone
	if err := tx.NewRaw(selectCompleted, tx.Tenant, postgres.Keys(secondReports)).Scan(ctx, &milestones); err != nil {
		return fmt.Errorf("load the completed submissions: %w", err)
	}
	completed := make([]broker.Fact, len(milestones))
	for i, milestone := range milestones {
		completed[i] = facts.SubmissionIdentified.With(milestone).CausedBy(traces[milestone.SubmissionID])
	}
	return h.outbox.Add(ctx, tx, completed...)
}
