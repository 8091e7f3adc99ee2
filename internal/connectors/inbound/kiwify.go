package inbound

import (
	"crypto/sha1" //nolint:gosec // Kiwify's choice, and sound in an HMAC

	"cortex/internal/platform/fault"
	"cortex/internal/shared/pii"
)

// kiwifySample is the buyer in Kiwify's test.
const kiwifySample = "johndoe@example.com"

var kiwifyEvents = map[string]Kind{"order_approved": Approval, "order_refunded": Refund, "chargeback": Refund}

func readKiwify(request Request, secrets map[string]string) ([]Notice, error) {
	if !request.signedWith(sha1.New, secrets["token"], request.URL.Query().Get("signature")) {
		return nil, fault.Unauthenticated.Errorf("the signature parameter does not match this connector's token")
	}
	body, err := request.object()
	if err != nil {
		return nil, err
	}
	if wrapped := body.Get("order"); wrapped.IsObject() { // both shapes are seen
		body = wrapped
	}
	customer := body.Get("Customer")
	if customer.Get("email").Str == kiwifySample {
		return nil, nil
	}
	o := order{
		kind:    kiwifyEvents[body.Get("webhook_event_type").Str],
		renewal: body.Get("Subscription.charges.completed.#").Int() > 1,
		id:      text(body.Get("order_id")),
		product: text(body.Get("Product.product_name")),
		amount: text(
			body.Get("Commissions.charge_amount"),
		),
		centsPerUnit: 1,
		currency:     text(body.Get("Commissions.currency")),
		at:           moment(body.Get("approved_date")),
		tracking:     body.Get("TrackingParameters"),
		buyer: withDocument(map[pii.Kind]string{
			pii.Name: text(
				customer.Get("full_name"),
			),
			pii.Email: text(customer.Get("email")),
			pii.Phone: text(customer.Get("mobile")),
		}, customer.Get("CPF"), customer.Get("CNPJ"), customer.Get("cnpj")),
	}
	if o.kind == Refund {
		if o.at = moment(body.Get("refunded_at")); o.at.IsZero() {
			o.at = moment(body.Get("updated_at"))
		}
	}
	return o.notices()
}
