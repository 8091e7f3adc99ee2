package people

import (
	"context"
	"errors"
	"slices"

	"github.com/google/uuid"

	"cortex/internal/identity/matching"
)

// rewound is what came of taking one person apart.
type rewound struct {
	people []uuid.UUID
	// shared are their browsers that were shared already. Any other is so only for as long as they are apart.
	shared []uuid.UUID
}

// rewind undoes, newest first, the merges that the matcher made while two people were one, since
// any of them may rest on the values of the one who is leaving. It leaves no rejection.
func (l *Ledger) rewind(ctx context.Context, merge *lineage) (apart rewound, err error) {
	var later []*lineage
	err = l.NewSelect().Model(&later).Where("other_id = ANY ((SELECT ids_of(survivor(?)))::uuid[])", merge.OtherID).
		Where("kind = ? AND command_id IS NULL AND created_at > ?", merged, merge.CreatedAt).
		Where(stands).Order("created_at DESC").Scan(ctx)
	if err != nil || len(later) == 0 {
		return apart, err
	}
	err = l.NewRaw(`SELECT DISTINCT lead_id FROM submissions JOIN lead_registry USING (lead_id) WHERE person_id = (SELECT survivor(?)) AND is_shared`,
		merge.OtherID).
		Scan(ctx, &apart.shared)
	if err != nil {
		return apart, err
	}
	for _, step := range later {
		survivor, err := l.undo(ctx, step, matching.Evidence{Signal: matching.NoSignal})
		if errors.Is(err, errNobodyLeft) { // then it joins nobody to anybody
			continue
		}
		if err != nil {
			return apart, err
		}
		apart.people = append(apart.people, survivor, step.OtherID)
	}
	return apart, nil
}

// regroup lets the matcher decide again among people who were one a moment ago. It merges none of them with anybody else.
func (l *Ledger) regroup(ctx context.Context, apart rewound) error {
	automatic := l.asMatcher()
	for _, id := range apart.people {
		if err := automatic.rejoin(ctx, id, apart); err != nil {
			return err
		}
	}
	return nil
}

func (l *Ledger) rejoin(ctx context.Context, id uuid.UUID, apart rewound) error {
	for {
		person, err := l.survivor(ctx, id)
		if err != nil {
			return err
		}
		choice, err := l.choose(ctx, person)
		if err != nil {
			return err
		}
		if !slices.Contains(apart.people, choice.Match.Person) {
			return l.requeue(ctx, person)
		}
		if err := l.unshare(ctx, person, choice.Match.Person, apart.shared...); err != nil {
			return err
		}
		if _, err := l.merge(ctx, person, choice.Match.Person, choice.Match); err != nil {
			return err
		}
	}
}
