package people

import (
	"context"
	"database/sql"
	"errors"

	"github.com/google/uuid"
	"github.com/uptrace/bun/dialect/pgdialect"

	"cortex/internal/facts"
	"cortex/internal/identity/accesslog"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/token"
	"cortex/internal/shared/pii"
)

// Command is an operator's request, and its answer.
type Command struct {
	ID              uuid.UUID `bun:",pk"`
	TenantID        uuid.UUID
	FactType        string
	ActorID         uuid.UUID
	ActorName       string
	ReasonEncrypted []byte
	People          []uuid.UUID `bun:",array"`
	Rule            string
	Refusal         string
}

// Instruction is a command as it arrived, with its reason opened.
type Instruction struct {
	facts.Request

	Tenant, EventID uuid.UUID
	FactType        string
	Reason          pii.Text
	// Apply returns the people whose data it touched, or a [RefusalError].
	Apply func(*Ledger) (touched []uuid.UUID, err error)
	Handling
}

// Handling is how a kind of command is answered and logged.
type Handling struct {
	// Applied and Refused are the types of its answer.
	Applied, Refused broker.Type[facts.Outcome]
	Operation        accesslog.Operation
	Purpose          accesslog.Purpose
}

// Obey carries out a command once, however often it comes, and answers each time.
// A refused one changes nothing. If it named another tenant's id, the operator
// is told only that there is no such thing, and the fact is also reported.
func (s Store) Obey(ctx context.Context, order Instruction) error {
	refusal := &RefusalError{}
	err := s.Change(ctx, order.Tenant, order.EventID, func(l *Ledger) (err error) {
		l.command = order.RequestID
		command := &Command{ID: order.RequestID}
		if err = l.NewSelect().Model(command).WherePK().Scan(ctx); errors.Is(err, sql.ErrNoRows) {
			refusal, err = l.carryOut(ctx, order, command)
		}
		if err != nil {
			return err
		}
		answer := order.Applied
		if command.Rule != "" {
			answer = order.Refused
		}
		return s.Outbox.Add(
			ctx,
			l.Tx,
			answer.With(facts.Outcome{RequestID: command.ID, Rule: command.Rule, Refusal: command.Refusal}),
		)
	})
	if err != nil || refusal.unknown == uuid.Nil {
		return err
	}
	return s.RequireOwn(ctx, order.Tenant, refusal.unknown)
}

func (l *Ledger) carryOut(ctx context.Context, order Instruction, command *Command) (*RefusalError, error) {
	*command = Command{
		ID:        order.RequestID,
		TenantID:  l.Tenant,
		FactType:  order.FactType,
		ActorID:   order.ActorID,
		ActorName: order.ActorName,
	}
	if err := l.exec(ctx, `SAVEPOINT command`); err != nil {
		return nil, err
	}
	refusal := &RefusalError{}
	touched, err := order.Apply(l)
	switch {
	case errors.As(err, &refusal):
		command.Rule, command.Refusal = refusal.Rule, refusal.Message
		err = l.exec(ctx, `ROLLBACK TO SAVEPOINT command`)
	case err == nil:
		// With those whom they have absorbed, since the reason may name one who later comes out again.
		err = l.NewRaw(`SELECT DISTINCT unnest(ids_of(id)) FROM unnest(?::uuid[]) AS id`, pgdialect.Array(touched)).
			Scan(ctx, &command.People)
		if err == nil && order.Operation != accesslog.Erase { // that reason goes with the person whom it may name
			command.ReasonEncrypted, err = l.store.Vault.Encrypt(l.Tenant, command.ID, order.Reason)
		}
		if err == nil && len(touched) > 0 {
			actor := token.Caller{ID: order.ActorID, Name: order.ActorName}
			err = accesslog.Record(
				ctx,
				l.Tx,
				actor,
				accesslog.Read{Operation: order.Operation, Purpose: order.Purpose, People: touched},
			)
		}
	}
	if err != nil {
		return nil, err
	}
	_, err = l.NewInsert().Model(command).Exec(ctx)
	return refusal, err
}
