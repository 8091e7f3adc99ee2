package people

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	"cortex/internal/identity/matching"
	"cortex/internal/platform/postgres"
)

// holdersWithGuessesQuery returns the people who may hold a guess. They are the holders of any contact of ?people that
// has more than one, if they have several submissions and one of those has no full name.
const holdersWithGuessesQuery = `
	WITH contacts AS (
		SELECT DISTINCT value_hash
		FROM attributes
		WHERE person_id = ANY (ARRAY(SELECT survivor(id) FROM unnest(?people::uuid[]) AS id))
			AND kind IN ('email', 'phone')
			AND is_claim
	), holders AS (
		SELECT DISTINCT unnest(ids) AS id
		FROM (
			SELECT ARRAY(
				SELECT DISTINCT person_id FROM attributes WHERE value_hash = contacts.value_hash AND is_claim
				LIMIT ?limit
			) AS ids
			FROM contacts
		) held
		WHERE cardinality(ids) > 1
	)
	SELECT id
	FROM holders
	WHERE (SELECT count(*) > 1 AND NOT bool_and(has_full_name) FROM submissions WHERE person_id = holders.id)
	ORDER BY id`

// reviewGuesses follows every change that can give a contact a second holder. It looks at these people and at the
// other holders of their contacts.
//
// A guess is a submission without a full name that only such a contact ties to its person. It becomes a person of its
// own, and is queued with each holder, just as if it had arrived after them. No rejection is left, so an operator gives
// it to the right one by approving that pair.
func (e *Editor) reviewGuesses(ctx context.Context, people ...uuid.UUID) error {
	var holders []uuid.UUID
	args := postgres.Args{"people": idArray(people), "limit": matching.Crowd + 1}
	if err := e.NewRaw(holdersWithGuessesQuery, args).Scan(ctx, &holders); err != nil {
		return fmt.Errorf("find the holders of shared contacts: %w", err)
	}
	for _, holder := range holders {
		if err := e.automatic().reviewGuessesOf(ctx, holder); err != nil {
			return fmt.Errorf("review the guesses of person %s: %w", holder, err)
		}
	}
	return nil
}

func (e *Editor) reviewGuessesOf(ctx context.Context, person uuid.UUID) error {
	profile, err := e.loadProfile(ctx, person)
	if err != nil {
		return err
	}
	matcher, similar, err := e.loadSimilar(ctx, profile)
	if err != nil {
		return err
	}
	shared := profile.SharedContacts(similar)
	if len(shared) == 0 {
		return nil
	}
	rows, submissions, err := e.loadSubmissionsForMatcher(ctx, person)
	if err != nil {
		return err
	}
	return e.sendToReview(ctx, person, rows, matcher.Guesses(submissions, shared))
}

// sendToReview makes a new person of each guess, and queues it with the holders of its contacts.
func (e *Editor) sendToReview(ctx context.Context, from uuid.UUID, rows []submission, guesses []matching.Guess) error {
	if len(guesses) == 0 {
		return nil
	}
	changed := []uuid.UUID{from}
	var toReview []matching.Evidence
	for _, guess := range guesses {
		var leaving []submission
		for _, i := range guess.Submissions {
			leaving = append(leaving, rows[i])
		}
		evidence := e.newMatcher().GuessEvidence(guess)
		person, err := e.moveToNewPerson(ctx, evidence, leaving...)
		if err != nil {
			return err
		}
		evidence.Person = person
		changed = append(changed, person)
		toReview = append(toReview, evidence)
	}
	if err := e.refreshCandidates(ctx, changed...); err != nil {
		return err
	}
	// The pair with the person whom it left is queued even if the contact is a crowd's, which the matcher ignores.
	return e.queueForReview(ctx, from, matching.Choice{ToReview: toReview})
}

// loadSubmissionsForMatcher returns a person's submissions, oldest first, both as they are stored and as the matcher
// sees them.
func (e *Editor) loadSubmissionsForMatcher(
	ctx context.Context, person uuid.UUID,
) ([]submission, []matching.Submission, error) {
	rows, err := e.loadSubmissions(ctx, person)
	if err != nil {
		return nil, nil, err
	}
	attributes, err := e.loadAttributes(ctx, person)
	if err != nil {
		return nil, nil, err
	}
	// A value that has since been removed, or has passed to somebody else, still shows that a join was no guess.
	for i := range attributes {
		attributes[i].RemovedBy = uuid.Nil
		attributes[i].UnboundAt = time.Time{}
	}
	profiles, err := e.buildSubmissionProfiles(attributes)
	if err != nil {
		return nil, nil, err
	}
	var manualMerges []lineageStep
	err = e.NewSelect().Model(&manualMerges).
		Where("other_id = ANY ((SELECT ids_of(?))::uuid[])", person).
		Where("kind = ? AND command_id IS NOT NULL", stepMerge).
		Where(isNotUndone).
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
func confirmedBy(merges []lineageStep, rows []submission, profiles map[uuid.UUID]matching.Profile) map[uuid.UUID]bool {
	hasFullName := func(row submission) bool { return profiles[row.ID].HasFullName() }

	confirmed := map[uuid.UUID]bool{}
	for _, merge := range merges {
		for _, person := range []uuid.UUID{merge.PersonID, merge.OtherID} {
			heldAtMerge, _ := partition(rows, func(row submission) bool {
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
