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

// Submission is a submission as identity stores it, with the decision about whose it is.
type Submission struct {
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
	// IsConsentUndated marks imported answers that have no date. They are stored under the time of their import, so
	// their grants would pass for later than every refusal. The mark stops them from lifting one.
	IsConsentUndated bool
	// Joined means that it was given to a person who already existed.
	Joined      bool
	HasFullName bool
	// SubmittedAt is by the sender's clock, and ReceivedAt is by the server's.
	SubmittedAt time.Time
	ReceivedAt  time.Time
	CreatedAt   time.Time `bun:",nullzero"`
}

// DropGrants turns a grant of any of the parts into no answer, and reports whether there was one. Refusals stay.
func (s *Submission) DropGrants(parts ...facts.ConsentPart) (dropped bool) {
	if s.ConsentAnalytics == facts.Granted && slices.Contains(parts, facts.Analytics) {
		s.ConsentAnalytics = facts.Absent
		dropped = true
	}
	if s.ConsentAds == facts.Granted && slices.Contains(parts, facts.Ads) {
		s.ConsentAds = facts.Absent
		dropped = true
	}
	return dropped
}

// SubmissionIDs returns the id of each row.
func SubmissionIDs(rows []Submission) []uuid.UUID {
	list := make([]uuid.UUID, len(rows))
	for i, row := range rows {
		list[i] = row.ID
	}
	return list
}

// FindSubmission returns nil if the tenant has no such submission.
func (e *Editor) FindSubmission(ctx context.Context, id uuid.UUID) (*Submission, error) {
	row := &Submission{ID: id}
	err := e.NewSelect().Model(row).WherePK().Scan(ctx)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("load the submission: %w", err)
	}
	return row, nil
}

// LoadSubmissions returns a person's submissions, oldest first.
func (e *Editor) LoadSubmissions(ctx context.Context, person uuid.UUID) ([]Submission, error) {
	var rows []Submission
	if err := e.NewSelect().Model(&rows).Where("person_id = ?", person).Order("created_at").Scan(ctx); err != nil {
		return nil, fmt.Errorf("load a person's submissions: %w", err)
	}
	return rows, nil
}

// LoadSubmissionIDs lists a person's submissions, in no order.
func (e *Editor) LoadSubmissionIDs(ctx context.Context, person uuid.UUID) ([]uuid.UUID, error) {
	var list []uuid.UUID
	if err := e.NewRaw(`SELECT id FROM submissions WHERE person_id = ?`, person).Scan(ctx, &list); err != nil {
		return nil, fmt.Errorf("list a person's submissions: %w", err)
	}
	return list, nil
}

// SaveColumns writes some columns of a stored submission.
func (e *Editor) SaveColumns(ctx context.Context, row *Submission, columns ...string) error {
	if _, err := e.NewUpdate().Model(row).Column(columns...).WherePK().Exec(ctx); err != nil {
		return fmt.Errorf("update the submission: %w", err)
	}
	return nil
}

// MoveSubmissions gives submissions to a person, each with the attributes that came with it.
func (e *Editor) MoveSubmissions(ctx context.Context, submissions []uuid.UUID, to uuid.UUID) error {
	_, err := e.ExecContext(ctx, `
		UPDATE submissions SET person_id = ?person_id, updated_at = now() WHERE id = ANY (?submissions);
		UPDATE attributes SET person_id = ?person_id, updated_at = now() WHERE submission_id = ANY (?submissions)`,
		postgres.Args{"submissions": postgres.IDs(submissions), "person_id": to})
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
		WHERE submission_id = ?submission_id AND kind = 'join' AND ` + IsNotUndone + `)`

// MoveToNewPerson takes some submissions from their person, and returns the new person whom they make.
func (e *Editor) MoveToNewPerson(
	ctx context.Context, evidence matching.Evidence, rows ...Submission,
) (uuid.UUID, error) {
	person, err := e.CreatePerson(ctx)
	if err != nil {
		return uuid.Nil, err
	}
	if err := e.MoveSubmissions(ctx, SubmissionIDs(rows), person); err != nil {
		return uuid.Nil, err
	}
	for _, row := range rows {
		step := &LineageStep{
			Kind:         StepDetach,
			PersonID:     row.PersonID,
			OtherID:      person,
			SubmissionID: row.ID,
			Grounds:      e.Grounds(evidence),
		}
		args := postgres.Args{"submission_id": row.ID, "person_id": person}
		if err := e.NewRaw(detachQuery, args).Scan(ctx, &step.UndoesID); err != nil {
			return uuid.Nil, fmt.Errorf("detach a submission: %w", err)
		}
		if err := e.FinishMove(ctx, facts.PersonUnmerged, step, []uuid.UUID{row.ID}); err != nil {
			return uuid.Nil, err
		}
	}
	return person, nil
}
