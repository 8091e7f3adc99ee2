package prices

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/facts"
	"cortex/internal/institutional/tenants"
	"cortex/internal/platform/civil"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/money"
	"cortex/internal/platform/postgres"
)

const maxDiscounts = 20

// Quote is a price, itemised.
type Quote struct {
	Product *Product
	Day     civil.Day
	Lines   []Line
	Total   money.Decimal
}

// Line is one rule's part in a quote.
type Line struct {
	RuleID      uuid.UUID
	RuleVersion int
	Name        string
	Amount      money.Decimal
}

// QuoteFor refuses rather than guess a price, or quietly leave a discount out. With no day, it is for the tenant's today.
func QuoteFor(
	ctx context.Context,
	tx *postgres.Tx,
	product uuid.UUID,
	day civil.Day,
	discountIDs []uuid.UUID,
) (_ *Quote, err error) {
	if discountIDs = ids.Distinct(discountIDs); len(discountIDs) > maxDiscounts {
		return nil, fault.LimitExceeded.Errorf("a quote has at most %d discounts", maxDiscounts)
	}
	if day == "" {
		if day, err = tenants.Today(ctx, tx); err != nil {
			return nil, err
		}
	}
	var (
		quote     = &Quote{Product: &Product{}, Day: day}
		lot       Lot
		discounts []Discount
	)
	err = cmp.Or(
		tx.NewSelect().Model(quote.Product).Where("id = ?", product).Scan(ctx),
		tx.NewSelect().
			Model(&lot).
			Where("product_id = ?0 AND first_day <= ?1 AND (last_day IS NULL OR last_day >= ?1)", product, day).
			Scan(ctx),
		tx.NewSelect().Model(&discounts).Where("id IN (?)", bun.List(append(discountIDs, uuid.Nil))).Scan(ctx),
	)
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return nil, fault.NoRule.Because("no_price", "that product has no price on %s", day)
	case err != nil:
		return nil, err
	case len(discounts) < len(discountIDs):
		return nil, fault.NoRule.Because(
			"no_discount",
			"one of those discounts does not exist, or has not been approved",
		)
	}
	quote.Lines, quote.Total, err = Itemise(lot, day, discounts)
	return quote, err
}

// Itemise takes the percentages first, largest first and each from what the last one
// left, and then the amounts. No line takes more than is left, so the total is never below zero.
func Itemise(lot Lot, day civil.Day, discounts []Discount) (lines []Line, total money.Decimal, err error) {
	size := func(d *money.Decimal) money.Decimal { return *cmp.Or(d, new(money.Decimal)) }
	discounts = slices.SortedFunc(slices.Values(discounts), func(a, b Discount) int {
		return cmp.Or(
			cmp.Compare(size(b.Percent), size(a.Percent)),
			cmp.Compare(size(b.Amount), size(a.Amount)),
			ids.Compare(a.ID, b.ID),
		)
	})

	lines, total = []Line{{lot.ID, lot.Version, lot.Name, lot.Price}}, lot.Price
	for _, d := range discounts {
		switch {
		case !day.Within(d.FirstDay, d.LastDay) || d.ProductID != nil && *d.ProductID != lot.ProductID:
			return nil, 0, fault.NoRule.Because(
				"discount_not_in_force",
				"the discount %q is not in force for that product on %s",
				d.Name,
				day,
			)
		case d.ApprovedFor != nil && *d.ApprovedFor != lot.Price:
			return nil, 0, fault.NoRule.Because(
				"price_changed",
				"that discount was approved for a price of %s, not %s",
				*d.ApprovedFor,
				lot.Price,
			)
		case !d.Stacks && len(discounts) > 1:
			return nil, 0, fault.BadInput.Because(
				"does_not_stack",
				"the discount %q cannot be used with another",
				d.Name,
			)
		}
		off := Worth(d.Discount, total)
		lines, total = append(lines, Line{d.ID, d.Version, d.Name, -off}), total-off
	}
	return lines, total, nil
}

// Worth is what a discount takes off a price.
func Worth(d facts.Discount, price money.Decimal) money.Decimal {
	if d.Percent != nil {
		return price.Percent(*d.Percent)
	}
	return min(*d.Amount, price)
}
