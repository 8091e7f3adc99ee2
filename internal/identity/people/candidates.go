package people

import (
	"context"
	"fmt"
	"slices"

	"github.com/google/uuid"

	"cortex/internal/identity/matching"
	"cortex/internal/identity/mergecandidate"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/postgres"
)

// newCandidate returns a pending candidate for a person and the one to whom the evidence points.
func (e *Editor) newCandidate(person uuid.UUID, evidence matching.Evidence) mergecandidate.Candidate {
	a, b := mergecandidate.Pair(person, evidence.Person)
	return mergecandidate.Candidate{
		ID:       ids.New(),
		TenantID: e.Tenant,
		PersonA:  a,
		PersonB:  b,
		Grounds:  e.Grounds(evidence),
		SignalOn: evidence.On,
		Status:   mergecandidate.Pending,
	}
}

// candidatesOf returns a merge candidate for each pair that the matcher could not decide.
func (e *Editor) candidatesOf(person uuid.UUID, choice matching.Choice) []mergecandidate.Candidate {
	var candidates []mergecandidate.Candidate
	for _, evidence := range choice.ToReview {
		candidates = append(candidates, e.newCandidate(person, evidence))
	}
	if choice.Rivals != nil {
		candidates = append(candidates, e.newCandidate(choice.Rivals[0], matching.Evidence{
			Person:     choice.Rivals[1],
			Signal:     matching.Ambiguous,
			Confidence: e.Settings.Weights[matching.Suspicion],
		}))
	}
	return candidates
}

// queueAndStore is [Index.Queue] for a change that is not part of a run of submissions.
func (x *Index) queueAndStore(ctx context.Context, person uuid.UUID, choice matching.Choice) error {
	changed, err := x.Queue(ctx, person, choice)
	if err != nil {
		return err
	}
	return x.editor.StoreCandidates(ctx, changed)
}

// StoreCandidates stores what one or more calls of [Index.Queue] returned, in order.
func (e *Editor) StoreCandidates(ctx context.Context, candidates []mergecandidate.Candidate) error {
	candidates = mergecandidate.Combine(candidates)
	if len(candidates) == 0 {
		return nil
	}
	if err := e.assignHouseholds(ctx, candidates); err != nil {
		return err
	}

	_, err := e.NewInsert().Model(&candidates).
		On("CONFLICT (id, tenant_id) DO UPDATE").
		Set("signal = excluded.signal").
		Set("signal_on = excluded.signal_on").
		Set("confidence = excluded.confidence").
		Set("weights_version = excluded.weights_version").
		Set("kind = excluded.kind").
		Set("score = excluded.score").
		Set("clues = excluded.clues").
		Set("household_id = excluded.household_id").
		Set("updated_at = now()").
		Returning("NULL").
		Exec(ctx)
	if err != nil {
		return fmt.Errorf("queue merge candidates: %w", err)
	}
	return nil
}

// RefreshCandidates brings the queue up to date for people whom a correction has changed. It merges nobody, so that
// the change is exactly what was asked for. Even a certain match is only queued.
func (e *Editor) RefreshCandidates(ctx context.Context, people ...uuid.UUID) error {
	for _, person := range people {
		index := e.NewIndex()
		choice, err := index.Choose(ctx, person)
		if err != nil {
			return err
		}
		if choice.HasMatch() {
			choice.ToReview = append(choice.ToReview, choice.Match)
		}
		indexed := index.people[person]
		outdated := mergecandidate.Outdated(indexed.pending, person, choice.ToReview)
		indexed.pending = slices.DeleteFunc(indexed.pending, func(candidate mergecandidate.Candidate) bool {
			return slices.Contains(outdated, candidate.ID)
		})
		if err := e.CloseCandidates(ctx, mergecandidate.Superseded, uuid.Nil, outdated...); err != nil {
			return err
		}
		if err := index.queueAndStore(ctx, person, choice); err != nil {
			return err
		}
	}
	return nil
}

