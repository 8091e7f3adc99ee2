// Package outbox publishes a fact if and only if the transaction that caused it
// commits. Facts wait in a table, so a broker outage delays them and loses none.
package outbox

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/uptrace/bun"

	"cortex/internal/platform/broker"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/telemetry"
	"cortex/internal/platform/worker"
)

// pollInterval bounds the delay of facts written by a process that has no relay, or that died.
const pollInterval = time.Second

const insertEvents = `
	INSERT INTO outbox (id, tenant_id, type, body)
	SELECT (value->>'id')::uuid, (value->>'tenantid')::uuid, value->>'type', value FROM jsonb_array_elements`

// Outbox is one service's way to its topic exchange.
type Outbox struct {
	db       *postgres.DB
	exchange broker.Exchange
	relay    *worker.Loop
}

// New returns the outbox of the service that owns the database and the exchange.
func New(db *postgres.DB, exchange broker.Exchange) *Outbox {
	return &Outbox{db: db, exchange: exchange, relay: worker.NewLoop(pollInterval)}
}

// Add writes facts about the transaction's tenant, and wakes the relay when it commits.
func (o *Outbox) Add(ctx context.Context, tx *postgres.Tx, facts ...broker.Fact) error {
	if len(facts) == 0 {
		return nil
	}
	events, err := o.encode(tx.Tenant, telemetry.ParentIn(ctx), facts)
	if err != nil {
		return err
	}
	tx.AfterCommit(o.Wake)
	if _, err := tx.ExecContext(ctx, insertEvents+`(?)`, string(events)); err != nil {
		return fmt.Errorf("add facts to the outbox: %w", err)
	}
	return nil
}

// Queue is [Outbox.Add] for a plain pgx transaction. Call [Outbox.Wake] after the commit.
func (o *Outbox) Queue(batch *pgx.Batch, tenant uuid.UUID, facts ...broker.Fact) error {
	events, err := o.encode(tenant, "", facts)
	if err != nil {
		return err
	}
	batch.Queue(insertEvents+`($1)`, events)
	return nil
}

// Drop deletes those of the tenant's unsent facts that it is told to, and counts them.
func (o *Outbox) Drop(ctx context.Context, tx *postgres.Tx, unwanted func(broker.Message) bool) (int64, error) {
	rows, err := tx.QueryContext(ctx, `SELECT id, type, body::text FROM outbox`)
	if err != nil {
		return 0, err
	}
	defer rows.Close()
	dropped := []uuid.UUID{uuid.Nil}
	for rows.Next() {
		var message broker.Message
		if err := rows.Scan(&message.ID, &message.Type, (*[]byte)(&message.Body)); err != nil {
			return 0, err
		}
		if unwanted(message) {
			dropped = append(dropped, message.ID)
		}
	}
	if err := rows.Err(); err != nil {
		return 0, err
	}
	return tx.Affected(ctx, `DELETE FROM outbox WHERE id IN (?)`, bun.List(dropped))
}

// Wake tells the relay that there are new facts.
func (o *Outbox) Wake() { o.relay.Wake() }

func (o *Outbox) encode(tenant uuid.UUID, cause telemetry.TraceParent, facts []broker.Fact) ([]byte, error) {
	events := make([]json.RawMessage, len(facts))
	for i, fact := range facts {
		fact.Trace = cmp.Or(fact.Trace, cause)
		message, err := fact.Encode(o.exchange.Writer, tenant)
		if err != nil {
			return nil, err
		}
		events[i] = message.Body
	}
	return json.Marshal(events)
}
