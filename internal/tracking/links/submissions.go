package links

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/postgres"
	"cortex/internal/tracking/totals"
)

// milestoneColumns are those of a [facts.Milestone], for a submission s.
const milestoneColumns = `
	s.id AS event_id, s.id AS submission_id, s.lead_id, s.person_id, s.session_id, s.property_id,
	s.submitted_at AS occurred_at, s.consent, s.consent->>'analytics' AS consent_state,
	s.url, s.source_ref, s.campaign, s.business_fields AS fields,
	(SELECT birth_source FROM leads WHERE id = s.lead_id) AS channel`

// setPerson returns the updated submission, and whether it had a person before.
const setPerson = `
	UPDATE submissions s
	SET person_id = ?person_id, identity_version = ?version, updated_at = now()
	FROM submissions before
	WHERE s.id = ?submission_id AND before.id = s.id
	RETURNING before.person_id IS NOT NULL AS had_person, ` + milestoneColumns

// linkSubmission gives a submission its person. The first time, it publishes [facts.SubmissionIdentified].
func (c change) linkSubmission(ctx context.Context, link facts.SubmissionLink) error {
	isNewer, err := c.lockIfNewer(ctx, "submissions", link.SubmissionID)
	if err != nil {
		return err
	}
	if !isNewer {
		return nil
	}

	var linked struct {
		facts.Milestone

		HadPerson bool
	}
	args := postgres.Args{"submission_id": link.SubmissionID, "person_id": link.PersonID, "version": c.Version}
	if err := c.tx.NewRaw(setPerson, args).Scan(ctx, &linked); err != nil {
		return fmt.Errorf("link the submission: %w", err)
	}
	if _, err := c.tx.ExecContext(ctx, totals.Recount+`id = ?`, link.SubmissionID); err != nil {
		return fmt.Errorf("queue the submission's recount: %w", err)
	}
	if linked.HadPerson {
		return nil
	}
	return c.outbox.Add(ctx, c.tx, facts.SubmissionIdentified.With(linked.Milestone))
}

// markProcessed does nothing while identity has yet to answer another report of the submission.
func markProcessed(ctx context.Context, tx *postgres.Tx, submission uuid.UUID) error {
	_, err := tx.ExecContext(ctx, `
		UPDATE submissions s
		SET processed = true
		WHERE id = ? AND NOT processed
			AND NOT EXISTS (SELECT FROM capture_inbox WHERE submission_id = s.id AND status <> 'delivered')`,
		submission)
	if err != nil {
		return fmt.Errorf("mark the submission processed: %w", err)
	}
	return nil
}

// selectCompleted returns the submission of a second report, if that brought another consent or another browser.
const selectCompleted = `
	SELECT ` + milestoneColumns + `, true AS is_completed
	FROM capture_inbox second
	JOIN submissions s ON s.id = second.submission_id
	JOIN capture_inbox first ON first.id = s.id
	WHERE second.id = ?
		AND s.person_id IS NOT NULL
		AND (first.consent, first.lead_id) <> (second.consent, second.lead_id)`

// publishCompleted publishes a submission again if its second report brought a consent or a browser that the first
// lacked. A conversion that was held back for want of consent can then be sent.
func (c change) publishCompleted(ctx context.Context, delivery uuid.UUID) error {
	var milestone facts.Milestone
	err := c.tx.NewRaw(selectCompleted, delivery).Scan(ctx, &milestone)
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("load the completed submission: %w", err)
	}
	return c.outbox.Add(ctx, c.tx, facts.SubmissionIdentified.With(milestone))
}
