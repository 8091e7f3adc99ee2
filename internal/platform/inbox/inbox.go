// Package inbox keeps what a service has acknowledged until the service that needs it has answered for it.
// The broker's confirm is not an answer: a row is sent again until one comes, and this package drops none.
//
// Tracking and the connectors each have a table named capture_inbox, with the columns of [Entry] and some of
// their own. Each service writes its rows, and takes them out when they are answered. This package does the rest.
// Begin with [Worker], which sends the rows that are due.
package inbox

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/platform/broker"
	"cortex/internal/platform/postgres"
)

const table = "capture_inbox"

// Status is where a row stands.
type Status string

// The statuses of a row that has not been answered.
const (
	Pending Status = "pending"
	// Retained rows got no answer in a day. They are no longer sent, but a late answer still counts.
	Retained Status = "dlq_retained"
)

// Entry is the columns that every inbox has.
type Entry struct {
	bun.BaseModel `bun:"capture_inbox"`

	TenantID uuid.UUID `bun:",pk,type:uuid"`
	ID       uuid.UUID `bun:",pk,type:uuid"`
	// SubmissionID is zero for a row that is about no submission, such as the move of a card.
	SubmissionID uuid.UUID `bun:",nullzero"`
	// IsImported rows are sent after the others.
	IsImported bool
	// LaneID parts a tenant's rows into series that take turns, such as one for each import. It may be zero.
	LaneID    uuid.UUID
	CreatedAt time.Time
	Schedule
}

// InboxEntry lets a type that embeds an Entry be a [Row].
func (e Entry) InboxEntry() Entry { return e }

// Row is one service's row. It embeds [Entry].
type Row interface {
	InboxEntry() Entry
	// Event returns the fact to send.
	Event() broker.Event[any]
}

// ResendRetained gives each of the tenant's retained rows one more try.
func ResendRetained(ctx context.Context, tx *postgres.Tx) error {
	_, err := tx.NewUpdate().Table(table).
		Set("status = ?, next_attempt_at = now(), updated_at = now()", Pending).
		Where("status = ?", Retained).
		Exec(ctx)
	if err != nil {
		return fmt.Errorf("resend retained rows: %w", err)
	}
	return nil
}
