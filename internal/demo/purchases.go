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

// sell takes the purchases in as a checkout's webhook does, so that the demo needs no connector.
func (t *Tenant) sell(ctx context.Context, settings app.Settings, purchases []purchase) error {
	return admin.Import(ctx, settings, func(store intake.Store) error {
		all := make([]intake.Item, len(purchases))
		for i, p := range purchases {
			order := facts.Order{
				Sale: facts.Sale{
					OrderID:  fmt.Sprint("HP", 1000+i),
					Product:  fmt.Sprint(p.form["curso"]),
					Cents:    89000,
					Currency: "BRL",
				},
				System:       string(hotmart.Vendor.Kind),
				SubmissionID: ids.New(),
				At:           p.at,
			}
			all[i] = intake.Item{
				ID:           order.SubmissionID,
				SubmissionID: order.SubmissionID,
				Facts: func() ([]broker.Fact, error) {
					contact := facts.Contact{
						SubmissionID: order.SubmissionID,
						Channel:      facts.Checkout,
						OccurredAt:   p.at,
						SourceRef:    order.System,
					}
					buyer, err := store.Contact(t.ID, contact, sealing.VerifiedTransaction, p.buyer())
					return []broker.Fact{buyer, facts.OrderApproved.With(order)}, err
				},
			}
		}
		return store.Accept(ctx, t.ID, ids.New(), all)
	})
}

func (p purchase) buyer() (fields []pii.Field) {
	for _, kind := range []pii.Kind{pii.Name, pii.Email, pii.Phone} {
		fields = append(fields, pii.Field{Kind: kind, Value: pii.Text(fmt.Sprint(p.form[string(kind)]))})
	}
	return fields
}
