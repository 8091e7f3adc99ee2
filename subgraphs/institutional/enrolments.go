package institutional

import (
	"context"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/institutional/commands"
	"cortex/internal/institutional/enrolments"
	"cortex/internal/institutional/versioned"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/civil"
	"cortex/internal/platform/graph"
	"cortex/internal/platform/money"
	"cortex/internal/shared/pii"
	"cortex/subgraphs/institutional/model"
)

func (m mutation) EnrolPerson(
	ctx context.Context,
	id uuid.UUID,
	reason string,
	day *civil.Day,
	productID *uuid.UUID,
	product *string,
	amount *money.Decimal,
	externalID, system *string,
	discountID *uuid.UUID,
	key *string,
) (*model.Command, error) {
	input := enrolments.Input{
		PersonID:   id,
		Day:        graph.OrZero(day),
		ProductID:  graph.OrZero(productID),
		Product:    graph.OrZero(product),
		Amount:     amount,
		DiscountID: graph.OrZero(discountID),
		System:     graph.OrZero(system),
		ExternalID: graph.OrZero(externalID),
	}
	var command *commands.Command
	err := m.Store.Edit(ctx, graph.Caller(ctx), func(editor versioned.Editor) (err error) {
		command, err = enrolments.Enrol(ctx, editor, m.Commands.Once(key, input), pii.Text(reason), input)
		return err
	})
	return presentCommand(command, err)
}

func (m mutation) CancelEnrolment(
	ctx context.Context, personID uuid.UUID, reason string, enrolmentID *uuid.UUID, key *string,
) (*model.Command, error) {
	return send(ctx, m.Commands.Once(key, personID, enrolmentID), reason, func(request facts.Request) broker.Fact {
		return facts.CancellationRequested.With(facts.CancellationRequest{
			Request:     request,
			PersonID:    personID,
			EnrolmentID: graph.OrZero(enrolmentID),
		})
	})
}
