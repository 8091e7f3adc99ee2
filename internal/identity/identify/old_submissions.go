package identify

import (
	"context"
	"errors"
	"fmt"

	"github.com/google/uuid"

	"cortex/internal/identity/people"
	"cortex/internal/identity/vault"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/postgres"
)

// checkBatchSize is small, since the tenant's live submissions wait for each batch.
const checkBatchSize = 100

// CheckOldSubmissions sends to review the guesses that an earlier release stored. Tenants take turns, a batch each,
// and one that fails is left for the next run. A run that is stopped loses none of the batches that it has finished.
func CheckOldSubmissions(ctx context.Context, store people.Store) error {
	var waiting []uuid.UUID
	err := store.DB.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		return tx.NewRaw(`SELECT DISTINCT tenant_id FROM submissions WHERE is_unchecked`).Scan(ctx, &waiting)
	})
	if err != nil {
		return fmt.Errorf("find unchecked submissions: %w", err)
	}

	var failures []error
	for len(waiting) > 0 {
		tenant := waiting[0]
		waiting = waiting[1:]
		var checked int
		err := store.Edit(ctx, tenant, ids.New(), func(e *people.Editor) (err error) {
			checked, err = checkBatch(ctx, e)
			return err
		})
		if err != nil {
			failures = append(failures, fmt.Errorf("tenant %s: %w", tenant, err))
			continue
		}
		if checked == checkBatchSize {
			waiting = append(waiting, tenant)
		}
	}
	return errors.Join(failures...)
}

// checkBatch stores which of the next unchecked submissions have a full name, and reviews the people of those that have
// none. It returns how many it checked.
func checkBatch(ctx context.Context, e *people.Editor) (int, error) {
	var rows []people.Submission
	err := e.NewSelect().Model(&rows).Where("is_unchecked").Order("id").Limit(checkBatchSize).Scan(ctx)
	if err != nil {
		return 0, fmt.Errorf("load unchecked submissions: %w", err)
	}
	batch := postgres.IDs(people.SubmissionIDs(rows))
	var attributes []vault.Attribute
	if err := e.NewSelect().Model(&attributes).Where("submission_id = ANY (?)", batch).Scan(ctx); err != nil {
		return 0, fmt.Errorf("load the attributes of unchecked submissions: %w", err)
	}
	// A name that has since been removed still shows that a join was no guess.
	for i := range attributes {
		attributes[i].RemovedBy = uuid.Nil
	}
	profiles, err := e.BuildSubmissionProfiles(attributes)
	if err != nil {
		return 0, err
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
		return 0, fmt.Errorf("mark submissions as checked: %w", err)
	}
	return len(rows), e.ReviewGuesses(ctx, peopleToReview...)
}
