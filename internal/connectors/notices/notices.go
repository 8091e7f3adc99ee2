// Package notices turns what a vendor has read, from a webhook or a poll, into facts. Begin with [Recorder.Record].
//
// How a person's data was verified follows from the kind of notice, which only an authenticated vendor can give.
// It is never taken from a body.
package notices

import (
	"context"
	"fmt"
	"time"

	"cortex/internal/connectors/accounts"
	"cortex/internal/connectors/inbound"
	"cortex/internal/connectors/intake"
	"cortex/internal/connectors/leadforms"
	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/shared/sealing"
)

// Recorder stores notices.
type Recorder struct {
	Intake intake.Store
}

// Record returns once all of the notices are committed. One that was recorded before changes nothing.
func (r Recorder) Record(ctx context.Context, account *accounts.Account, notices ...inbound.Notice) error {
	var items []intake.Item
	for _, notice := range notices {
		// A time in the future would stay the latest, whatever came after it.
		if now := time.Now(); notice.At.IsZero() || notice.At.After(now) {
			notice.At = now
		}
		if account.Vendor.LeadForms != nil {
			if err := (leadforms.Store{Intake: r.Intake}).Record(ctx, account, notice); err != nil {
				return err
			}
			continue
		}
		if notice.Kind == inbound.CardFound {
			if err := r.recordFound(ctx, account, notice); err != nil {
				return err
			}
			continue
		}
		if notice.Kind == inbound.Message || notice.Kind == inbound.NumberChanged {
			ofSender, err := r.whatsApp(ctx, account.Tenant, notice, items)
			if err != nil {
				return err
			}
			items = append(items, ofSender...)
			continue
		}
		item, err := r.itemOf(ctx, account, notice)
		if err != nil {
			return err
		}
		items = append(items, item)
	}
	if len(items) == 0 {
		return nil
	}
	return r.Intake.Accept(ctx, account.Tenant, account.ID, items)
}

func (r Recorder) itemOf(ctx context.Context, account *accounts.Account, notice inbound.Notice) (intake.Item, error) {
	switch notice.Kind {
	case inbound.Approval, inbound.Refund:
		return r.order(account, notice)
	case inbound.CardCreated, inbound.CardMoved:
		return r.card(ctx, account, notice)
	default:
		return intake.Item{}, fmt.Errorf("%s gave a notice of the unknown kind %q", account.Vendor.Kind, notice.Kind)
	}
}

// order gives every notice of one order the same submission, so a repeated approval is not a second sale.
func (r Recorder) order(account *accounts.Account, notice inbound.Notice) (intake.Item, error) {
	system := string(account.Vendor.Kind)
	if !account.Vendor.Kind.IsCheckout() {
		// Tracking would go on trusting pages' purchases, and so would count each sale twice.
		return intake.Item{}, fmt.Errorf("%s reports orders, so facts.ConnectorKind.IsCheckout must list it", system)
	}
	submissionID := r.Intake.OrderKey(account.Tenant, system, notice.Sale.OrderID)
	order := facts.Order{Sale: notice.Sale, System: system, SubmissionID: submissionID, At: notice.At}
	if notice.Kind == inbound.Refund {
		refunded := only(facts.OrderRefunded.With(order))
		return intake.Item{ID: intake.RefundOf(submissionID), SubmissionID: submissionID, Facts: refunded}, nil
	}

	contact := facts.Contact{
		SubmissionID: submissionID,
		Channel:      facts.Checkout,
		OccurredAt:   notice.At,
		SourceRef:    system,
		Campaign:     notice.Campaign,
		Params:       notice.Params,
	}
	seal := func() ([]broker.Fact, error) {
		buyer, err := r.Intake.Contact(account.Tenant, contact, sealing.VerifiedTransaction, notice.Person)
		if err != nil {
			return nil, err
		}
		return []broker.Fact{buyer, facts.OrderApproved.With(order)}, nil
	}
	return intake.Item{ID: submissionID, SubmissionID: submissionID, Facts: seal}, nil
}

// only is the facts of an item that has just one, with nothing to seal.
func only(fact broker.Fact) func() ([]broker.Fact, error) {
	return func() ([]broker.Fact, error) { return []broker.Fact{fact}, nil }
}
