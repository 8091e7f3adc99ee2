package demo

import (
	"time"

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
	by *applicant
	at time.Time
}

// purchaseItem returns an item with two facts: the buyer's contact, and the approved order.
func (t *Tenant) purchaseItem(store intake.Store, p purchase, orderID string) intake.Item {
	bought := p.by.course
	order := facts.Order{
		Sale: facts.Sale{
			OrderID:  orderID,
			Product:  bought.name,
			Cents:    int64(bought.price),
			Currency: facts.Reais,
		},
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

func (p purchase) buyer() []pii.Field {
	return []pii.Field{
		{Kind: pii.Name, Value: pii.Text(p.by.name)},
		{Kind: pii.Email, Value: pii.Text(p.by.email())},
		{Kind: pii.Phone, Value: pii.Text(p.by.phone)},
	}
}
