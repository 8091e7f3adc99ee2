package people

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/identity/matching"
	"cortex/internal/platform/postgres"
)

// Rematch compares a person, as they now are, with everybody like them. It merges those who are certainly the same,
// queues for review those who may be, and returns the survivor.
func (e *Editor) Rematch(ctx context.Context, person uuid.UUID) (uuid.UUID, error) {
	for {
		index := e.NewIndex()
		choice, err := index.Choose(ctx, person)
		if err != nil {
			return uuid.Nil, err
		}
		if !choice.HasMatch() {
			return person, index.queueAndStore(ctx, person, choice)
		}
		person, err = e.Merge(ctx, person, choice.Match.Person, choice.Match)
		if err != nil {
			return uuid.Nil, err
		}
	}
}

// absorbQuery makes ?absorbed, and everybody whom they had absorbed, stand for ?survivor. It returns their submissions.
const absorbQuery = `
	WITH aliased AS (
		UPDATE people SET alias_of = ?survivor, updated_at = now() WHERE id = ?absorbed OR alias_of = ?absorbed
	)
	SELECT id FROM submissions WHERE person_id = ?absorbed`

// Merge makes two people one, and returns the survivor. That is whoever was identified first, so the result does not
// depend on who was compared with whom.
func (e *Editor) Merge(ctx context.Context, a, b uuid.UUID, evidence matching.Evidence) (uuid.UUID, error) {
	var oldestFirst []uuid.UUID
	err := e.NewRaw(`SELECT id FROM people WHERE id IN (?, ?) ORDER BY first_identified_at, id`, a, b).
		Scan(ctx, &oldestFirst)
	if err != nil {
		return uuid.Nil, fmt.Errorf("choose the survivor of a merge: %w", err)
	}
	survivor, absorbed := oldestFirst[0], oldestFirst[1]

	var moved []uuid.UUID
	err = e.NewRaw(absorbQuery, postgres.Args{"survivor": survivor, "absorbed": absorbed}).Scan(ctx, &moved)
	if err != nil {
		return uuid.Nil, fmt.Errorf("absorb a person: %w", err)
	}
	if err := e.MoveSubmissions(ctx, moved, survivor); err != nil {
		return uuid.Nil, err
	}
	if err := e.updateCandidatesAfterMerge(ctx, survivor, absorbed); err != nil {
		return uuid.Nil, err
	}
	step := &LineageStep{Kind: StepMerge, PersonID: survivor, OtherID: absorbed, Grounds: e.Grounds(evidence)}
	return survivor, e.FinishMove(ctx, facts.PersonMerged, step, moved)
}
