package people

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/uptrace/bun/dialect/pgdialect"

	"cortex/internal/identity/matching"
	"cortex/internal/identity/vault"
)

// reviewGuesses follows every change that can give a contact a second holder. It looks at these people and at the
// other holders of their contacts. A submission without a full name that only such a contact ties to its person
// becomes a person of its own, and is queued with each holder, just as if it had arrived after them. No rejection is
// left, so an operator gives it to the right one by approving that pair.
func (l *Ledger) reviewGuesses(ctx context.Context, people ...uuid.UUID) error {
	var holders []uuid.UUID
	err := l.NewRaw(`
		WITH contacts AS (
			SELECT DISTINCT value_hash FROM attributes
			WHERE person_id = ANY (ARRAY(SELECT survivor(id) FROM unnest(?0::uuid[]) AS id))
				AND kind IN ('email', 'phone') AND is_claim
		), holders AS (
			SELECT DISTINCT unnest(ids) AS id FROM (
				SELECT ARRAY(
					SELECT DISTINCT person_id FROM attributes WHERE value_hash = c.value_hash AND is_claim LIMIT ?1
				) AS ids FROM contacts c
			) held WHERE cardinality(ids) > 1
		)
		SELECT id FROM holders h
		WHERE (SELECT count(*) > 1 AND NOT bool_and(has_full_name) FROM submissions WHERE person_id = h.id)
		ORDER BY id`, pgdialect.Array(people), matching.Crowd+1).Scan(ctx, &holders)
	if err != nil {
		return fmt.Errorf("find the holders of shared contacts: %w", err)
	}
	for _, holder := range holders {
		if err := l.asMatcher().reviewGuessesOf(ctx, holder); err != nil {
			return fmt.Errorf("review the guesses of person %s: %w", holder, err)
		}
	}
	return nil
}

func (l *Ledger) reviewGuessesOf(ctx context.Context, person uuid.UUID) error {
	profile, err := l.profile(ctx, person)
	if err != nil {
		return err
	}
	matcher, others, err := l.neighbours(ctx, profile)
	if err != nil {
		return err
	}
	shared := profile.SharedContacts(others)
	if len(shared) == 0 {
		return nil
	}
	rows, submissions, err := l.submissionsOf(ctx, person)
	if err != nil {
		return err
	}

	return l.sendToReview(ctx, person, rows, matcher.Guesses(submissions, shared))
}

// sendToReview makes a new person of each guess, and queues it with the holders of its contacts.
func (l *Ledger) sendToReview(ctx context.Context, from uuid.UUID, rows []submission, guesses []matching.Guess) error {
	if len(guesses) == 0 {
		return nil
	}
	var (
		changed = []uuid.UUID{from}
		doubts  []matching.Evidence
	)
	for _, guess := range guesses {
		var leaving []submission
		for _, i := range guess.Submissions {
			leaving = append(leaving, rows[i])
		}
		doubt := l.matcher(nil).Doubt(guess)
		var err error
		if doubt.Person, err = l.moveOut(ctx, doubt, leaving...); err != nil {
			return err
		}
		changed = append(changed, doubt.Person)
		doubts = append(doubts, doubt)
	}
	if err := l.requeue(ctx, changed...); err != nil {
		return err
	}
	// The pair with the person whom it left is queued even if the contact is a crowd's, which the matcher ignores.
	return l.queue(ctx, from, matching.Choice{Doubts: doubts})
}

// submissionsOf returns a person's submissions, oldest first, both as they are stored and as the matcher sees them.
func (l *Ledger) submissionsOf(ctx context.Context, person uuid.UUID) ([]submission, []matching.Submission, error) {
	var rows []submission
	if err := l.NewSelect().Model(&rows).Where("person_id = ?", person).Order("created_at").Scan(ctx); err != nil {
		return nil, nil, fmt.Errorf("load submissions: %w", err)
	}
	var attributes []vault.Attribute
	if err := l.NewSelect().Model(&attributes).Where("person_id = ?", person).Scan(ctx); err != nil {
		return nil, nil, fmt.Errorf("load attributes: %w", err)
	}
	// A value that has since been removed, or has passed to somebody else, still shows that a join was no guess.
	for i := range attributes {
		attributes[i].RemovedBy = uuid.Nil
		attributes[i].UnboundAt = time.Time{}
	}
	said, err := l.profilesBySubmission(attributes)
	if err != nil {
		return nil, nil, err
	}
	var merges []lineage
	err = l.NewSelect().Model(&merges).
		Where("other_id = ANY ((SELECT ids_of(?))::uuid[])", person).
		Where("kind = ? AND command_id IS NOT NULL", merged).
		Where(stands).
		Scan(ctx)
	if err != nil {
		return nil, nil, fmt.Errorf("load operators' merges: %w", err)
	}

	confirmed := confirmedBy(merges, rows, said)
	submissions := make([]matching.Submission, len(rows))
	for i, row := range rows {
		submissions[i] = matching.Submission{
			Said: said[row.ID], Fingerprint: string(row.Fingerprint), Lead: row.LeadID, Confirmed: confirmed[row.ID],
		}
	}
	return rows, submissions, nil
}

// confirmedBy returns the submissions that operators have vouched for: all those of a person who had no full name
// when they were merged. To merge somebody who has a name is to judge that name, and not what had joined it.
func confirmedBy(merges []lineage, rows []submission, said map[uuid.UUID]matching.Profile) map[uuid.UUID]bool {
	confirmed := map[uuid.UUID]bool{}
	for _, merge := range merges {
		for _, side := range []uuid.UUID{merge.PersonID, merge.OtherID} {
			had, _ := split(rows, func(s submission) bool {
				return s.HomeID == side && s.CreatedAt.Before(merge.CreatedAt)
			})
			if slices.ContainsFunc(had, func(s submission) bool { return said[s.ID].HasFullName() }) {
				continue
			}
			for _, row := range had {
				confirmed[row.ID] = true
			}
		}
	}
	return confirmed
}
