package people

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/identity/matching"
	"cortex/internal/platform/postgres"
)

// submission is a submission as identity stores it, with the decision about whose it is.
type submission struct {
	facts.Grounds

	ID       uuid.UUID `bun:",pk"`
	TenantID uuid.UUID
	LeadID   uuid.UUID
	PersonID uuid.UUID
	// HomeID is the person whom it was given to before any merge. It is what makes an unmerge exact.
	HomeID uuid.UUID
	// Fingerprint is equal for two submissions with the same values.
	Fingerprint      []byte
	ConsentAnalytics facts.ConsentState
	ConsentAds       facts.ConsentState
	// Joined means that it was given to a person who already existed.
	Joined      bool
	HasFullName bool
	// SubmittedAt is by the sender's clock, and ReceivedAt is by the server's.
	SubmittedAt time.Time
	ReceivedAt  time.Time
	CreatedAt   time.Time `bun:",nullzero"`
}

// dropGrants turns a grant of any of the parts into no answer. Refusals stay.
func (s *submission) dropGrants(parts ...facts.ConsentPart) {
	if s.ConsentAnalytics == facts.Granted && slices.Contains(parts, facts.Analytics) {
		s.ConsentAnalytics = facts.Absent
	}
	if s.ConsentAds == facts.Granted && slices.Contains(parts, facts.Ads) {
		s.ConsentAds = facts.Absent
	}
}

func submissionIDs(rows []submission) []uuid.UUID {
	list := make([]uuid.UUID, len(rows))
	for i, row := range rows {
		list[i] = row.ID
	}
	return list
}

// findSubmission returns nil if the tenant has no such submission.
func (e *Editor) findSubmission(ctx context.Context, id uuid.UUID) (*submission, error) {
	row := &submission{ID: id}
	err := e.NewSelect().Model(row).WherePK().Scan(ctx)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("load the submission: %w", err)
	}
	return row, nil
}

// loadSubmissions returns a person's submissions, oldest first.
func (e *Editor) loadSubmissions(ctx context.Context, person uuid.UUID) ([]submission, error) {
	var rows []submission
	if err := e.NewSelect().Model(&rows).Where("person_id = ?", person).Order("created_at").Scan(ctx); err != nil {
		return nil, fmt.Errorf("load a person's submissions: %w", err)
	}
	return rows, nil
}

func (e *Editor) loadSubmissionIDs(ctx context.Context, person uuid.UUID) ([]uuid.UUID, error) {
	var list []uuid.UUID
	if err := e.NewRaw(`SELECT id FROM submissions WHERE person_id = ?`, person).Scan(ctx, &list); err != nil {
		return nil, fmt.Errorf("list a person's submissions: %w", err)
	}
	return list, nil
}

// saveColumns writes some columns of a stored submission.
func (e *Editor) saveColumns(ctx context.Context, row *submission, columns ...string) error {
	if _, err := e.NewUpdate().Model(row).Column(columns...).WherePK().Exec(ctx); err != nil {
		return fmt.Errorf("update the submission: %w", err)
	}
	return nil
}

// moveSubmissions gives submissions to a person, each with the attributes that came with it.
func (e *Editor) moveSubmissions(ctx context.Context, submissions []uuid.UUID, to uuid.UUID) error {
	_, err := e.ExecContext(ctx, `
		UPDATE submissions SET person_id = ?person_id, updated_at = now() WHERE id = ANY (?submissions);
		UPDATE attributes SET person_id = ?person_id, updated_at = now() WHERE submission_id = ANY (?submissions)`,
		postgres.Args{"submissions": idArray(submissions), "person_id": to})
	if err != nil {
		return fmt.Errorf("move submissions: %w", err)
	}
	return nil
}

// detachQuery makes ?person_id the home of a submission. It returns the join that this undoes, or NULL.
const detachQuery = `
	WITH rehomed AS (
		UPDATE submissions SET home_id = ?person_id, joined = false WHERE id = ?submission_id
	)
	SELECT (
		SELECT id FROM person_merges step
		WHERE submission_id = ?submission_id AND kind = 'join' AND ` + isNotUndone + `)`

// moveToNewPerson takes some submissions from their person, and returns the new person whom they make.
func (e *Editor) moveToNewPerson(
	ctx context.Context, evidence matching.Evidence, rows ...submission,
) (uuid.UUID, error) {
	person, err := e.createPerson(ctx)
	if err != nil {
		return uuid.Nil, err
	}
	if err := e.moveSubmissions(ctx, submissionIDs(rows), person); err != nil {
		return uuid.Nil, err
	}
	for _, row := range rows {
		step := &lineageStep{
			Kind:         stepDetach,
			PersonID:     row.PersonID,
			OtherID:      person,
			SubmissionID: row.ID,
			Grounds:      e.grounds(evidence),
		}
		args := postgres.Args{"submission_id": row.ID, "person_id": person}
		if err := e.NewRaw(detachQuery, args).Scan(ctx, &step.UndoesID); err != nil {
			return uuid.Nil, fmt.Errorf("detach a submission: %w", err)
		}
		if err := e.finishMove(ctx, facts.PersonUnmerged, step, []uuid.UUID{row.ID}); err != nil {
			return uuid.Nil, err
		}
	}
	return person, nil
}
