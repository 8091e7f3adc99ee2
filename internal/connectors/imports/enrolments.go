package imports

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"cortex/internal/connectors/intake"
	"cortex/internal/connectors/leadfile"
	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/erasure"
	"cortex/internal/shared/pii"
	"cortex/internal/shared/sealing"
)

// enrolmentBatch holds the rows of a file of enrolments that are not yet stored. Every row is sent on each load, since
// one that matched nobody before may match now. It is identity that knows a repeat.
type enrolmentBatch struct {
	store intake.Store
	run   *Import
	items []intake.Item
}

func (b *enrolmentBatch) add(row leadfile.Row) (size int) {
	b.items = append(b.items, intake.Item{
		ID:    b.store.ID(b.run.TenantID, "enrolment row", b.run.ID.String(), strconv.Itoa(row.Number)),
		Facts: func() ([]broker.Fact, error) { return b.factsOf(row) },
	})
	return len(b.items)
}

func (b *enrolmentBatch) commit(ctx context.Context) error {
	b.run.Accepted += len(b.items)
	err := erasure.WithSharedLock(ctx, b.store.DB, b.run.TenantID, func(tx *postgres.Tx) error {
		if err := b.store.AcceptIn(ctx, tx, b.run.ID, b.items); err != nil {
			return err
		}
		return b.run.saveCounts(ctx, tx)
	})
	if err != nil {
		return fmt.Errorf("store the rows: %w", err)
	}
	b.items = nil
	return nil
}

// factsOf seals the outside id with the person's values, since some colleges use the CPF for one.
func (b *enrolmentBatch) factsOf(row leadfile.Row) ([]broker.Fact, error) {
	enrolment := row.Enrolment
	fields := append(slices.Clone(row.Person),
		pii.Field{Kind: facts.ExternalIDKind, Value: pii.Text(enrolment.ExternalID)})
	sealed, err := sealing.Seal(b.store.Sealer, b.run.TenantID, b.run.ID, fields)
	if err != nil {
		return nil, fmt.Errorf("seal row %d: %w", row.Number, err)
	}
	return []broker.Fact{facts.EnrolmentRowImported.With(facts.EnrolmentRow{
		ImportID:    b.run.ID,
		Number:      row.Number,
		ActorID:     b.run.CreatedBy,
		ActorName:   b.run.ActorName,
		Noon:        enrolment.Noon,
		Product:     enrolment.Product,
		Cents:       (*int64)(enrolment.Amount),
		IsCancelled: enrolment.IsCancelled,
		Sealed:      sealed,
	})}, nil
}
