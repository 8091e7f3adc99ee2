package people

import (
	"context"
	"slices"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/facts"
	"cortex/internal/identity/matching"
)

// reconsider compares a person, as they now are, with everybody like them. It merges
// those who are beyond doubt the same, queues the doubts, and returns the survivor.
func (l *Ledger) reconsider(ctx context.Context, person uuid.UUID) (uuid.UUID, error) {
	for {
		choice, err := l.choose(ctx, person)
		if err != nil {
			return person, err
		}
		if choice.Match.Person == uuid.Nil {
			return person, l.queue(ctx, person, choice)
		}
		if person, err = l.merge(ctx, person, choice.Match.Person, choice.Match); err != nil {
			return person, err
		}
	}
}

func (l *Ledger) choose(ctx context.Context, person uuid.UUID) (matching.Choice, error) {
	profile, err := l.profile(ctx, person)
	if err != nil {
		return matching.Choice{}, err
	}
	matcher, candidates, err := l.neighbours(ctx, profile)
	if err != nil {
		return matching.Choice{}, err
	}
	return matcher.Choose(profile, candidates), nil
}

// Merge makes two people one on an operator's word, which overrides their names and any rejection.
func (l *Ledger) Merge(ctx context.Context, request facts.Merge) (touched []uuid.UUID, err error) {
	pair := []uuid.UUID{request.A, request.B}
	for i, id := range pair {
		if pair[i], err = l.living(ctx, id); err != nil {
			return nil, err
		}
	}
	return pair, l.mergeByHand(ctx, pair[0], pair[1], request.WrongAttributes, byHand)
}

// survivor returns the person that an id stands for, or zero.
func (l *Ledger) survivor(ctx context.Context, id uuid.UUID) (person uuid.UUID, err error) {
	err = l.NewRaw(`SELECT survivor(?)`, id).Scan(ctx, &person)
	return person, err
}

// mergeByHand does not override a veto: the operator must say which of the contradicting values is wrong.
func (l *Ledger) mergeByHand(ctx context.Context, a, b uuid.UUID, wrong []uuid.UUID, evidence matching.Evidence) error {
	if a == b {
		return refuse("already_merged", "they are already one person")
	}
	for i, id := range wrong {
		if slices.Contains(wrong[:i], id) {
			continue
		}
		removed, err := l.remove(ctx, id)
		if err != nil {
			return err
		}
		if removed.PersonID != a && removed.PersonID != b {
			return unknown("attribute", id)
		}
	}
	both, err := l.profiles(ctx, a, b)
	if err != nil {
		return err
	}
	if both[0].Vetoes(both[1]) {
		return refuse("veto", "they have different documents or birth dates: say which value is wrong")
	}

	// A browser is shared for good, unless an operator says that its people are one.
	if err := l.unshare(ctx, a, b); err != nil {
		return err
	}
	survivor, err := l.merge(ctx, a, b, evidence)
	if err != nil {
		return err
	}
	if err := l.requeue(ctx, survivor); err != nil {
		return err
	}
	return l.reviewGuesses(ctx, survivor)
}

// merge keeps the person who was identified first, so the result does not depend on who was compared with whom.
func (l *Ledger) merge(ctx context.Context, a, b uuid.UUID, evidence matching.Evidence) (uuid.UUID, error) {
	var pair, moved []uuid.UUID
	if err := l.NewRaw(`SELECT id FROM people WHERE id IN (?) ORDER BY first_identified_at, id`, bun.List([]uuid.UUID{a, b})).
		Scan(ctx, &pair); err != nil {
		return a, err
	}
	survivor, absorbed := pair[0], pair[1]

	err := l.NewRaw(`
		WITH aliased AS (UPDATE people SET alias_of = ?0, updated_at = now() WHERE id = ?1 OR alias_of = ?1)
		SELECT id FROM submissions WHERE person_id = ?1`, survivor, absorbed).Scan(ctx, &moved)
	if err == nil {
		err = l.move(ctx, moved, survivor)
	}
	if err == nil {
		err = l.closeCandidates(ctx, survivor, absorbed)
	}
	if err != nil {
		return a, err
	}
	return survivor, l.announce(
		ctx,
		facts.PersonMerged,
		&lineage{Kind: merged, PersonID: survivor, OtherID: absorbed, Grounds: l.grounds(evidence)},
		moved,
	)
}
