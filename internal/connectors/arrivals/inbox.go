package arrivals

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/inbox"
	"cortex/internal/platform/postgres"
)

// policy can be brisk, because a reader only has to store a fact in order to confirm it.
var policy = inbox.Policy{AnswerWait: 30 * time.Second, ImportWindow: 200}

// heldFact is a row of the connectors' inbox. It is sent under the same id and time however often it goes,
// so a subscriber can tell a repeat, and an erasure reaches all that was received before it.
type heldFact struct {
	inbox.Entry `bun:",extend"`

	Type string
	Data json.RawMessage `bun:"type:jsonb"`
	// UnconfirmedBy are the services that read the fact, and have yet to say that they have applied it.
	UnconfirmedBy []string `bun:",array"`
}

// Event implements [inbox.Row].
func (f heldFact) Event() broker.Event[any] {
	event := broker.Fact{Type: f.Type, Data: f.Data}.Event(facts.Connectors, f.TenantID)
	event.ID = f.ID
	event.Time = f.CreatedAt.UTC()
	return event
}

// newHeldFact returns a row that is due at once.
func newHeldFact(tenant, submission uuid.UUID, fact broker.Fact, now time.Time) (heldFact, error) {
	data, err := json.Marshal(fact.Data)
	if err != nil {
		return heldFact{}, fmt.Errorf("encode %s: %w", fact.Type, err)
	}
	entry := inbox.Entry{
		TenantID:     tenant,
		ID:           ids.New(),
		SubmissionID: submission,
		IsImported:   fact.Type == string(facts.ContactImported),
		CreatedAt:    now,
	}
	return heldFact{Entry: entry, Type: fact.Type, Data: data, UnconfirmedBy: facts.Topology.Readers(fact.Type)}, nil
}

// Inbox sends the facts of accepted arrivals, until every service that reads one has confirmed it.
type Inbox struct {
	*inbox.Worker[heldFact]
	db *postgres.DB
}

// NewInbox returns an inbox whose worker is not yet running.
func NewInbox(config inbox.Config) Inbox {
	return Inbox{Worker: inbox.NewWorker[heldFact](config, policy), db: config.DB}
}

// Confirmations handles the queue on which a service confirms facts.
func (in Inbox) Confirmations(reader string) broker.Handler {
	confirm := func(ctx context.Context, tenant uuid.UUID, events []broker.Event[facts.Confirmation]) error {
		factIDs := make([]uuid.UUID, len(events))
		for i, event := range events {
			factIDs[i] = event.Data.FactID
		}
		return in.confirm(ctx, tenant, reader, factIDs)
	}
	return broker.HandleBatches(confirm, facts.Confirmed(reader))
}

// ConfirmOwn is for a fact that the connectors read themselves, which needs no message to confirm it.
func (in Inbox) ConfirmOwn(ctx context.Context, tenant, factID uuid.UUID) error {
	return in.confirm(ctx, tenant, facts.Connectors, []uuid.UUID{factID})
}

// confirm notes that a reader has applied some facts, and deletes those that no other reader still owes.
func (in Inbox) confirm(ctx context.Context, tenant uuid.UUID, reader string, factIDs []uuid.UUID) error {
	return in.db.InTenant(ctx, tenant, func(tx *postgres.Tx) error {
		// Rows are locked in order, because two readers' confirmations of the same facts are applied at once.
		_, err := tx.ExecContext(ctx, `
			UPDATE capture_inbox SET unconfirmed_by = array_remove(unconfirmed_by, ?1)
			WHERE id IN (SELECT id FROM capture_inbox WHERE id IN (?0) ORDER BY id FOR UPDATE);

			DELETE FROM capture_inbox WHERE id IN (?0) AND unconfirmed_by = '{}'`, bun.List(factIDs), reader)
		if err != nil {
			return fmt.Errorf("record confirmations: %w", err)
		}
		tx.AfterCommit(in.Wake) // there may be room for more imported rows
		return nil
	})
}
