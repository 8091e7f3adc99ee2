package people

import (
	"bytes"
	"context"
	"database/sql"
	"errors"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/identity/matching"
)

// Detach makes a submission a new person, with its values and its exact repeats, and leaves a rejection.
func (l *Ledger) Detach(ctx context.Context, request facts.Detach) (touched []uuid.UUID, err error) {
	row := &submission{ID: request.SubmissionID}
	err = l.NewSelect().Model(row).WherePK().Scan(ctx)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, unknown("submission", row.ID)
	}
	if err != nil {
		return nil, err
	}
	// An exact repeat left behind would keep the values, and draw the next one.
	var others []submission
	err = l.NewSelect().
		Model(&others).
		Where("person_id = ? AND home_id = ? AND id <> ?", row.PersonID, row.HomeID, row.ID).
		Order("created_at").
		Scan(ctx)
	if err != nil {
		return nil, err
	}
	repeats, staying := split(others, func(s submission) bool { return bytes.Equal(s.Fingerprint, row.Fingerprint) })
	switch {
	case len(others) == 0:
		return nil, refuse(
			"only_submission",
			"that submission is all that there is of its person: if they were merged, undo the merge",
		)
	case len(staying) == 0:
		repeats = nil
	}
	person, err := l.moveOut(ctx, byHand, append(repeats, *row)...)
	if err != nil {
		return nil, err
	}
	if err := l.keepApart(ctx, person, row.HomeID, row.PersonID); err != nil {
		return nil, err
	}
	touched = []uuid.UUID{row.PersonID, person}
	return touched, l.reviewGuesses(ctx, touched...)
}

// moveOut gives some of one person's submissions a new person, and returns them.
func (l *Ledger) moveOut(ctx context.Context, evidence matching.Evidence, rows ...submission) (uuid.UUID, error) {
	person, err := l.newPerson(ctx)
	if err != nil {
		return person, err
	}
	var moving []uuid.UUID
	for _, row := range rows {
		moving = append(moving, row.ID)
	}
	if err := l.move(ctx, moving, person); err != nil {
		return person, err
	}
	for _, row := range rows {
		step := &lineage{
			Kind:         detached,
			PersonID:     row.PersonID,
			OtherID:      person,
			SubmissionID: row.ID,
			Grounds:      l.grounds(evidence),
		}
		err := l.NewRaw(`
			WITH rehomed AS (UPDATE submissions SET home_id = ?1, joined = false WHERE id = ?0)
			SELECT (SELECT id FROM person_merges step WHERE submission_id = ?0 AND kind = ?2 AND `+stands+`)`, row.ID, person, joined).Scan(ctx, &step.UndoesID)
		if err == nil {
			err = l.announce(ctx, facts.PersonUnmerged, step, []uuid.UUID{row.ID})
		}
		if err != nil {
			return person, err
		}
	}
	return person, nil
}
