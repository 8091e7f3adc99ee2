package identify

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"cortex/internal/identity/people"
	"cortex/internal/identity/vault"
	"cortex/internal/platform/postgres"
)

// checkBatchSize is small, since the tenant's live submissions wait for each batch.
const checkBatchSize = 100

// CheckOldSubmissions sends to review the guesses that an earlier release stored.
func CheckOldSubmissions(ctx context.Context, store people.Store) error {
	return store.EditInTurns(ctx, `SELECT DISTINCT tenant_id FROM submissions WHERE is_unchecked`, checkBatch)
}

// checkBatch stores which of the next unchecked submissions have a full name, and reviews the people of those that have
// none.
func checkBatch(ctx context.Context, e *people.Editor) (hasMore bool, err error) {
	var rows []people.Submission
	err = e.NewSelect().Model(&rows).Where("is_unchecked").Order("id").Limit(checkBatchSize).Scan(ctx)
	if err != nil {
		return false, fmt.Errorf("load unchecked submissions: %w", err)
	}
	batch := postgres.IDs(people.SubmissionIDs(rows))
	var attributes []vault.Attribute
	if err := e.NewSelect().Model(&attributes).Where("submission_id = ANY (?)", batch).Scan(ctx); err != nil {
		return false, fmt.Errorf("load the attributes of unchecked submissions: %w", err)
	}
	// A name that has since been removed still shows that a join was no guess.
	for i := range attributes {
		attributes[i].RemovedBy = uuid.Nil
	}
	profiles, err := e.BuildSubmissionProfiles(attributes)
	if err != nil {
		return false, err
	}

	var withFullName, peopleToReview []uuid.UUID
	for _, row := range rows {
		if profiles[row.ID].HasFullName() {
			withFullName = append(withFullName, row.ID)
		} else {
			peopleToReview = append(peopleToReview, row.PersonID)
		}
	}
	_, err = e.ExecContext(ctx, `
		UPDATE submissions
		SET is_unchecked = false, has_full_name = (id = ANY (?with_full_name))
		WHERE id = ANY (?batch)`,
		postgres.Args{"with_full_name": postgres.IDs(withFullName), "batch": batch})
	if err != nil {
		return false, fmt.Errorf("mark submissions as checked: %w", err)
	}
	return len(rows) == checkBatchSize, e.ReviewGuesses(ctx, peopleToReview...)
}
