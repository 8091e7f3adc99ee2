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
	// ReportedAt is when its latest report was received.
	ReportedAt time.Time
}

// findSubmissions returns those of some submissions that are stored, by id.
func findSubmissions(ctx context.Context, tx *postgres.Tx, ids []uuid.UUID) (map[uuid.UUID]*submission, error) {
	var found []*submission
	err := tx.NewRaw(`
		SELECT id, lead_id, submitted_at, consent,
			(SELECT withdrawn FROM leads WHERE tenant_id = s.tenant_id AND id = s.lead_id),
			(
				SELECT max(created_at) FROM capture_inbox WHERE tenant_id = s.tenant_id AND submission_id = s.id
			) AS reported_at
		FROM submissions s
		WHERE tenant_id = ? AND id = ANY (?)`,
		tx.Tenant, postgres.Keys(ids)).Scan(ctx, &found)
	if err != nil {
		return nil, fmt.Errorf("look for the submissions: %w", err)
	}
	byID := make(map[uuid.UUID]*submission, len(found))
	for _, stored := range found {
		byID[stored.ID] = stored
	}
	return byID, nil
}

// completeWith makes a payload's one event add to the submission, which keeps its lead and its time.
func (s *submission) completeWith(payload *ingest.Payload) {
	event := &payload.Events[0]
	isDated := payload.Consent.Source == facts.ImportSource || payload.Consent.Source == facts.AdFormSource
	if isDated && event.ClaimedAt.Before(s.SubmittedAt) {
		// The answer is older than the time that it will be kept under.
		payload.Consent.Source = facts.UndatedImportSource
	}
	payload.CookieLead = s.LeadID
	payload.Consent = addAnswers(s.Consent, payload.Consent.Without(s.Withdrawn))
	event.ID = event.ClientID
	event.OccurredAt = partitions.Clamp(s.SubmittedAt, time.Now())
	event.Form.Completes = s.ID

	// One import may overtake another. Identity takes the consent of the latest report, and only this one has both's.
	if !event.Form.ReceivedAt.After(s.ReportedAt) {
		event.Form.ReceivedAt = s.ReportedAt.Add(time.Microsecond)
	}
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
