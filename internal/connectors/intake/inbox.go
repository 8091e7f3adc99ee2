package intake

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/inbox"
	"cortex/internal/platform/postgres"
)

// policy waits only briefly for an answer, because a reader only has to store a fact in order to confirm it.
var policy = inbox.Policy{AnswerWait: 30 * time.Second, LiveWindow: 512, ImportWindow: 256}

// inboxRow is a row of the connectors' inbox. It is sent under the same id and time however often it goes,
// so a subscriber can tell a repeat, and an erasure reaches all that was received before it.
type inboxRow struct {
	inbox.Entry `bun:",extend"`

	Type string
	Data json.RawMessage `bun:"type:jsonb"`
	// UnconfirmedBy are the services that read the fact, and have yet to say that they have applied it.
	UnconfirmedBy []string `bun:",array"`
}

// Event implements [inbox.Row].
func (r inboxRow) Event() broker.Event[any] {
	event := broker.Fact{Type: r.Type, Data: r.Data}.Event(facts.Connectors, r.TenantID)
	event.ID = r.ID
	event.Time = r.CreatedAt.UTC()
	return event
}

// newInboxRow returns a row that is due at once.
func newInboxRow(tenant, submission uuid.UUID, fact broker.Fact, now time.Time) (inboxRow, error) {
	data, err := json.Marshal(fact.Data)
	if err != nil {
		return inboxRow{}, fmt.Errorf("encode %s: %w", fact.Type, err)
	}
	entry := inbox.Entry{
		TenantID:     tenant,
		ID:           ids.New(),
		SubmissionID: submission,
		IsImported:   fact.Type == string(facts.ContactImported) || fact.Type == string(facts.EnrolmentRowImported),
		LaneID:       laneOf(fact),
		CreatedAt:    now,
	}
	return inboxRow{Entry: entry, Type: fact.Type, Data: data, UnconfirmedBy: facts.Topology.Readers(fact.Type)}, nil
}

// contactsLane is that of live contacts, so that a burst of cards or orders does not hold up a new lead.
var contactsLane = uuid.Max

// laneOf gives each import a lane of its own. Cards, moves and orders share the zero one.
func laneOf(fact broker.Fact) uuid.UUID {
	switch data := fact.Data.(type) {
	case facts.Contact:
		return cmp.Or(data.ImportID, contactsLane)
	case facts.EnrolmentRow:
		return data.ImportID
	default:
		return uuid.Nil
	}
}

// Inbox sends the facts of accepted items, until every service that reads one has confirmed it.
type Inbox struct {
	*inbox.Worker[inboxRow]
	db *postgres.DB
}

// NewInbox returns an inbox whose worker is not yet running.
func NewInbox(config inbox.Config) Inbox {
	return Inbox{Worker: inbox.NewWorker[inboxRow](config, policy), db: config.DB}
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

// ConfirmOwn is for facts that the connectors read themselves, which need no message to confirm them.
func (in Inbox) ConfirmOwn(ctx context.Context, tenant uuid.UUID, factIDs []uuid.UUID) error {
	return in.confirm(ctx, tenant, facts.Connectors, factIDs)
}

// confirmFacts deletes the facts that waited only for this reader, and takes the reader off the others.
const confirmFacts = `
	WITH finished AS (
		DELETE FROM capture_inbox
		WHERE tenant_id = ?tenant_id AND id = ANY (?ids) AND unconfirmed_by <@ ARRAY[?reader]
	)
	UPDATE capture_inbox
	SET unconfirmed_by = array_remove(unconfirmed_by, ?reader)
	WHERE tenant_id = ?tenant_id AND id = ANY (?ids) AND NOT unconfirmed_by <@ ARRAY[?reader]`

// confirm notes that a reader has applied some facts, and deletes those that every reader has now confirmed.
func (in Inbox) confirm(ctx context.Context, tenant uuid.UUID, reader string, factIDs []uuid.UUID) error {
	return in.db.InTenant(ctx, tenant, func(tx *postgres.Tx) error {
		// Two readers may confirm the same fact at once, and the second must see that it is the last.
		if err := tx.Lock(ctx, "confirmations"); err != nil {
			return fmt.Errorf("wait for other confirmations: %w", err)
		}
		args := postgres.Args{"tenant_id": tenant, "reader": reader, "ids": postgres.Keys(factIDs)}
		if _, err := tx.ExecContext(ctx, confirmFacts, args); err != nil {
			return fmt.Errorf("record confirmations: %w", err)
		}
		tx.AfterCommit(in.Wake) // There is now room for more rows.
		return nil
	})
}
