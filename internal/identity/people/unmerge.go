package people

import (
	"context"
	"database/sql"
	"errors"
	"slices"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/facts"
	"cortex/internal/identity/matching"
)

// Unmerge undoes a merge or a join, and leaves a rejection, so that only an operator can make the two one again.
//
// The absorbed person comes back with their own id, their submissions and those
// whom they had absorbed. Values that were set aside for the merge are restored.
// Whoever the matcher has merged in since is matched again, without the two being one.
func (l *Ledger) Unmerge(ctx context.Context, request facts.Unmerge) (touched []uuid.UUID, err error) {
	step := &lineage{ID: request.MergeID}
	err = l.NewSelect().Model(step).WherePK().Where("kind IN (?, ?)", joined, merged).Scan(ctx)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, unknown("merge", request.MergeID)
	}
	if err != nil {
		return nil, err
	}
	if standing, err := l.NewSelect().Model(step).WherePK().Where(stands).Exists(ctx); err != nil {
		return nil, err
	} else if !standing {
		return nil, refuse("already_undone", "that merge has already been undone")
	}
	if step.Kind == joined {
		return l.Detach(ctx, facts.Detach{SubmissionID: step.SubmissionID})
	}

	apart, err := l.rewind(ctx, step)
	if err != nil {
		return nil, err
	}
	survivor, err := l.undo(ctx, step, byHand)
	if err != nil {
		return nil, err
	}
	if err := l.keepApart(ctx, step.OtherID, step.PersonID, survivor); err != nil {
		return nil, err
	}
	touched = []uuid.UUID{survivor, step.OtherID}
	if len(apart.people) > 0 {
		touched = slices.Concat(touched, apart.people)
		apart.people = touched
		if err := l.regroup(ctx, apart); err != nil {
			return nil, err
		}
	}
	return touched, l.reviewGuesses(ctx, touched...)
}

// undo brings a merge's absorbed person out, and returns whom they have left. If it refuses, it has changed nothing.
func (l *Ledger) undo(ctx context.Context, merge *lineage, evidence matching.Evidence) (survivor uuid.UUID, err error) {
	if survivor, err = l.survivor(ctx, merge.OtherID); err != nil {
		return survivor, err
	}
	var leaving []uuid.UUID
	err = l.NewRaw(`
		WITH RECURSIVE leaving (id) AS (
			SELECT ?0::uuid UNION SELECT other_id FROM person_merges step JOIN leaving ON step.person_id = leaving.id WHERE kind = ?1 AND `+stands+`
		)
		SELECT id FROM leaving`, merge.OtherID, merged).Scan(ctx, &leaving)
	if err != nil {
		return survivor, err
	}
	moved, err := l.part(ctx, merge, survivor, leaving)
	if err != nil {
		return survivor, err
	}
	if err := l.exec(
		ctx,
		`UPDATE people SET alias_of = nullif(?::uuid, id), updated_at = now() WHERE id IN (?)`,
		merge.OtherID,
		bun.List(leaving),
	); err != nil {
		return survivor, err
	}
	undoing := &lineage{
		Kind:     unmerged,
		PersonID: survivor,
		OtherID:  merge.OtherID,
		UndoesID: merge.ID,
		Grounds:  l.grounds(evidence),
	}
	return survivor, l.announce(ctx, facts.PersonUnmerged, undoing, moved)
}

var errNobodyLeft = refuse("nobody_left", "one of the two has no submission left")

// part moves the submissions of those who are leaving, and those made since the merge that fit them best.
func (l *Ledger) part(
	ctx context.Context,
	merge *lineage,
	survivor uuid.UUID,
	leaving []uuid.UUID,
) (moved []uuid.UUID, err error) {
	var all []submission
	if err := l.NewSelect().Model(&all).Where("person_id = ?", survivor).Order("created_at").Scan(ctx); err != nil {
		return nil, err
	}
	going, rest := split(all, func(s submission) bool { return slices.Contains(leaving, s.HomeID) })
	if len(going) == 0 || len(rest) == 0 {
		return nil, errNobodyLeft
	}
	var revived []uuid.UUID
	err = l.NewRaw(`UPDATE attributes SET removed_by = NULL, updated_at = now() WHERE person_id = ? AND removed_by = ? RETURNING id`,
		survivor, merge.CommandID).
		Scan(ctx, &revived)
	if err != nil {
		return nil, err
	}
	said, err := l.saidBy(ctx, survivor)
	if err != nil {
		return nil, err
	}
	since, staying := split(rest, func(s submission) bool { return s.Joined && s.CreatedAt.After(merge.CreatedAt) })
	following := l.follow(said, since, side{merge.OtherID, going}, side{survivor, staying})
	for _, row := range going {
		moved = append(moved, row.ID)
	}
	moved = append(moved, following...)
	if err := l.move(ctx, moved, merge.OtherID); err != nil {
		return nil, err
	}
	// What was revived may since have been contradicted. A value that merely came in between gives way to it.
	return moved, l.exec(
		ctx,
		`
		UPDATE submissions SET home_id = ?1 WHERE id IN (?0);
		UPDATE attributes a SET is_disputed = true WHERE person_id IN (?1, ?3) AND created_at > ?4 AND `+contradicted+`;
		UPDATE attributes a SET is_disputed = true WHERE id IN (?2) AND `+contradicted,
		bun.List(
			append(following, uuid.Nil),
		),
		merge.OtherID,
		bun.List(append(revived, uuid.Nil)),
		survivor,
		merge.CreatedAt,
	)
}
