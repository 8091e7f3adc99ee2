package people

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
)

// Merge makes two people one on an operator's word, which overrides their names and any rejection.
func Merge(ctx context.Context, e *Editor, request facts.Merge) (touched []uuid.UUID, err error) {
	a, err := e.requirePerson(ctx, request.A)
	if err != nil {
		return nil, err
	}
	b, err := e.requirePerson(ctx, request.B)
	if err != nil {
		return nil, err
	}
	return []uuid.UUID{a, b}, e.mergeManually(ctx, a, b, request.WrongAttributes, manualEvidence)
}

// ResolveCandidate applies an operator's approval or rejection of a merge candidate.
func ResolveCandidate(ctx context.Context, e *Editor, resolution facts.Resolution) (touched []uuid.UUID, err error) {
	candidate := &mergecandidate.Candidate{ID: resolution.CandidateID}
	err = e.NewSelect().Model(candidate).WherePK().Scan(ctx)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, notFound("merge candidate", candidate.ID)
	}
	if err != nil {
		return nil, fmt.Errorf("load the merge candidate: %w", err)
	}
	if candidate.Status != mergecandidate.Pending {
		return nil, refuse("already_resolved", "that candidate is already %s", candidate.Status)
	}

	touched = []uuid.UUID{candidate.PersonA, candidate.PersonB}
	if resolution.Decision == facts.Approved {
		evidence := matching.Evidence{Signal: matching.Signal(candidate.Signal), Confidence: candidate.Confidence}
		return touched, e.mergeManually(ctx, candidate.PersonA, candidate.PersonB, resolution.WrongAttributes, evidence)
	}
	if err := e.closeCandidates(ctx, mergecandidate.Rejected, e.commandID, candidate.ID); err != nil {
		return nil, err
	}
	return touched, e.reviewGuesses(ctx, touched...)
}

// mergeManually does not override a veto. If the two have different documents or birth dates, the operator must name
// the wrong ones, which are removed.
func (e *Editor) mergeManually(
	ctx context.Context, a, b uuid.UUID, wrongAttributes []uuid.UUID, evidence matching.Evidence,
) error {
	if a == b {
		return refuse("already_merged", "they are already one person")
	}
	if err := e.removeWrongValues(ctx, a, b, wrongAttributes); err != nil {
		return err
	}
	both, err := e.loadProfiles(ctx, a, b)
	if err != nil {
		return err
	}
	if both[0].Vetoes(both[1]) {
		return refuse("veto", "they have different documents or birth dates: say which value is wrong")
	}

	// A browser stays shared for good, unless an operator says that its people are one.
	if err := e.unshareBrowsers(ctx, a, b); err != nil {
		return err
	}
	survivor, err := e.merge(ctx, a, b, evidence)
	if err != nil {
		return err
	}
	if err := e.refreshCandidates(ctx, survivor); err != nil {
		return err
	}
	return e.reviewGuesses(ctx, survivor)
}

// removeWrongValues refuses an attribute that belongs to neither of the two people.
func (e *Editor) removeWrongValues(ctx context.Context, a, b uuid.UUID, attributes []uuid.UUID) error {
	for i, id := range attributes {
		if slices.Contains(attributes[:i], id) {
			continue
		}
		removed, err := e.removeValue(ctx, id)
		if err != nil {
			return err
		}
		if removed.PersonID != a && removed.PersonID != b {
			return notFound("attribute", id)
		}
	}
	return nil
}
