package deliveries

import (
	"context"
	"slices"
	"time"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/erasure"
	"cortex/internal/shared/replica"
)

// occasion is something that destinations are told of. It is kept for some days, since
// the settings of a destination that was made before it may arrive after it.
type occasion struct {
	ID           uuid.UUID
	TenantID     uuid.UUID
	SubmissionID uuid.UUID `bun:",nullzero"`
	LeadID       uuid.UUID `bun:",nullzero"`
	OrderKey     uuid.UUID `bun:",nullzero"`
	IsPurchase   bool
	Channel      facts.Channel
	URL          string
	Sale         facts.Sale `bun:"type:jsonb"`
	// ToldAt is when its fact was written.
	OccurredAt, ToldAt time.Time
}

// kindFor is empty for a connector that is not told. A CRM hears of every submission, but
// only a form is a lead conversion: a message, a purchase's buyer and an old list are not.
func (o occasion) kindFor(to facts.ConnectorKind) Kind {
	switch {
	case to == facts.CRM && !o.IsPurchase:
		return Submission
	case to.IsAdPlatform() && o.IsPurchase:
		return Purchase
	case to.IsAdPlatform() && (o.Channel == facts.Web || o.Channel == facts.Webhook):
		return Lead
	}
	return ""
}

// add keeps an occasion and makes its deliveries. One cause makes one, however often it is told.
func (q Queue) add(ctx context.Context, tx *postgres.Tx, o occasion, cause string) error {
	o.TenantID, o.ID = tx.Tenant, uuid.UUID(q.Hasher.Hash(tx.Tenant, "occasion", cause))
	if _, err := tx.NewInsert().Model(&o).On("CONFLICT DO NOTHING").Returning("NULL").Exec(ctx); err != nil {
		return err
	}
	connectors, err := replica.All(ctx, tx, facts.ConnectorConfig)
	if err != nil {
		return err
	}
	return q.tell(ctx, tx, connectors, []occasion{o})
}

// CatchUp gives a connector whose first settings this transaction stored what has happened since it was made.
func (q Queue) CatchUp(ctx context.Context, tx *postgres.Tx) error {
	var arrived []replica.Whole[facts.Connector] // one at most: now() is the transaction's own
	err := tx.NewSelect().Model(&arrived).Where("kind = ? AND created_at = now()", facts.ConnectorConfig).Scan(ctx)
	if err != nil || len(arrived) == 0 {
		return err
	}
	// With this lock, each occasion is either committed by now or will find the connector.
	if err := erasure.Lock(ctx, tx); err != nil {
		return err
	}
	var missed []occasion
	if err := tx.NewSelect().
		Model(&missed).
		Where("told_at >= ?", ids.Time(arrived[0].ID)).
		Order("told_at").
		Scan(ctx); err != nil {
		return err
	}
	for some := range slices.Chunk(missed, 1000) {
		if err := q.tell(ctx, tx, arrived, some); err != nil {
			return err
		}
	}
	return nil
}

func (q Queue) tell(
	ctx context.Context,
	tx *postgres.Tx,
	connectors []replica.Whole[facts.Connector],
	occasions []occasion,
) error {
	var rows []Delivery
	for _, connector := range connectors {
		for _, o := range occasions {
			if kind := o.kindFor(connector.Config.Kind); kind != "" {
				rows = append(rows, Delivery{
					ID: uuid.UUID(
						q.Hasher.Hash(tx.Tenant, "delivery", connector.ID.String()+o.ID.String()),
					),
					TenantID:     tx.Tenant,
					ConnectorID:  connector.ID,
					Kind:         kind,
					Status:       Pending,
					IsImported:   o.Channel == facts.Import,
					SubmissionID: o.SubmissionID,
					LeadID:       o.LeadID,
					OccurredAt:   o.OccurredAt,
					URL:          o.URL,
					Sale:         o.Sale,
					OrderKey:     o.OrderKey,
				})
			}
		}
	}
	if len(rows) == 0 {
		return nil
	}
	tx.AfterCommit(q.Wake)
	_, err := tx.NewInsert().Model(&rows).On("CONFLICT DO NOTHING").Returning("NULL").Exec(ctx)
	return err
}
