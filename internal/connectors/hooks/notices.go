package hooks

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/google/uuid"

	"cortex/internal/connectors/accounts"
	"cortex/internal/connectors/arrivals"
	"cortex/internal/connectors/inbound"
	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/shared/pii"
	"cortex/internal/shared/sealing"
)

// readNotices takes the acquisition mode from the authenticated route, never from the body.
func (h Hooks) readNotices(account *accounts.Account, request inbound.Request) (arrived []arrivals.Arrival, err error) {
	notices, err := inbound.Readers[account.Kind](request, account.Secrets)
	for _, notice := range notices {
		if now := time.Now(); notice.At.IsZero() || notice.At.After(now) {
			notice.At = now
		}
		if notice.Kind != inbound.Message {
			arrived = append(arrived, h.order(account, notice))
			continue
		}
		message, err := h.message(request.Context(), account.Tenant, notice)
		if err != nil {
			return nil, err
		}
		arrived = append(arrived, message)
	}
	return arrived, err
}

// message makes one submission of a sender's day, and another for each ad that they came from.
func (h Hooks) message(ctx context.Context, tenant uuid.UUID, notice inbound.Notice) (arrivals.Arrival, error) {
	var phone string
	if i := slices.IndexFunc(notice.Person, func(f pii.Field) bool { return f.Kind == pii.Phone }); i >= 0 {
		phone = notice.Person[i].Value.Expose()
	}
	sender := h.Desk.ID(tenant, "whatsapp", phone)
	day := h.Desk.ID(
		tenant,
		"whatsapp",
		phone,
		notice.At.UTC().Format(time.DateOnly),
		cmp.Or(notice.Params["ctwa_clid"], notice.Campaign.Content),
	)
	id, err := h.Desk.Renew(ctx, tenant, day, notice.At)
	return arrivals.Arrival{ID: id, SubmissionID: id, Facts: func() ([]broker.Fact, error) {
		contact, err := h.Desk.Contact(tenant, facts.Contact{
			SubmissionID: id,
			Channel:      facts.WhatsApp,
			KeyHash:      sender[:],
			OccurredAt:   notice.At,
			Campaign:     notice.Campaign,
			Params:       notice.Params,
		}, sealing.VerifiedPossession, notice.Person)
		return []broker.Fact{contact}, err
	}}, err
}

// order gives every notice of one order the same submission, so a later "complete" is not a second sale.
func (h Hooks) order(account *accounts.Account, notice inbound.Notice) arrivals.Arrival {
	system := string(account.Kind)
	order := facts.Order{
		Sale:         notice.Sale,
		System:       system,
		SubmissionID: h.Desk.OrderKey(account.Tenant, system, notice.Sale.OrderID),
		At:           notice.At,
	}
	if notice.Kind == inbound.Refund {
		return arrivals.Arrival{
			ID:           arrivals.RefundOf(order.SubmissionID),
			SubmissionID: order.SubmissionID,
			Facts: func() ([]broker.Fact, error) {
				return []broker.Fact{facts.OrderRefunded.With(order)}, nil
			},
		}
	}
	return arrivals.Arrival{
		ID:           order.SubmissionID,
		SubmissionID: order.SubmissionID,
		Facts: func() ([]broker.Fact, error) {
			buyer, err := h.Desk.Contact(account.Tenant, facts.Contact{
				SubmissionID: order.SubmissionID,
				Channel:      facts.Checkout,
				OccurredAt:   notice.At,
				SourceRef:    system,
				Campaign:     notice.Campaign,
				Params:       notice.Params,
			}, sealing.VerifiedTransaction, notice.Person)
			return []broker.Fact{buyer, facts.OrderApproved.With(order)}, err
		},
	}
}
