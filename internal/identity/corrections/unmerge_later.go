package corrections

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/google/uuid"

	"cortex/internal/identity/people"
)

// separation is the result of undoing the merges that followed one merge.
type separation struct {
	people []uuid.UUID
	// sharedBrowsers were shared before. Any other browser of these people is shared only while they are apart.
	sharedBrowsers []uuid.UUID
}

// undoLaterMerges undoes, newest first, the merges that the matcher made while two people were one, since any of them
// may rest on the values of the person who is leaving. It leaves no rejection.
func undoLaterMerges(ctx context.Context, e *people.Editor, merge *people.LineageStep) (separation, error) {
	var later []*people.LineageStep
	err := e.NewSelect().Model(&later).
		Where("other_id = ANY ((SELECT ids_of(survivor(?)))::uuid[])", merge.OtherID).
		Where("kind = ? AND command_id IS NULL", people.StepMerge).
		Where("created_at > ?", merge.CreatedAt).
		Where(people.IsNotUndone).
		Order("created_at DESC").
		Scan(ctx)
	if err != nil {
		return separation{}, fmt.Errorf("load later merges: %w", err)
	}
	if len(later) == 0 {
		return separation{}, nil
	}

	var result separation
	err = e.NewRaw(`
		SELECT DISTINCT lead_id
		FROM submissions
		JOIN lead_registry USING (lead_id)
		WHERE person_id = (SELECT survivor(?)) AND is_shared`,
		merge.OtherID).Scan(ctx, &result.sharedBrowsers)
	if err != nil {
		return separation{}, fmt.Errorf("list the person's shared browsers: %w", err)
	}
	for _, step := range later {
		survivor, err := undoMerge(ctx, e, step, people.NoEvidence)
		if errors.Is(err, errNobodyLeft) {
			continue // That merge no longer joins anybody to anybody.
		}
		if err != nil {
			return separation{}, err
		}
		result.people = append(result.people, survivor, step.OtherID)
	}
	return result, nil
}

// rematchAmong lets the matcher decide again among people who were one a moment ago. It merges none of them with
// anybody outside that group.
func rematchAmong(ctx context.Context, e *people.Editor, group, sharedBrowsers []uuid.UUID) error {
	for _, id := range group {
		if err := mergeWithinGroup(ctx, e.Automatic(), id, group, sharedBrowsers); err != nil {
			return err
		}
	}
	return nil
}

// mergeWithinGroup merges one member with others for as long as the matcher's certain match is a member too.
func mergeWithinGroup(
	ctx context.Context,
	e *people.Editor,
	member uuid.UUID,
	group, sharedBrowsers []uuid.UUID,
) error {
	for {
		person, err := e.SurvivorOf(ctx, member)
		if err != nil {
			return err
		}
		choice, err := e.NewIndex().Choose(ctx, person)
		if err != nil {
			return err
		}
		match := choice.Match
		if !slices.Contains(group, match.Person) {
			return e.RefreshCandidates(ctx, person)
		}
		if err := e.UnshareBrowsers(ctx, person, match.Person, sharedBrowsers...); err != nil {
			return err
		}
		if _, err := e.Merge(ctx, person, match.Person, match); err != nil {
			return err
		}
	}
}
