package people

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	"cortex/internal/identity/matching"
	"cortex/internal/platform/lists"
	"cortex/internal/platform/postgres"
)

// ReviewGuesses follows every change that can give a contact a second holder. It looks at these people and at the
// other holders of their contacts.
//
// A guess is a submission without a full name that only such a contact ties to its person. It becomes a person of its
// own, and is queued with each holder, just as if it had arrived after them. No rejection is left, so an operator gives
// it to the right one by approving that pair.
func (e *Editor) ReviewGuesses(ctx context.Context, people ...uuid.UUID) error {
	var survivors []uuid.UUID
	err := e.NewRaw(`SELECT DISTINCT survivor(id) FROM unnest(?::uuid[]) AS id`, postgres.IDs(people)).
		Scan(ctx, &survivors)
	if err != nil {
		return fmt.Errorf("find the people that ids stand for: %w", err)
	}
	holders, err := e.NewIndex().HoldersWithGuesses(ctx, survivors...)
	if err != nil {
		return err
	}
	for _, holder := range holders {
		if err := e.Automatic().reviewGuessesOf(ctx, holder); err != nil {
			return fmt.Errorf("review the guesses of person %s: %w", holder, err)
		}
	}
	return nil
}

func (e *Editor) reviewGuessesOf(ctx context.Context, person uuid.UUID) error {
	index := e.NewIndex()
	profile, err := index.Profile(ctx, person)
	if err != nil {
		return err
	}
	matcher, similar, err := index.Similar(ctx, profile)
	if err != nil {
		return err
	}
	shared := profile.SharedContacts(similar)
	if len(shared) == 0 {
		return nil
	}
	rows, submissions, err := e.LoadSubmissionsForMatcher(ctx, person)
	if err != nil {
		return err
	}
	return e.sendToReview(ctx, person, rows, matcher.Guesses(submissions, shared))
}

// sendToReview makes a new person of each guess, and queues it with the holders of its contacts.
func (e *Editor) sendToReview(ctx context.Context, from uuid.UUID, rows []Submission, guesses []matching.Guess) error {
	if len(guesses) == 0 {
		return nil
	}
	changed := []uuid.UUID{from}
	var toReview []matching.Evidence
	for _, guess := range guesses {
		var leaving []Submission
		for _, i := range guess.Submissions {
			leaving = append(leaving, rows[i])
		}
		evidence := e.NewMatcher().GuessEvidence(guess)
		person, err := e.MoveToNewPerson(ctx, evidence, leaving...)
		if err != nil {
			return err
		}
		evidence.Person = person
		changed = append(changed, person)
		toReview = append(toReview, evidence)
	}
	if err := e.RefreshCandidates(ctx, changed...); err != nil {
		return err
	}
	// The pair with the person whom it left is queued even if the contact is a crowd's, which the matcher ignores.
	return e.NewIndex().queueAndStore(ctx, from, matching.Choice{ToReview: toReview})
}

// LoadSubmissionsForMatcher returns a person's submissions, oldest first, both as they are stored and as the matcher
// sees them.
func (e *Editor) LoadSubmissionsForMatcher(
	ctx context.Context, person uuid.UUID,
) ([]Submission, []matching.Submission, error) {
	rows, err := e.LoadSubmissions(ctx, person)
	if err != nil {
		return nil, nil, err
	}
	attributes, err := e.LoadAttributes(ctx, person)
	if err != nil {
		return nil, nil, err
	}
	// A value that has since been removed, or has passed to somebody else, still shows that a join was no guess.
	for i := range attributes {
		attributes[i].RemovedBy = uuid.Nil
		attributes[i].UnboundAt = time.Time{}
	}
	profiles, err := e.BuildSubmissionProfiles(attributes)
	if err != nil {
		return nil, nil, err
	}
	var manualMerges []LineageStep
	err = e.NewSelect().Model(&manualMerges).
		Where("other_id = ANY ((SELECT ids_of(?))::uuid[])", person).
		Where("kind = ? AND command_id IS NOT NULL", StepMerge).
		Where(IsNotUndone).
		Scan(ctx)
	if err != nil {
		return nil, nil, fmt.Errorf("load operators' merges: %w", err)
	}

	confirmed := confirmedBy(manualMerges, rows, profiles)
	submissions := make([]matching.Submission, len(rows))
	for i, row := range rows {
		submissions[i] = matching.Submission{
			Profile:     profiles[row.ID],
			Fingerprint: string(row.Fingerprint),
			Lead:        row.LeadID,
			Confirmed:   confirmed[row.ID],
		}
	}
	return rows, submissions, nil
}

// confirmedBy returns the submissions that operators' merges have confirmed: all those of a person who had no full name
// when they were merged. To merge somebody who has a name is to judge that name, and not what had joined it.
func confirmedBy(merges []LineageStep, rows []Submission, profiles map[uuid.UUID]matching.Profile) map[uuid.UUID]bool {
	hasFullName := func(row Submission) bool { return profiles[row.ID].HasFullName() }

	confirmed := map[uuid.UUID]bool{}
	for _, merge := range merges {
		for _, person := range []uuid.UUID{merge.PersonID, merge.OtherID} {
			heldAtMerge, _ := lists.Partition(rows, func(row Submission) bool {
				return row.HomeID == person && row.CreatedAt.Before(merge.CreatedAt)
			})
			if slices.ContainsFunc(heldAtMerge, hasFullName) {
				continue
			}
			for _, row := range heldAtMerge {
				confirmed[row.ID] = true
			}
		}
	}
	return confirmed
}
