package people

import (
	"context"
	"errors"
	"slices"

	"github.com/google/uuid"

	"cortex/internal/identity/matching"
)

// rewind undoes, newest first, the merges that the matcher made while two people were one, since
// any of them may rest on the values of the one who is leaving. It leaves no rejection, and returns who came out.
func (l *Ledger) rewind(ctx context.Context, merge *lineage) (released []uuid.UUID, err error) {
	var later []*lineage
	err = l.NewSelect().Model(&later).Where("other_id = ANY ((SELECT ids_of(survivor(?)))::uuid[])", merge.OtherID).
		Where("kind = ? AND command_id IS NULL AND created_at > ?", merged, merge.CreatedAt).Where(stands).Order("created_at DESC").Scan(ctx)
	if err != nil {
		return nil, err
	}
	for _, step := range later {
		survivor, err := l.undo(ctx, step, matching.Evidence{Signal: matching.NoSignal})
		if errors.Is(err, errNobodyLeft) { // then it joins nobody to anybody
			continue
		}
		if err != nil {
			return nil, err
		}
		released = append(released, survivor, step.OtherID)
	}
	return released, nil
}

// regroup lets the matcher decide again among people who were one a moment ago. It merges none of them with anybody else.
func (l *Ledger) regroup(ctx context.Context, people []uuid.UUID) error {
	// These merges are the matcher's, and must not read as the operator's.
	matcher := *l
	matcher.command = uuid.Nil

	for _, id := range people {
		person, err := l.survivor(ctx, id)
		if err == nil {
			person, err = matcher.mergeWhile(ctx, person, func(match uuid.UUID) bool { return slices.Contains(people, match) })
		}
		if err == nil {
			err = l.requeue(ctx, person)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
