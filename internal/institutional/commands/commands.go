// Package commands passes operators' decisions about people to identity, as
// facts, and keeps track of the answers. The panel never writes to identity.
package commands

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"
	"github.com/tink-crypto/tink-go/v2/tink"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/outbox"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/token"
	"cortex/internal/shared/pii"
	"cortex/internal/shared/sealing"
)

const maxReasonLength = 1000

// Status is where a command stands.
type Status string

// The statuses.
const (
	Pending Status = "pending"
	Applied Status = "applied"
	Refused Status = "refused"
)

// Command is a request to identity, and its answer so far.
type Command struct {
	ID        uuid.UUID `bun:",pk"`
	TenantID  uuid.UUID
	FactType  string
	Status    Status
	Rule      string
	Refusal   string
	CreatedBy uuid.UUID
	CreatedAt time.Time `bun:",nullzero"`
}

// Desk sends commands.
type Desk struct {
	DB     *postgres.DB
	Outbox *outbox.Outbox
	Sealer tink.HybridEncrypt
}

// Send records a command and publishes the fact that build makes of its request.
// The reason may name a person, so it is sealed to identity before anything is written.
func (d Desk) Send(
	ctx context.Context,
	author token.Caller,
	reason pii.Text,
	build func(facts.Request) broker.Fact,
) (*Command, error) {
	return postgres.Get(
		ctx,
		d.DB,
		author.Tenant,
		func(tx *postgres.Tx) (*Command, error) { return d.SendIn(ctx, tx, author, reason, build) },
	)
}

// SendIn is [Desk.Send] as part of a transaction.
func (d Desk) SendIn(
	ctx context.Context,
	tx *postgres.Tx,
	author token.Caller,
	reason pii.Text,
	build func(facts.Request) broker.Fact,
) (*Command, error) {
	switch text := strings.TrimSpace(reason.Expose()); {
	case text == "":
		return nil, fault.BadInput.Errorf("give a reason")
	case utf8.RuneCountInString(text) > maxReasonLength:
		return nil, fault.BadInput.Errorf("the reason is longer than %d characters", maxReasonLength)
	}
	request := facts.Request{RequestID: ids.New(), ActorID: author.ID, ActorName: author.Name}
	var err error
	if request.Reason, err = sealing.Seal(
		d.Sealer,
		author.Tenant,
		request.RequestID,
		[]pii.Field{{Value: reason}},
	); err != nil {
		return nil, err
	}

	fact := build(request)
	command := &Command{
		ID:        request.RequestID,
		TenantID:  author.Tenant,
		FactType:  fact.Type,
		Status:    Pending,
		CreatedBy: author.ID,
	}
	if _, err := tx.NewInsert().Model(command).Exec(ctx); err != nil {
		return nil, err
	}
	return command, d.Outbox.Add(ctx, tx, fact)
}

// Find returns one of the caller's own commands, or nil.
func (d Desk) Find(ctx context.Context, caller token.Caller, id uuid.UUID) (*Command, error) {
	command, err := postgres.Get(ctx, d.DB, caller.Tenant, func(tx *postgres.Tx) (*Command, error) {
		command := &Command{ID: id}
		return command, tx.NewSelect().Model(command).WherePK().Where("created_by = ?", caller.ID).Scan(ctx)
	})
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return command, err
}

// Outcomes handles identity's answers. Its word alone does not complete an erasure, which waits for every holder.
func Outcomes(db *postgres.DB) broker.Handler {
	return broker.Handle(func(ctx context.Context, event broker.Event[facts.Outcome]) error {
		outcome, status := event.Data, Applied
		if outcome.Rule != "" {
			status = Refused
		}
		err := db.InTenant(ctx, event.Tenant, func(tx *postgres.Tx) error {
			return tx.NewRaw(`
				UPDATE commands SET rule = ?1, refusal = ?2, updated_at = now(),
					status = CASE WHEN ?1 = '' AND EXISTS (SELECT FROM erasures WHERE id = ?3) THEN status ELSE ?0 END
				WHERE id = ?3 RETURNING true`, status, outcome.Rule, outcome.Refusal, outcome.RequestID).Scan(ctx, new(bool))
		})
		if errors.Is(err, sql.ErrNoRows) {
			return fmt.Errorf("%w: %s is not among its commands", broker.ErrCrossTenant, outcome.RequestID)
		}
		return err
	}, facts.MergeApplied, facts.MergeRefused, facts.CommandApplied, facts.CommandRefused)
}
