// Package enrolments turns an operator's word that somebody has enrolled into a command for identity, which keeps the
// enrolments. It looks up the product, and uses up an approved discount. Begin with [Enrol].
package enrolments

import (
	"cmp"
	"context"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/institutional/commands"
	"cortex/internal/institutional/prices"
	"cortex/internal/institutional/tenants"
	"cortex/internal/institutional/versioned"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/civil"
	"cortex/internal/platform/fault"
	"cortex/internal/shared/pii"
)

// Enrol sends the command, and uses its discount in the same transaction.
func Enrol(
	ctx context.Context, editor versioned.Editor, sender commands.Sender, reason pii.Text, input Input,
) (*commands.Command, error) {
	input, err := input.cleaned()
	if err != nil {
		return nil, err
	}
	request := facts.EnrolmentRequest{
		PersonID:   input.PersonID,
		Product:    input.Product,
		DiscountID: input.DiscountID,
		System:     input.System,
	}
	build := func(common facts.Request) broker.Fact {
		request.Request = common
		return facts.EnrolmentRequested.With(request)
	}
	// A retry must not be refused for the discount that it used itself.
	earlier, err := sender.FindEarlier(ctx, editor.Tx, editor.Author, build)
	if err != nil || earlier != nil {
		return earlier, err
	}

	now, err := tenants.Now(ctx, editor.Tx)
	if err != nil {
		return nil, err
	}
	request.EnrolledAt, err = timeOf(input.Day, now)
	if err != nil {
		return nil, err
	}
	product, discount, err := lockRules(ctx, editor, input, civil.Of(request.EnrolledAt))
	if err != nil {
		return nil, err
	}
	request.Product = cmp.Or(product.Name, input.Product)
	if input.Amount != nil {
		request.Cents = int64(*input.Amount)
		request.Currency = facts.Reais
	}
	if input.ExternalID != "" {
		request.ExternalID, err = sender.SealList(editor.Tenant, input.ExternalID)
		if err != nil {
			return nil, err
		}
	}

	command, err := sender.SendIn(ctx, editor.Tx, editor.Author, reason, build)
	if err != nil {
		return nil, err
	}
	return command, discount.Use(ctx, editor.Tx, command.ID)
}

// lockRules returns the input's product and discount, each of which is empty if there is none. It refuses a discount
// that could not be quoted for that product on the day.
func lockRules(
	ctx context.Context, editor versioned.Editor, input Input, day civil.Day,
) (*prices.Product, *prices.Discount, error) {
	product, discount := &prices.Product{}, &prices.Discount{}
	// The product is locked before its discount, as when it is deleted.
	if input.ProductID != uuid.Nil {
		if err := editor.Lock(ctx, product, input.ProductID); err != nil {
			return nil, nil, err
		}
	}
	if input.DiscountID == uuid.Nil {
		return product, discount, nil
	}
	if err := editor.Lock(ctx, discount, input.DiscountID); err != nil {
		return nil, nil, err
	}

	productID := input.ProductID
	if productID == uuid.Nil && discount.ProductID != nil {
		productID = *discount.ProductID
	}
	if productID == uuid.Nil {
		return nil, nil, fault.BadInput.Errorf("say which product the discount is for, in productId")
	}
	quote, err := prices.QuoteFor(ctx, editor.Tx, productID, day, []uuid.UUID{discount.ID})
	if err != nil {
		return nil, nil, err
	}
	return quote.Product, discount, nil
}
