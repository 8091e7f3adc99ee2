package channels

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/postgres"
	"cortex/internal/tracking/ingest"
	"cortex/internal/tracking/partitions"
)

// submission is what a second report needs to know of the first.
type submission struct {
	ID, LeadID  uuid.UUID
	SubmittedAt time.Time
	Consent     facts.Consent `bun:"type:jsonb"`
	// Withdrawn is what its person has since refused through an operator.
	Withdrawn []facts.ConsentPart `bun:",array"`
}

// findSubmission returns nil if there is none.
func findSubmission(ctx context.Context, tx *postgres.Tx, id uuid.UUID) (*submission, error) {
	var found []*submission
	err := tx.NewRaw(`
		SELECT s.id, s.lead_id, s.submitted_at, s.consent, l.withdrawn
		FROM submissions s
		LEFT JOIN leads l ON l.id = s.lead_id
		WHERE s.id = ?`, id).Scan(ctx, &found)
	if err != nil {
		return nil, fmt.Errorf("look for the submission: %w", err)
	}
	if len(found) == 0 {
		return nil, nil //nolint:nilnil // Most contacts are new.
	}
	return found[0], nil
}

// completeWith makes a payload's one event add to the submission, which keeps its lead and its time.
func (s *submission) completeWith(payload *ingest.Payload) {
	event := &payload.Events[0]
	if payload.Consent.Source == facts.ImportSource && event.ClaimedAt.Before(s.SubmittedAt) {
		// The answer is older than the time that it will be kept under.
		payload.Consent.Source = facts.UndatedImportSource
	}
	payload.CookieLead = s.LeadID
	payload.Consent = addAnswers(s.Consent, payload.Consent.Without(s.Withdrawn))
	event.ID = event.ClientID
	event.OccurredAt = partitions.Clamp(s.SubmittedAt, time.Now())
	event.Form.Completes = s.ID
}

// addAnswers returns the consent of a submission that has been reported twice. A refusal in either report stands.
func addAnswers(first, second facts.Consent) facts.Consent {
	both := facts.Consent{
		Analytics: addAnswer(first.Analytics, second.Analytics),
		Ads:       addAnswer(first.Ads, second.Ads),
		Source:    second.Source,
	}
	if second.Source == "" || first.Source == facts.UndatedImportSource {
		both.Source = first.Source
	}
	return both
}

func addAnswer(first, second facts.ConsentState) facts.ConsentState {
	if first == facts.Denied || second == facts.Absent {
		return first
	}
	return second
}
