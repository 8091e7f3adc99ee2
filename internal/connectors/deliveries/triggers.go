package deliveries

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/connectors/connector"
	"cortex/internal/facts"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/configcopy"
	"cortex/internal/shared/erasure"
)

// catchUpBatch is how many missed triggers become deliveries in one statement.
const catchUpBatch = 1000

// trigger is a submission, a purchase, an enrolment or a stage, which causes deliveries. It is kept for some days,
// because the settings of a destination that was made before it may reach this service after it. Its table is named
// occasions.
type trigger struct {
	bun.BaseModel `bun:"occasions,alias:occasion"`

	ID           uuid.UUID
	TenantID     uuid.UUID
	SubmissionID uuid.UUID `bun:",nullzero"`
	LeadID       uuid.UUID `bun:",nullzero"`
	OrderKey     uuid.UUID `bun:",nullzero"`
	ReportID     uuid.UUID `bun:",nullzero"`
	Stage        facts.LeadState
	IsPurchase   bool
	Channel      facts.Channel
	URL          string
	Sale         facts.Sale `bun:"type:jsonb"`
	OccurredAt   time.Time
	// PublishedAt is when the trigger's fact was written.
	PublishedAt time.Time `bun:"told_at"`
}

// kindFor returns the kind of delivery that a vendor gets, or "" if it gets none. A CRM gets every submission
// that was not born in a CRM.
func (t trigger) kindFor(vendor connector.Vendor) Kind {
	kind := t.kind()
	switch {
	case vendor.CRM != nil && kind == Submission && t.Channel != facts.CRM:
		return Submission
	case vendor.Conversions == nil, kind == Stage && !vendor.Conversions.HasStages:
		return ""
	case kind != Submission:
		return kind
	case t.Channel == facts.Web, t.Channel == facts.Webhook:
		// Only the tenant's own form is a lead conversion. A platform has already counted a lead of its own forms.
		return FormConversion
	default:
		return ""
	}
}

func (t trigger) kind() Kind {
	switch {
	case t.IsPurchase:
		return Purchase
	case t.ReportID != uuid.Nil:
		return Enrolment
	case t.Stage != "":
		return Stage
	default:
		return Submission
	}
}

// triggerID is the same for every report of the thing that a key names.
func (q Queue) triggerID(tenant uuid.UUID, key string) uuid.UUID {
	return uuid.UUID(q.Hasher.Hash(tenant, "occasion", key))
}

// addTriggers stores triggers and makes their deliveries. A second trigger with the same id adds nothing.
func (q Queue) addTriggers(ctx context.Context, tx *postgres.Tx, added ...trigger) error {
	for i := range added {
		added[i].TenantID = tx.Tenant
	}
	if _, err := tx.NewInsert().Model(&added).On("CONFLICT DO NOTHING").Returning("NULL").Exec(ctx); err != nil {
		return fmt.Errorf("store the triggers: %w", err)
	}
	connectors, err := configcopy.All(ctx, tx, facts.ConnectorConfig)
	if err != nil {
		return fmt.Errorf("load the connectors: %w", err)
	}
	var all []Delivery
	for _, to := range connectors {
		all = append(all, q.deliveriesFor(to, added...)...)
	}
	return q.enqueue(ctx, tx, all)
}

// CatchUp runs in the transaction that stores a connector's settings. If they are its first, it makes the deliveries
// for what has happened since the connector was made.
func (q Queue) CatchUp(ctx context.Context, tx *postgres.Tx) error {
	// now() is the start of this transaction, so it matches only a row that this transaction inserted.
	var added configcopy.Whole[facts.Connector]
	err := tx.NewSelect().Model(&added).Where("kind = ? AND created_at = now()", facts.ConnectorConfig).Scan(ctx)
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("look for a new connector: %w", err)
	}

	// Under this lock, each trigger is either committed by now or will find the connector.
	if err := erasure.Lock(ctx, tx); err != nil {
		return fmt.Errorf("lock the triggers: %w", err)
	}
	var missed []trigger
	err = tx.NewSelect().Model(&missed).Where("told_at >= ?", ids.Time(added.ID)).Order("told_at").Scan(ctx)
	if err != nil {
		return fmt.Errorf("load the missed triggers: %w", err)
	}
	for batch := range slices.Chunk(missed, catchUpBatch) {
		if err := q.enqueue(ctx, tx, q.deliveriesFor(added, batch...)); err != nil {
			return err
		}
	}
	return nil
}

// deliveriesFor returns a connector's deliveries for those triggers that it wants. Their ids are derived, so making
// one a second time adds nothing.
func (q Queue) deliveriesFor(to configcopy.Whole[facts.Connector], triggers ...trigger) []Delivery {
	vendor := q.Vendors.Find(to.Config.Kind)
	var all []Delivery
	for _, cause := range triggers {
		kind := cause.kindFor(vendor)
		if kind == "" {
			continue
		}
		all = append(all, Delivery{
			ID:           q.deliveryID(to.TenantID, to.ID, cause.ID),
			TenantID:     to.TenantID,
			ConnectorID:  to.ID,
			Kind:         kind,
			Status:       Pending,
			IsImported:   cause.Channel == facts.Import,
			SubmissionID: cause.SubmissionID,
			LeadID:       cause.LeadID,
			OrderKey:     cause.OrderKey,
			ReportID:     cause.ReportID,
			Stage:        cause.Stage,
			OccurredAt:   cause.OccurredAt,
			URL:          cause.URL,
			Sale:         cause.Sale,
		})
	}
	return all
}

func (q Queue) deliveryID(tenant, connectorID, triggerID uuid.UUID) uuid.UUID {
	return uuid.UUID(q.Hasher.Hash(tenant, "delivery", connectorID.String()+triggerID.String()))
}

func (q Queue) enqueue(ctx context.Context, tx *postgres.Tx, all []Delivery) error {
	if len(all) == 0 {
		return nil
	}
	tx.AfterCommit(q.Wake)
	if _, err := tx.NewInsert().Model(&all).On("CONFLICT DO NOTHING").Returning("NULL").Exec(ctx); err != nil {
		return fmt.Errorf("add deliveries: %w", err)
	}
	return nil
}
