package people

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/facts"
	"cortex/internal/identity/matching"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/page"
	"cortex/internal/shared/pii"
)

// CandidateStatus is where a merge candidate stands.
type CandidateStatus string

// The statuses.
const (
	Pending  CandidateStatus = "pending"
	Merged   CandidateStatus = "merged"
	Rejected CandidateStatus = "rejected"
	// Superseded means that a merge or a rejection elsewhere has answered it.
	Superseded CandidateStatus = "superseded"
)

// Candidate is two people who may be one.
type Candidate struct {
	bun.BaseModel `bun:"merge_candidates,alias:candidate"`
	facts.Grounds

	ID        uuid.UUID `bun:",pk"`
	TenantID  uuid.UUID
	PersonA   uuid.UUID `bun:"person_a"`
	PersonB   uuid.UUID `bun:"person_b"`
	SignalOn  pii.Kind
	Status    CandidateStatus
	CommandID uuid.UUID `bun:",nullzero"`
	CreatedAt time.Time `bun:",nullzero"`
}

// Cursor implements [page.Row].
func (c Candidate) Cursor() page.Cursor { return page.Cursor{At: c.CreatedAt, ID: c.ID} }

func (l *Ledger) candidate(person uuid.UUID, evidence matching.Evidence, status CandidateStatus) Candidate {
	a, b := person, evidence.Person
	if ids.Compare(a, b) > 0 {
		a, b = b, a
	}
	return Candidate{
		ID:       ids.New(),
		TenantID: l.Tenant,
		PersonA:  a,
		PersonB:  b,
		Grounds:  l.grounds(evidence),
		SignalOn: evidence.On,
		Status:   status,
	}
}

// queue puts a choice's doubts before an operator. A pair that is already waiting keeps its strongest signal.
func (l *Ledger) queue(ctx context.Context, person uuid.UUID, choice matching.Choice) error {
	var candidates []Candidate
	for _, doubt := range choice.Doubts {
		candidates = append(candidates, l.candidate(person, doubt, Pending))
	}
	if choice.Rivals != nil {
		rivalry := matching.Evidence{
			Person:     choice.Rivals[1],
			Signal:     matching.Ambiguous,
			Confidence: l.settings.Weights[matching.Suspicion],
		}
		candidates = append(candidates, l.candidate(choice.Rivals[0], rivalry, Pending))
	}
	if len(candidates) == 0 {
		return nil
	}
	_, err := l.NewInsert().Model(&candidates).On("CONFLICT (person_a, person_b) WHERE status = 'pending' DO UPDATE").
		Set("signal = excluded.signal, signal_on = excluded.signal_on, confidence = excluded.confidence, weights_version = excluded.weights_version").
		Where("excluded.confidence > candidate.confidence").Returning("NULL").Exec(ctx)
	return err
}

// requeue refreshes the doubts about people whom an operator has changed. It merges
// nobody, so that the change is exactly what was asked for; a match is queued like a doubt.
func (l *Ledger) requeue(ctx context.Context, people ...uuid.UUID) error {
	for _, person := range people {
		choice, err := l.choose(ctx, person)
		if err != nil {
			return err
		}
		if choice.Match.Person != uuid.Nil {
			choice.Doubts = append(choice.Doubts, choice.Match)
		}
		// What was waiting may have rested on values that have since gone.
		doubted := []uuid.UUID{uuid.Nil}
		for _, doubt := range choice.Doubts {
			doubted = append(doubted, doubt.Person)
		}
		err = l.exec(ctx, `
			UPDATE merge_candidates SET status = 'superseded', updated_at = now()
			WHERE status = 'pending' AND signal <> ?2 AND (person_a = ?0 AND person_b NOT IN (?1) OR person_b = ?0 AND person_a NOT IN (?1))`,
			person, bun.List(doubted), matching.Ambiguous)
		if err == nil {
			err = l.queue(ctx, person, choice)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// keepApart records, for good, that who has left is not the person whom they had
// been put with, nor the survivor that this person now stands for.
func (l *Ledger) keepApart(ctx context.Context, left, putWith, survivor uuid.UUID) error {
	for _, other := range slices.Compact([]uuid.UUID{putWith, survivor}) {
		rejection := l.candidate(left, matching.Evidence{Person: other, Signal: matching.Manual}, Rejected)
		rejection.CommandID = l.command
		if _, err := l.NewInsert().Model(&rejection).Exec(ctx); err != nil {
			return err
		}
	}
	return l.requeue(ctx, survivor, left)
}

// closeCandidates follows a merge: the pair's own candidate is merged, and the
// absorbed person's others pass to the survivor, unless that has already been asked or answered.
func (l *Ledger) closeCandidates(ctx context.Context, survivor, absorbed uuid.UUID) error {
	return l.exec(ctx, `
		UPDATE merge_candidates SET status = 'merged', command_id = ?2, updated_at = now()
		WHERE status = 'pending' AND person_a IN (?0, ?1) AND person_b IN (?0, ?1);

		WITH waiting AS (
			SELECT id, confidence, CASE WHEN person_a IN (?0, ?1) THEN person_b ELSE person_a END AS other
			FROM merge_candidates WHERE status = 'pending' AND (person_a IN (?0, ?1) OR person_b IN (?0, ?1))
		)
		UPDATE merge_candidates SET status = 'superseded', updated_at = now() WHERE id IN (
			SELECT id FROM waiting w WHERE other = ANY ((SELECT kept_apart_from(?0))::uuid[])
				OR EXISTS (SELECT FROM waiting WHERE other = w.other AND (confidence, w.id) > (w.confidence, id)));

		UPDATE merge_candidates SET updated_at = now(),
			person_a = least(survivor(person_a), survivor(person_b)), person_b = greatest(survivor(person_a), survivor(person_b))
		WHERE status = 'pending' AND (person_a = ?1 OR person_b = ?1)`,
		survivor, absorbed, uuid.NullUUID{UUID: l.command, Valid: l.command != uuid.Nil})
}

// Resolve applies an operator's answer to a candidate.
func (l *Ledger) Resolve(ctx context.Context, resolution facts.Resolution) (touched []uuid.UUID, err error) {
	candidate := &Candidate{ID: resolution.CandidateID}
	err = l.NewSelect().Model(candidate).WherePK().Scan(ctx)
	touched = []uuid.UUID{candidate.PersonA, candidate.PersonB}
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return nil, unknown("merge candidate", candidate.ID)
	case err != nil:
		return nil, err
	case candidate.Status != Pending:
		return nil, refuse("already_resolved", "that candidate is already %s", candidate.Status)
	case resolution.Decision == facts.Approved:
		evidence := matching.Evidence{Signal: matching.Signal(candidate.Signal), Confidence: candidate.Confidence}
		return touched, l.mergeByHand(ctx, candidate.PersonA, candidate.PersonB, resolution.WrongAttributes, evidence)
	}
	err = l.exec(ctx, `UPDATE merge_candidates SET status = ?, command_id = ?, updated_at = now() WHERE id = ?`,
		Rejected, l.command, candidate.ID)
	if err != nil {
		return nil, err
	}
	return touched, l.reviewGuesses(ctx, touched...)
}