// KeepApart records for good that somebody who has been separated is neither the person whom they had been put with,
// nor the survivor that this person now stands for.
func (e *Editor) KeepApart(ctx context.Context, separated, putWith, survivor uuid.UUID) error {
	for _, other := range slices.Compact([]uuid.UUID{putWith, survivor}) {
		rejection := e.newCandidate(separated, matching.Evidence{Person: other, Signal: matching.Manual})
		rejection.Status = mergecandidate.Rejected
		rejection.CommandID = e.CommandID
		if _, err := e.NewInsert().Model(&rejection).Exec(ctx); err != nil {
			return fmt.Errorf("store a rejection: %w", err)
		}
	}
	return e.RefreshCandidates(ctx, survivor, separated)
}

// updateCandidatesAfterMerge applies [mergecandidate.AfterMerge]. The absorbed person must already stand for the
// survivor.
func (e *Editor) updateCandidatesAfterMerge(ctx context.Context, survivor, absorbed uuid.UUID) error {
	pending, err := e.loadPendingCandidates(ctx, survivor, absorbed)
	if err != nil {
		return err
	}
	if len(pending) == 0 {
		return nil
	}
	var keptApart []uuid.UUID
	if err := e.NewRaw(`SELECT unnest(kept_apart_from(?))`, survivor).Scan(ctx, &keptApart); err != nil {
		return fmt.Errorf("load the survivor's rejections: %w", err)
	}

	changes := mergecandidate.AfterMerge(pending, survivor, absorbed, keptApart)
	if err := e.CloseCandidates(ctx, mergecandidate.Merged, e.CommandID, changes.Merged...); err != nil {
		return err
	}
	// A pair can be pending only once, so the duplicates are closed before the rest move.
	if err := e.CloseCandidates(ctx, mergecandidate.Superseded, uuid.Nil, changes.Superseded...); err != nil {
		return err
	}
	if len(changes.Moved) == 0 {
		return nil
	}
	if err := e.moveCandidatesToSurvivors(ctx, changes.Moved); err != nil {
		return err
	}
	return e.joinHouseholdsOf(ctx, survivor)
}

// loadPendingCandidates returns the pending candidates that name any of the people.
func (e *Editor) loadPendingCandidates(ctx context.Context, people ...uuid.UUID) ([]mergecandidate.Candidate, error) {
	var pending []mergecandidate.Candidate
	err := e.NewSelect().Model(&pending).
		Where("status = ?", mergecandidate.Pending).
		Where("person_a = ANY (?people) OR person_b = ANY (?people)", postgres.Args{"people": postgres.IDs(people)}).
		Scan(ctx)
	if err != nil {
		return nil, fmt.Errorf("load pending merge candidates: %w", err)
	}
	return pending, nil
}

// CloseCandidates gives pending candidates their final status. commandID is zero unless an operator decided them.
func (e *Editor) CloseCandidates(
	ctx context.Context, status mergecandidate.Status, commandID uuid.UUID, candidates ...uuid.UUID,
) error {
	if len(candidates) == 0 {
		return nil
	}
	_, err := e.ExecContext(ctx, `
		UPDATE merge_candidates
		SET status = ?status, command_id = ?command_id, updated_at = now()
		WHERE id = ANY (?candidates)`,
		postgres.Args{
			"status":     status,
			"command_id": uuid.NullUUID{UUID: commandID, Valid: commandID != uuid.Nil},
			"candidates": postgres.IDs(candidates),
		})
	if err != nil {
		return fmt.Errorf("mark merge candidates as %s: %w", status, err)
	}
	return nil
}

// moveCandidatesToSurvivors makes candidates name the people whom their ids now stand for.
func (e *Editor) moveCandidatesToSurvivors(ctx context.Context, candidates []uuid.UUID) error {
	_, err := e.ExecContext(ctx, `
		UPDATE merge_candidates
		SET person_a = least(survivor(person_a), survivor(person_b)),
			person_b = greatest(survivor(person_a), survivor(person_b)),
			updated_at = now()
		WHERE id = ANY (?)`,
		postgres.IDs(candidates))
	if err != nil {
		return fmt.Errorf("move merge candidates to the survivor: %w", err)
	}
	return nil
}
