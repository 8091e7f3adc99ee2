package demo

import (
	"context"
	"fmt"
	"time"

	"cortex/internal/admin"
	"cortex/internal/app"
	"cortex/internal/connectors/intake"
	"cortex/internal/connectors/vendors/hotmart"
	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/ids"
	"cortex/internal/shared/pii"
	"cortex/internal/shared/sealing"
)

// purchase is an applicant's payment for the course on their form.
type purchase struct {
	form object
	at   time.Time
}

// recordPurchases stores the purchases as a checkout's webhook does, so that the demo needs no connector.
func (t *Tenant) recordPurchases(ctx context.Context, settings app.Settings, purchases []purchase) error {
	return admin.Import(ctx, settings, func(store intake.Store) error {
		items := make([]intake.Item, len(purchases))
		for i, p := range purchases {
			items[i] = t.purchaseItem(store, p, fmt.Sprint("HP", 1000+i))
		}
		return store.Accept(ctx, t.ID, ids.New(), items)
	})
}

// purchaseItem returns an item with two facts: the buyer's contact, and the approved order.
func (t *Tenant) purchaseItem(store intake.Store, p purchase, orderID string) intake.Item {
	order := facts.Order{
		Sale:         facts.Sale{OrderID: orderID, Product: fmt.Sprint(p.form["curso"]), Cents: 89000, Currency: "BRL"},
		System:       string(hotmart.Vendor.Kind),
		SubmissionID: ids.New(),
		At:           p.at,
	}
	contact := facts.Contact{
		SubmissionID: order.SubmissionID,
		Channel:      facts.Checkout,
		OccurredAt:   p.at,
		SourceRef:    order.System,
	}
	return intake.Item{
		ID:           order.SubmissionID,
		SubmissionID: order.SubmissionID,
		Facts: func() ([]broker.Fact, error) {
			buyer, err := store.Contact(t.ID, contact, sealing.VerifiedTransaction, p.buyer())
			if err != nil {
				return nil, err
			}
			return []broker.Fact{buyer, facts.OrderApproved.With(order)}, nil
		},
	}
}

func (p purchase) buyer() (fields []pii.Field) {
	for _, kind := range []pii.Kind{pii.Name, pii.Email, pii.Phone} {
		fields = append(fields, pii.Field{Kind: kind, Value: pii.Text(fmt.Sprint(p.form[string(kind)]))})
	}
	return fields
}
