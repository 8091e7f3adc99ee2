package corrections

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/identity/matching"
	"cortex/internal/identity/people"
	"cortex/internal/platform/lists"
	"cortex/internal/platform/postgres"
)

var errNobodyLeft = people.Refuse("nobody_left", "one of the two has no submission left")

// Unmerge undoes a merge or a join. It leaves a rejection, so that only an operator can make the two one again.
//
// The absorbed person comes back with their own id, their submissions and those whom they had absorbed. Values that
// were removed for the merge are restored. Whoever the matcher has merged in since is matched again.
func Unmerge(ctx context.Context, e *people.Editor, request facts.Unmerge) (touched []uuid.UUID, err error) {
	step, err := requireUndoableStep(ctx, e, request.MergeID)
	if err != nil {
		return nil, err
	}
	if step.Kind == people.StepJoin {
		return Detach(ctx, e, facts.Detach{SubmissionID: step.SubmissionID})
	}

	separated, err := undoLaterMerges(ctx, e, step)
	if err != nil {
		return nil, err
	}
	survivor, err := undoMerge(ctx, e, step, people.ManualEvidence)
	if err != nil {
		return nil, err
	}
	if err := e.KeepApart(ctx, step.OtherID, step.PersonID, survivor); err != nil {
		return nil, err
	}

	touched = append([]uuid.UUID{survivor, step.OtherID}, separated.people...)
	if len(separated.people) > 0 {
		if err := rematchAmong(ctx, e, touched, separated.sharedBrowsers); err != nil {
			return nil, err
		}
	}
	return touched, e.ReviewGuesses(ctx, touched...)
}

// requireUndoableStep returns a join or a merge. It refuses if there is no such step, or it has already been undone.
func requireUndoableStep(ctx context.Context, e *people.Editor, id uuid.UUID) (*people.LineageStep, error) {
	step := &people.LineageStep{ID: id}
	err := e.NewSelect().Model(step).WherePK().Where("kind IN (?, ?)", people.StepJoin, people.StepMerge).Scan(ctx)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, people.NotFound("merge", id)
	}
	if err != nil {
		return nil, fmt.Errorf("load the merge: %w", err)
	}
	inForce, err := e.NewSelect().Model(step).WherePK().Where(people.IsNotUndone).Exists(ctx)
	if err != nil {
		return nil, fmt.Errorf("check whether the merge was undone: %w", err)
	}
	if !inForce {
		return nil, people.Refuse("already_undone", "that merge has already been undone")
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
		WHERE kind = 'merge' AND ` + people.IsNotUndone + `
	)
	SELECT id FROM tree`

// undoMerge brings a merge's absorbed person back, and returns the person whom they have left. If it refuses, it has
// changed nothing.
func undoMerge(
	ctx context.Context,
	e *people.Editor,
	merge *people.LineageStep,
	evidence matching.Evidence,
) (uuid.UUID, error) {
	absorbed := merge.OtherID
	survivor, err := e.SurvivorOf(ctx, absorbed)
	if err != nil {
		return uuid.Nil, err
	}
	var leavingIDs []uuid.UUID
	if err := e.NewRaw(absorbedTreeQuery, postgres.Args{"absorbed": absorbed}).Scan(ctx, &leavingIDs); err != nil {
		return uuid.Nil, fmt.Errorf("list whom the absorbed person had absorbed: %w", err)
	}
	moved, err := returnSubmissions(ctx, e, merge, survivor, leavingIDs)
	if err != nil {
		return uuid.Nil, err
	}
	if err := e.SetSurvivor(ctx, leavingIDs, absorbed); err != nil {
		return uuid.Nil, err
	}

	step := &people.LineageStep{
		Kind:     people.StepUnmerge,
		PersonID: survivor,
		OtherID:  absorbed,
		UndoesID: merge.ID,
		Grounds:  e.Grounds(evidence),
	}
	return survivor, e.FinishMove(ctx, facts.PersonUnmerged, step, moved)
}

// returnSubmissions gives the absorbed person the submissions that were first given to any of leavingIDs, and those
// made since the merge that fit them best. It returns all that it moved.
func returnSubmissions(
	ctx context.Context, e *people.Editor, merge *people.LineageStep, survivor uuid.UUID, leavingIDs []uuid.UUID,
) ([]uuid.UUID, error) {
	all, err := e.LoadSubmissions(ctx, survivor)
	if err != nil {
		return nil, err
	}
	leaving, rest := lists.Partition(
		all,
		func(row people.Submission) bool { return slices.Contains(leavingIDs, row.HomeID) },
	)
	if len(leaving) == 0 || len(rest) == 0 {
		return nil, errNobodyLeft
	}
	restored, err := restoreValues(ctx, e, survivor, merge.CommandID)
	if err != nil {
		return nil, err
	}
	attributes, err := e.LoadAttributes(ctx, survivor)
	if err != nil {
		return nil, err
	}
	profiles, err := e.BuildSubmissionProfiles(attributes)
	if err != nil {
		return nil, err
	}

	joinedSince, staying := lists.Partition(rest, func(row people.Submission) bool {
		return row.Joined && row.CreatedAt.After(merge.CreatedAt)
	})
	reassigned := reassign(e.NewMatcher(), profiles, joinedSince,
		unmergeSide{person: merge.OtherID, submissions: leaving},
		unmergeSide{person: survivor, submissions: staying})

	moved := append(people.SubmissionIDs(leaving), reassigned...)
	if err := e.MoveSubmissions(ctx, moved, merge.OtherID); err != nil {
		return nil, err
	}
	_, err = e.ExecContext(ctx, `UPDATE submissions SET home_id = ? WHERE id = ANY (?)`,
		merge.OtherID, postgres.IDs(reassigned))
	if err != nil {
		return nil, fmt.Errorf("give reassigned submissions their home: %w", err)
	}
	return moved, disputeContradictions(ctx, e, merge, survivor, restored)
}

// restoreValues brings back the values of a person that a command removed, and returns their attributes' ids.
func restoreValues(ctx context.Context, e *people.Editor, person, commandID uuid.UUID) ([]uuid.UUID, error) {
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
func disputeContradictions(
	ctx context.Context, e *people.Editor, merge *people.LineageStep, survivor uuid.UUID, restored []uuid.UUID,
) error {
	_, err := e.ExecContext(ctx, `
		UPDATE attributes a
		SET is_disputed = true
		WHERE person_id IN (?absorbed, ?survivor) AND created_at > ?merged_at AND `+people.IsContradicted+`;

		UPDATE attributes a
		SET is_disputed = true
		WHERE id = ANY (?restored) AND `+people.IsContradicted,
		postgres.Args{
			"absorbed":  merge.OtherID,
			"survivor":  survivor,
			"merged_at": merge.CreatedAt,
			"restored":  postgres.IDs(restored),
		})
	if err != nil {
		return fmt.Errorf("dispute contradicted values: %w", err)
	}
	return nil
}
