package people

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/identity/matching"
	"cortex/internal/platform/postgres"
)

var errNobodyLeft = refuse("nobody_left", "one of the two has no submission left")

// Unmerge undoes a merge or a join. It leaves a rejection, so that only an operator can make the two one again.
//
// The absorbed person comes back with their own id, their submissions and those whom they had absorbed. Values that
// were removed for the merge are restored. Whoever the matcher has merged in since is matched again.
func Unmerge(ctx context.Context, e *Editor, request facts.Unmerge) (touched []uuid.UUID, err error) {
	step, err := e.requireUndoableStep(ctx, request.MergeID)
	if err != nil {
		return nil, err
	}
	if step.Kind == stepJoin {
		return Detach(ctx, e, facts.Detach{SubmissionID: step.SubmissionID})
	}

	separated, err := e.undoLaterMerges(ctx, step)
	if err != nil {
		return nil, err
	}
	survivor, err := e.undoMerge(ctx, step, manualEvidence)
	if err != nil {
		return nil, err
	}
	if err := e.keepApart(ctx, step.OtherID, step.PersonID, survivor); err != nil {
		return nil, err
	}

	touched = append([]uuid.UUID{survivor, step.OtherID}, separated.people...)
	if len(separated.people) > 0 {
		if err := e.rematchAmong(ctx, touched, separated.sharedBrowsers); err != nil {
			return nil, err
		}
	}
	return touched, e.reviewGuesses(ctx, touched...)
}

// requireUndoableStep returns a join or a merge. It refuses if there is no such step, or it has already been undone.
func (e *Editor) requireUndoableStep(ctx context.Context, id uuid.UUID) (*lineageStep, error) {
	step := &lineageStep{ID: id}
	err := e.NewSelect().Model(step).WherePK().Where("kind IN (?, ?)", stepJoin, stepMerge).Scan(ctx)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, notFound("merge", id)
	}
	if err != nil {
		return nil, fmt.Errorf("load the merge: %w", err)
	}
	inForce, err := e.NewSelect().Model(step).WherePK().Where(isNotUndone).Exists(ctx)
	if err != nil {
		return nil, fmt.Errorf("check whether the merge was undone: %w", err)
	}
	if !inForce {
		return nil, refuse("already_undone", "that merge has already been undone")
	}
	return step, nil
}

// absorbedTreeQuery returns the person ?absorbed, and everybody whom they had absorbed, at any depth.
const absorbedTreeQuery = `
	WITH RECURSIVE tree (id) AS (
		SELECT ?absorbed::uuid
		UNION
		SELECT other_id
		FROM person_merges step
		JOIN tree ON step.person_id = tree.id
		WHERE kind = 'merge' AND ` + isNotUndone + `
	)
	SELECT id FROM tree`

// undoMerge brings a merge's absorbed person back, and returns the person whom they have left. If it refuses, it has
// changed nothing.
func (e *Editor) undoMerge(ctx context.Context, merge *lineageStep, evidence matching.Evidence) (uuid.UUID, error) {
	absorbed := merge.OtherID
	survivor, err := e.survivorOf(ctx, absorbed)
	if err != nil {
		return uuid.Nil, err
	}
	var leavingIDs []uuid.UUID
	if err := e.NewRaw(absorbedTreeQuery, postgres.Args{"absorbed": absorbed}).Scan(ctx, &leavingIDs); err != nil {
		return uuid.Nil, fmt.Errorf("list whom the absorbed person had absorbed: %w", err)
	}
	moved, err := e.returnSubmissions(ctx, merge, survivor, leavingIDs)
	if err != nil {
		return uuid.Nil, err
	}
	if err := e.setSurvivor(ctx, leavingIDs, absorbed); err != nil {
		return uuid.Nil, err
	}

	step := &lineageStep{
		Kind:     stepUnmerge,
		PersonID: survivor,
		OtherID:  absorbed,
		UndoesID: merge.ID,
		Grounds:  e.grounds(evidence),
	}
	return survivor, e.finishMove(ctx, facts.PersonUnmerged, step, moved)
}

// returnSubmissions gives the absorbed person the submissions that were first given to any of leavingIDs, and those
// made since the merge that fit them best. It returns all that it moved.
func (e *Editor) returnSubmissions(
	ctx context.Context, merge *lineageStep, survivor uuid.UUID, leavingIDs []uuid.UUID,
) ([]uuid.UUID, error) {
	all, err := e.loadSubmissions(ctx, survivor)
	if err != nil {
		return nil, err
	}
	leaving, rest := partition(all, func(row submission) bool { return slices.Contains(leavingIDs, row.HomeID) })
	if len(leaving) == 0 || len(rest) == 0 {
		return nil, errNobodyLeft
	}
	restored, err := e.restoreValues(ctx, survivor, merge.CommandID)
	if err != nil {
		return nil, err
	}
	attributes, err := e.loadAttributes(ctx, survivor)
	if err != nil {
		return nil, err
	}
	profiles, err := e.buildSubmissionProfiles(attributes)
	if err != nil {
		return nil, err
	}

	joinedSince, staying := partition(rest, func(row submission) bool {
		return row.Joined && row.CreatedAt.After(merge.CreatedAt)
	})
	reassigned := reassign(e.newMatcher(), profiles, joinedSince,
		unmergeSide{person: merge.OtherID, submissions: leaving},
		unmergeSide{person: survivor, submissions: staying})

	moved := append(submissionIDs(leaving), reassigned...)
	if err := e.moveSubmissions(ctx, moved, merge.OtherID); err != nil {
		return nil, err
	}
	_, err = e.ExecContext(ctx, `UPDATE submissions SET home_id = ? WHERE id = ANY (?)`,
		merge.OtherID, idArray(reassigned))
	if err != nil {
		return nil, fmt.Errorf("give reassigned submissions their home: %w", err)
	}
	return moved, e.disputeContradictions(ctx, merge, survivor, restored)
}

// restoreValues brings back the values of a person that a command removed, and returns their attributes' ids.
func (e *Editor) restoreValues(ctx context.Context, person, commandID uuid.UUID) ([]uuid.UUID, error) {
	var restored []uuid.UUID
	err := e.NewRaw(`
		UPDATE attributes
		SET removed_by = NULL, updated_at = now()
		WHERE person_id = ? AND removed_by = ?
		RETURNING id`,
		person, commandID).Scan(ctx, &restored)
	if err != nil {
		return nil, fmt.Errorf("restore the values that the merge removed: %w", err)
	}
	return restored, nil
}

// disputeContradictions is for restored values that have since been contradicted. A value that came while the two were
// one gives way first. A restored value that is contradicted even then is disputed itself.
func (e *Editor) disputeContradictions(
	ctx context.Context, merge *lineageStep, survivor uuid.UUID, restored []uuid.UUID,
) error {
	_, err := e.ExecContext(ctx, `
		UPDATE attributes a
		SET is_disputed = true
		WHERE person_id IN (?absorbed, ?survivor) AND created_at > ?merged_at AND `+isContradicted+`;

		UPDATE attributes a
		SET is_disputed = true
		WHERE id = ANY (?restored) AND `+isContradicted,
		postgres.Args{
			"absorbed":  merge.OtherID,
			"survivor":  survivor,
			"merged_at": merge.CreatedAt,
			"restored":  idArray(restored),
		})
	if err != nil {
		return fmt.Errorf("dispute contradicted values: %w", err)
	}
	return nil
}
