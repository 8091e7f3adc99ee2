// Package prices is what things cost: products, their dated lots, discounts, and the quote that puts them together.
package prices

import (
	"cmp"
	"context"
	"slices"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/institutional/versioned"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/civil"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/money"
	"cortex/internal/platform/postgres"
)

const maxExternalIDs = 20

// Product is something that is sold.
type Product struct {
	versioned.Record
	facts.Product
}

// Fact implements [versioned.Entity].
func (p *Product) Fact() broker.Fact { return facts.ProductConfig.At(p.Stamp(), p.Product) }

// Lot is a product's price for some days.
type Lot struct {
	versioned.Record
	facts.Lot
}

// Fact implements [versioned.Entity].
func (l *Lot) Fact() broker.Fact { return facts.LotConfig.At(l.Stamp(), l.Lot) }

// Discount is something off a price.
type Discount struct {
	versioned.Record
	facts.Discount
}

// Fact implements [versioned.Entity].
func (d *Discount) Fact() broker.Fact { return facts.DiscountConfig.At(d.Stamp(), d.Discount) }

// PutProduct creates a product if the id is zero, and otherwise changes it.
func PutProduct(
	ctx context.Context,
	editor versioned.Editor,
	id uuid.UUID,
	version int,
	typed facts.Product,
) (*Product, error) {
	if len(typed.ExternalIDs) > maxExternalIDs {
		return nil, fault.BadInput.Errorf("a product has at most %d outside ids", maxExternalIDs)
	}
	if err := editor.Tx.Lock(ctx, "outside ids"); err != nil {
		return nil, err
	}
	p := &Product{}
	return p, editor.Put(ctx, p, id, version, func() (err error) {
		if p.Name, err = versioned.Name("the product's name", typed.Name); err != nil {
			return err
		}
		p.ExternalIDs = []facts.ExternalID{}
		for _, external := range typed.ExternalIDs {
			if err := p.addExternalID(ctx, editor, external); err != nil {
				return err
			}
		}
		return nil
	})
}

func (p *Product) addExternalID(ctx context.Context, editor versioned.Editor, id facts.ExternalID) error {
	var errs [2]error
	id.System, errs[0] = versioned.Key("an outside system's name", id.System)
	id.Code, errs[1] = versioned.Name("an outside id", id.Code)
	if err := cmp.Or(errs[:]...); err != nil || slices.Contains(p.ExternalIDs, id) {
		return err
	}
	taken, err := editor.NewSelect().
		Model((*Product)(nil)).
		Where("id <> ? AND external_ids @> ?", p.ID, []facts.ExternalID{id}).
		Exists(ctx)
	if taken {
		return fault.Conflict.Because("external_id_taken", "another product has the id %q in %s", id.Code, id.System)
	}
	p.ExternalIDs = append(p.ExternalIDs, id)
	return err
}

// DeleteProduct deletes its lots and discounts too, each with a fact of its own.
func DeleteProduct(ctx context.Context, editor versioned.Editor, id uuid.UUID, version int) (*Product, error) {
	p := &Product{}
	if err := editor.Delete(ctx, p, id, version); err != nil {
		return nil, err
	}
	return p, cmp.Or(deleteOf[*Lot](ctx, editor, id), deleteOf[*Discount](ctx, editor, id))
}

func deleteOf[E versioned.Entity](ctx context.Context, editor versioned.Editor, product uuid.UUID) error {
	var rules []E
	err := editor.NewSelect().Model(&rules).Where("product_id = ?", product).Scan(ctx)
	for _, rule := range rules {
		if err := editor.Delete(ctx, rule, rule.Meta().ID, rule.Meta().Version); err != nil {
			return err
		}
	}
	return err
}

// PutLot creates a lot if the id is zero, and otherwise changes it.
func PutLot(ctx context.Context, editor versioned.Editor, id uuid.UUID, version int, typed facts.Lot) (*Lot, error) {
	if err := cmp.Or(
		checkDays(&typed.FirstDay, typed.LastDay),
		editor.Lock(ctx, &Product{}, typed.ProductID),
	); err != nil {
		return nil, err
	}
	lot := &Lot{}
	err := editor.Put(ctx, lot, id, version, func() (err error) {
		lot.Lot = typed
		lot.Name, err = versioned.Name("the lot's name", typed.Name)
		return err
	})
	if postgres.Violates(err, "ux_lots__one_in_force") {
		return nil, fault.Conflict.Because(
			"lots_overlap",
			"another lot of this product is in force on some of those days",
		)
	}
	return lot, err
}

// PutDiscount creates a discount if the id is zero, and otherwise changes it.
func PutDiscount(
	ctx context.Context,
	editor versioned.Editor,
	id uuid.UUID,
	version int,
	typed facts.Discount,
) (*Discount, error) {
	if err := cmp.Or(CheckSize(typed.Percent, typed.Amount), checkDays(typed.FirstDay, typed.LastDay)); err != nil {
		return nil, err
	}
	if typed.ProductID != nil {
		if err := editor.Lock(ctx, &Product{}, *typed.ProductID); err != nil {
			return nil, err
		}
	}
	d := &Discount{}
	return d, editor.Put(ctx, d, id, version, func() (err error) {
		if d.ApprovedFor != nil {
			return fault.Conflict.Errorf("an approved discount stays as it was approved: ask for another")
		}
		d.Discount = typed
		d.Name, err = versioned.Name("the discount's name", typed.Name)
		return err
	})
}

// CheckSize refuses a discount that is not exactly one of a percentage and an amount.
func CheckSize(percent, amount *money.Decimal) error {
	if size := cmp.Or(
		percent,
		amount,
	); size == nil || percent != nil && (amount != nil || *percent > money.Whole) ||
		*size == 0 {
		return fault.BadInput.Because(
			"discount_size",
			"a discount is either a percentage, above 0 and up to 100, or an amount above 0",
		)
	}
	return nil
}

func checkDays(first, last *civil.Day) error {
	if last != nil && !last.Within(first, nil) {
		return fault.BadInput.Because("days_reversed", "the last day is before the first")
	}
	return nil
}
