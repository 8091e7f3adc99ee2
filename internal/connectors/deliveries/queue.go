package deliveries

import (
	"cmp"
	"context"
	"time"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/facts/replica"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/keyring"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/purge"
)

// Queue makes deliveries.
type Queue struct {
	DB     *postgres.DB
	Hasher keyring.Hasher
	// Wake is called after a delivery has become due.
	Wake func()
}

// Milestones handles [facts.MilestonesQueue].
func (q Queue) Milestones() []broker.Handler {
	return []broker.Handler{broker.Handle(q.submitted, facts.SubmissionIdentified), broker.Handle(q.boughtOnAPage, facts.BrowserPurchase)}
}

// Sales handles [facts.SalesQueue].
func (q Queue) Sales() broker.Handler { return broker.Handle(q.bought, facts.OrderApproved) }

// submitted tells every CRM. Only a form is a conversion: a message, a purchase's buyer and an old list are not.
func (q Queue) submitted(ctx context.Context, event broker.Event[facts.Milestone]) error {
	m := event.Data
	d := Delivery{SubmissionID: m.SubmissionID, LeadID: m.LeadID, OccurredAt: m.OccurredAt, IsImported: m.Channel == facts.Import}
	return purge.Unless(ctx, q.DB, event.Tenant, []uuid.UUID{m.SubmissionID}, func(tx *postgres.Tx) error {
		// Identity's own word, which has a version, may have come first.
		_, err := tx.ExecContext(ctx, `INSERT INTO senders VALUES (current_tenant(), ?, ?, 0) ON CONFLICT DO NOTHING`, m.SubmissionID, m.PersonID)
		if err != nil {
			return err
		}
		return q.add(ctx, tx, d, m.SubmissionID.String(), func(to facts.ConnectorKind) Kind {
			switch {
			case to == facts.CRM:
				return Submission
			case to.IsAdPlatform() && (m.Channel == facts.Web || m.Channel == facts.Webhook):
				return Lead
			}
			return ""
		})
	})
}

func (q Queue) bought(ctx context.Context, event broker.Event[facts.Order]) error {
	order := event.Data
	if order.SubmissionID == uuid.Nil {
		return nil
	}
	d := Delivery{SubmissionID: order.SubmissionID, OccurredAt: cmp.Or(order.At, event.Time), Sale: order.Sale}
	return purge.Unless(ctx, q.DB, event.Tenant, []uuid.UUID{order.SubmissionID}, func(tx *postgres.Tx) error {
		return q.add(ctx, tx, d, order.SubmissionID.String(), func(to facts.ConnectorKind) Kind { return kindIf(Purchase, to.IsAdPlatform()) })
	})
}

// boughtOnAPage goes by the order's id where the page gave one, so reloading the page is not a second sale.
func (q Queue) boughtOnAPage(ctx context.Context, event broker.Event[facts.Milestone]) error {
	m := event.Data
	d := Delivery{LeadID: m.LeadID, PersonID: m.PersonID, OccurredAt: m.OccurredAt, URL: m.URL, Sale: m.Sale}
	return purge.Unless(ctx, q.DB, event.Tenant, []uuid.UUID{m.LeadID}, func(tx *postgres.Tx) error {
		return q.add(ctx, tx, d, m.LeadID.String()+cmp.Or(m.Sale.OrderID, m.EventID.String()), func(to facts.ConnectorKind) Kind {
			return kindIf(Purchase, to.IsAdPlatform())
		})
	})
}

func kindIf(kind Kind, wanted bool) Kind {
	if wanted {
		return kind
	}
	return ""
}

// add makes a delivery for each connector that kindFor gives a kind. One cause makes one, however often it is told.
func (q Queue) add(ctx context.Context, tx *postgres.Tx, d Delivery, cause string, kindFor func(facts.ConnectorKind) Kind) error {
	connectors, err := replica.All(ctx, tx, facts.ConnectorConfig)
	var rows []Delivery
	for _, connector := range connectors {
		if d.Kind = kindFor(connector.Config.Kind); d.Kind != "" {
			d.ID = uuid.UUID(q.Hasher.Hash(tx.Tenant, "delivery", connector.ID.String()+string(d.Kind)+cause))
			d.TenantID, d.ConnectorID, d.Status = tx.Tenant, connector.ID, Pending
			rows = append(rows, d)
		}
	}
	if len(rows) == 0 {
		return err
	}
	tx.AfterCommit(q.Wake)
	_, err = tx.NewInsert().Model(&rows).On("CONFLICT DO NOTHING").Returning("NULL").Exec(ctx)
	return err
}

// Test makes a delivery that is about nobody.
func (q Queue) Test(ctx context.Context, tenant, connector uuid.UUID) (*Delivery, error) {
	d := &Delivery{ID: ids.New(), TenantID: tenant, ConnectorID: connector, Kind: Test, OccurredAt: time.Now(), Status: Pending}
	return d, q.DB.InTenant(ctx, tenant, func(tx *postgres.Tx) error {
		connectors, err := replica.All(ctx, tx, facts.ConnectorConfig)
		for _, c := range connectors {
			if c.ID == connector && c.Config.Enabled && c.Config.Kind.IsDestination() {
				tx.AfterCommit(q.Wake)
				_, err := tx.NewInsert().Model(d).Exec(ctx)
				return err
			}
		}
		return cmp.Or(err, fault.BadInput.Because("not_a_destination", "that is not a CRM or an ad platform that is turned on"))
	})
}
