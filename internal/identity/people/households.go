package people

import (
	"context"
	"fmt"
	"slices"

	"github.com/google/uuid"

	"cortex/internal/identity/matching"
	"cortex/internal/identity/mergecandidate"
	"cortex/internal/platform/lists"
	"cortex/internal/platform/postgres"
)

// assignHouseholds gives its household to each of some candidates that are about to be stored.
func (e *Editor) assignHouseholds(ctx context.Context, candidates []mergecandidate.Candidate) error {
	for i := range candidates {
		candidates[i].HouseholdID = uuid.Nil // What the index had read may since have joined another.
	}
	relatives, _ := lists.Partition(candidates, func(c mergecandidate.Candidate) bool {
		return c.Kind == matching.Relatives
	})
	if len(relatives) == 0 {
		return nil
	}
	stored, err := e.loadPendingCandidates(ctx, mergecandidate.People(relatives)...)
	if err != nil {
		return err
	}
	households := mergecandidate.GroupHouseholds(slices.Concat(stored, relatives))
	for i, candidate := range candidates {
		candidates[i].HouseholdID = households.Of(candidate)
	}
	return e.joinHouseholds(ctx, stored, households)
}

// joinHouseholdsOf makes one household of those that a person is in, as after a merge.
func (e *Editor) joinHouseholdsOf(ctx context.Context, person uuid.UUID) error {
	stored, err := e.loadPendingCandidates(ctx, person)
	if err != nil {
		return err
	}
	return e.joinHouseholds(ctx, stored, mergecandidate.GroupHouseholds(stored))
}

// joinHouseholds finds the stored candidates whose household has joined another, and moves the whole of it.
func (e *Editor) joinHouseholds(
	ctx context.Context, stored []mergecandidate.Candidate, households mergecandidate.Households,
) error {
	var from, to []uuid.UUID
	for _, candidate := range stored {
		household := households.Of(candidate)
		if household != candidate.HouseholdID && !slices.Contains(from, candidate.HouseholdID) {
			from = append(from, candidate.HouseholdID)
			to = append(to, household)
		}
	}
	if len(from) == 0 {
		return nil
	}
	_, err := e.ExecContext(ctx, `
		UPDATE merge_candidates
		SET household_id = (?to::uuid[])[array_position(?from::uuid[], household_id)], updated_at = now()
		WHERE tenant_id = ?tenant_id AND status = 'pending' AND household_id = ANY (?from::uuid[])`,
		postgres.Args{"tenant_id": e.Tenant, "from": postgres.IDs(from), "to": postgres.IDs(to)})
	if err != nil {
		return fmt.Errorf("join households: %w", err)
	}
	return nil
}
