package kiwify

import (
	"context"
	"time"

	"crypto/sha1" //nolint:gosec // Kiwify chose it, and it is sound in an HMAC

	"github.com/tidwall/gjson"

	"cortex/internal/connectors/connector"
	"cortex/internal/connectors/inbound"
	"cortex/internal/platform/fault"
)

// sampleEmail is in the test that Kiwify's dashboard sends.
const sampleEmail = "johndoe@example.com"

var events = map[string]inbound.Kind{
	"order_approved": inbound.Approval,
	"order_refunded": inbound.Refund,
	"chargeback":     inbound.Refund,
}

func receive(_ context.Context, account connector.Account, request inbound.Request) ([]inbound.Notice, error) {
	signature := request.URL.Query().Get("signature")
	if !request.IsSignedWith(sha1.New, account.Secrets[keyToken], signature) {
		return nil, fault.Unauthenticated.Errorf("the signature parameter does not match this connector's token")
	}
	body, err := request.Object()
	if err != nil {
		return nil, err
	}
	// Some calls wrap the order in a member of that name.
	if wrapped := body.Get("order"); wrapped.IsObject() {
		body = wrapped
	}
	if body.Get("Customer.email").Str == sampleEmail {
		return nil, nil
	}

	kind := events[body.Get("webhook_event_type").Str]
	order := inbound.Order{
		Kind:         kind,
		IsRenewal:    body.Get("Subscription.charges.completed.#").Int() > 1,
		ID:           inbound.Text(body.Get("order_id")),
		Product:      inbound.Text(body.Get("Product.product_name")),
		At:           readTime(body, kind),
		Amount:       inbound.Text(body.Get("Commissions.charge_amount")),
		CentsPerUnit: 1,
		Currency:     inbound.Text(body.Get("Commissions.currency")),
		Buyer:        readBuyer(body.Get("Customer")),
		Tracking:     body.Get("TrackingParameters"),
	}
	return order.Notices()
}

func readTime(body gjson.Result, kind inbound.Kind) time.Time {
	if kind != inbound.Refund {
		return inbound.Time(body.Get("approved_date"))
	}
	if at := inbound.Time(body.Get("refunded_at")); !at.IsZero() {
		return at
	}
	return inbound.Time(body.Get("updated_at"))
}

func readBuyer(customer gjson.Result) inbound.Buyer {
	return inbound.Buyer{
		Name:  inbound.Text(customer.Get("full_name")),
		Email: inbound.Text(customer.Get("email")),
		Phone: inbound.Text(customer.Get("mobile")),
		Documents: []string{
			inbound.Text(customer.Get("CPF")),
			inbound.Text(customer.Get("CNPJ")),
			inbound.Text(customer.Get("cnpj")),
		},
	}
}
