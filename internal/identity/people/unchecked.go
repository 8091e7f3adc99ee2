package people

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/uptrace/bun/dialect/pgdialect"

	"cortex/internal/identity/vault"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/postgres"
)

// checkBatchSize is small, since the tenant's live submissions wait for each batch.
const checkBatchSize = 100

// CheckOldSubmissions sends to review the guesses that an earlier release stored. Tenants take turns, a batch each,
// and one that fails is left for the next run. A run that is stopped loses none of the batches that it has finished.
func (s Store) CheckOldSubmissions(ctx context.Context, _ time.Time) error {
	var waiting []uuid.UUID
	err := s.DB.AcrossTenants(ctx, func(tx *postgres.Tx) error {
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
		err := s.Change(ctx, tenant, ids.New(), func(l *Ledger) (err error) {
			checked, err = l.checkBatch(ctx)
			return err
		})
		if err != nil {
			failures = append(failures, fmt.Errorf("tenant %s: %w", tenant, err))
		} else if checked == checkBatchSize {
			waiting = append(waiting, tenant)
		}
	}
	return errors.Join(failures...)
}

// checkBatch notes which of some unchecked submissions have a full name, and reviews the people of those that have none.
func (l *Ledger) checkBatch(ctx context.Context) (checked int, err error) {
	var rows []submission
	if err := l.NewSelect().Model(&rows).Where("is_unchecked").Order("id").Limit(checkBatchSize).Scan(ctx); err != nil {
		return 0, fmt.Errorf("load unchecked submissions: %w", err)
	}
	batch := []uuid.UUID{}
	for _, row := range rows {
		batch = append(batch, row.ID)
	}
	var attributes []vault.Attribute
	if err := l.NewSelect().
		Model(&attributes).
		Where("submission_id = ANY (?)", pgdialect.Array(batch)).
		Scan(ctx); err != nil {
		return 0, fmt.Errorf("load their attributes: %w", err)
	}
	// A name that has since been removed still shows that a join was no guess.
	for i := range attributes {
		attributes[i].RemovedBy = uuid.Nil
	}
	said, err := l.profilesBySubmission(attributes)
	if err != nil {
		return 0, err
	}

	named, toReview := []uuid.UUID{}, []uuid.UUID{}
	for _, row := range rows {
		if said[row.ID].HasFullName() {
			named = append(named, row.ID)
		} else {
			toReview = append(toReview, row.PersonID)
		}
	}
	err = l.exec(ctx, `UPDATE submissions SET is_unchecked = false, has_full_name = id = ANY (?) WHERE id = ANY (?)`,
		pgdialect.Array(named), pgdialect.Array(batch))
	if err != nil {
		return 0, fmt.Errorf("mark submissions as checked: %w", err)
	}
	return len(rows), l.reviewGuesses(ctx, toReview...)
}
