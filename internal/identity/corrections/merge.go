// Package corrections applies what an operator says about who is who: [Merge], [Unmerge], [Detach],
// [ResolveCandidate], [RejectRelatives], [RemoveAttribute] and [CorrectAttribute]. Each applies one command.
package corrections

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/identity/matching"
	"cortex/internal/identity/mergecandidate"
	"cortex/internal/identity/people"
	"cortex/internal/platform/lists"
)

// Merge makes two people one on an operator's word, which overrides their names and any rejection.
func Merge(ctx context.Context, e *people.Editor, request facts.Merge) (touched []uuid.UUID, err error) {
	a, err := e.RequirePerson(ctx, request.A)
	if err != nil {
		return nil, err
	}
	b, err := e.RequirePerson(ctx, request.B)
	if err != nil {
		return nil, err
	}
	return []uuid.UUID{a, b}, mergeManually(ctx, e, a, b, request.WrongAttributes, people.ManualEvidence)
}

// ResolveCandidate applies an operator's approval or rejection of a merge candidate.
func ResolveCandidate(
	ctx context.Context,
	e *people.Editor,
	resolution facts.Resolution,
) (touched []uuid.UUID, err error) {
	candidate := &mergecandidate.Candidate{ID: resolution.CandidateID}
	err = e.NewSelect().Model(candidate).WherePK().Scan(ctx)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, people.NotFound("merge candidate", candidate.ID)
	}
	if err != nil {
		return nil, fmt.Errorf("load the merge candidate: %w", err)
	}
	if candidate.Status != mergecandidate.Pending {
		return nil, people.Refuse("already_resolved", "that candidate is already %s", candidate.Status)
	}

	if resolution.Decision == facts.Approved {
		touched = []uuid.UUID{candidate.PersonA, candidate.PersonB}
		evidence := matching.Evidence{Signal: matching.Signal(candidate.Signal), Confidence: candidate.Confidence}
		return touched, mergeManually(
			ctx,
			e,
			candidate.PersonA,
			candidate.PersonB,
			resolution.WrongAttributes,
			evidence,
		)
	}
	return reject(ctx, e, *candidate)
}

// reject keeps the people of each pending candidate apart for good, and returns them all.
func reject(
	ctx context.Context,
	e *people.Editor,
	candidates ...mergecandidate.Candidate,
) (touched []uuid.UUID, err error) {
	rejected := lists.Map(candidates, func(candidate mergecandidate.Candidate) uuid.UUID { return candidate.ID })
	if err := e.CloseCandidates(ctx, mergecandidate.Rejected, e.CommandID, rejected...); err != nil {
		return nil, err
	}
	touched = mergecandidate.People(candidates)
	return touched, e.ReviewGuesses(ctx, touched...)
}

// mergeManually does not override a veto. If the two have different documents or birth dates, the operator must name
// the wrong ones, which are removed.
func mergeManually(
	ctx context.Context, e *people.Editor, a, b uuid.UUID, wrongAttributes []uuid.UUID, evidence matching.Evidence,
) error {
	if a == b {
		return people.Refuse("already_merged", "they are already one person")
	}
	removed, err := removeWrongValues(ctx, e, a, b, wrongAttributes)
	if err != nil {
		return err
	}
	both, err := e.NewIndex().Profiles(ctx, a, b)
	if err != nil {
		return err
	}
	if both[0].Vetoes(both[1]) {
		return people.Refuse("veto", "they have different documents or birth dates: say which value is wrong")
	}

	// A browser stays shared for good, unless an operator says that its people are one.
	if err := e.UnshareBrowsers(ctx, a, b); err != nil {
		return err
	}
	survivor, err := e.Merge(ctx, a, b, evidence)
	if err != nil {
		return err
	}
	if err := e.RefreshCandidates(ctx, survivor); err != nil {
		return err
	}
	if err := announceCorrection(ctx, e, survivor, removed...); err != nil {
		return err
	}
	return e.ReviewGuesses(ctx, survivor)
}

// removeWrongValues refuses an attribute that belongs to neither of the two people.
func removeWrongValues(
	ctx context.Context, e *people.Editor, a, b uuid.UUID, attributes []uuid.UUID,
) ([]removedValue, error) {
	var all []removedValue
	for i, id := range attributes {
		if slices.Contains(attributes[:i], id) {
			continue
		}
		removed, err := removeValue(ctx, e, id)
		if err != nil {
			return nil, err
		}
		if removed.PersonID != a && removed.PersonID != b {
			return nil, people.NotFound("attribute", id)
		}
		all = append(all, removed)
	}
	return all, nil
}
