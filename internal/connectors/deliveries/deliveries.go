// Package deliveries tells CRMs of submissions, and ad platforms of conversions. A delivery is
// only a pointer: whom it is about, and whether they consent, is read each time that it is sent.
package deliveries

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/facts"
	"cortex/internal/platform/page"
	"cortex/internal/platform/postgres"
)

// Kind is what a delivery tells of.
type Kind string

// The kinds. Only a CRM is sent a Submission.
const (
	Submission Kind = "submission"
	Lead       Kind = "lead"
	Purchase   Kind = "purchase"
	Test       Kind = "test"
)

// Status is where a delivery stands.
type Status string

// The statuses.
const (
	Pending   Status = "pending"
	Delivered Status = "delivered"
	Skipped   Status = "skipped"
	Failed    Status = "failed"
)

// Delivery is one thing to tell one destination.
type Delivery struct {
	bun.BaseModel `bun:"deliveries,alias:delivery"`

	ID           uuid.UUID `bun:",pk"`
	TenantID     uuid.UUID
	ConnectorID  uuid.UUID
	Kind         Kind
	SubmissionID uuid.UUID `bun:",nullzero"`
	LeadID       uuid.UUID `bun:",nullzero"`
	OrderKey     uuid.UUID `bun:",nullzero"`
	OccurredAt   time.Time
	URL          string
	Sale         facts.Sale `bun:"type:jsonb"`
	IsImported   bool

	Status         Status
	Reason, Detail string
	Attempts       int
	WasSent        bool
	TryingSince    time.Time `bun:",nullzero"`
	NextAttemptAt  time.Time `bun:",nullzero"`
	LeasedUntil    time.Time `bun:",nullzero"`
	CreatedAt      time.Time `bun:",nullzero"`
	UpdatedAt      time.Time `bun:",nullzero"`
}

// Cursor implements [page.Row].
func (d Delivery) Cursor() page.Cursor { return page.Cursor{At: d.CreatedAt, ID: d.ID} }

// List returns a tenant's deliveries, newest first. A zero connector or status is any.
func List(
	ctx context.Context,
	db *postgres.DB,
	tenant, connector uuid.UUID,
	status Status,
	request page.Request,
) (all []Delivery, err error) {
	err = db.InTenant(ctx, tenant, func(tx *postgres.Tx) error {
		return tx.NewSelect().Model(&all).Where("?0 OR connector_id = ?1", connector == uuid.Nil, connector).
			Where("?0 = '' OR status = ?0", status).Apply(request.Of("created_at", "id")).Scan(ctx)
	})
	return all, err
}

// Find returns a delivery, or nil.
func Find(ctx context.Context, db *postgres.DB, tenant, id uuid.UUID) (*Delivery, error) {
	d := &Delivery{ID: id}
	err := db.InTenant(ctx, tenant, func(tx *postgres.Tx) error { return tx.NewSelect().Model(d).WherePK().Scan(ctx) })
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return d, err
}
