package ticto

import (
	"cmp"
	"context"
	"strings"

	"github.com/tidwall/gjson"

	"cortex/internal/connectors/connector"
	"cortex/internal/connectors/inbound"
	"cortex/internal/platform/fault"
)

// sampleProduct is in the test that Ticto's dashboard sends.
const sampleProduct = "Paki Guthrie"

var statuses = map[string]inbound.Kind{
	"authorized": inbound.Approval,
	"refunded":   inbound.Refund,
	"chargeback": inbound.Refund,
}

// receive takes one payment for one sale, since paid_amount belongs to the payment and not to the item.
func receive(_ context.Context, account connector.Account, request inbound.Request) ([]inbound.Notice, error) {
	// The token is in the body. A body that cannot be read is empty here, and so proves nothing.
	body, _ := request.Object()
	if !inbound.MatchesSecret(body.Get("token").Str, account.Secrets[keyToken]) {
		return nil, fault.Unauthenticated.Errorf("the body is not JSON with this connector's token")
	}
	product := inbound.Text(body.Get("item.product_name"))
	if product == sampleProduct {
		return nil, nil
	}

	order := inbound.Order{
		Kind:      statuses[body.Get("status").Str],
		IsRenewal: body.Get("subscriptions.0.successful_charges").Int() > 1,
		ID: cmp.Or(
			inbound.Text(body.Get("order.transaction_hash")),
			inbound.Text(body.Get("transaction.hash")),
			inbound.Text(body.Get("order.hash")),
		),
		Product:      product,
		At:           inbound.Time(body.Get("status_date")),
		Amount:       inbound.Text(body.Get("order.paid_amount")),
		CentsPerUnit: 1,
		Buyer:        readBuyer(body.Get("customer")),
		Tracking:     body.Get("tracking"),
	}
	return order.Notices()
}

func readBuyer(customer gjson.Result) inbound.Buyer {
	return inbound.Buyer{
		Name:      inbound.Text(customer.Get("name")),
		Email:     inbound.Text(customer.Get("email")),
		Phone:     readPhone(customer.Get("phone")),
		Documents: []string{inbound.Text(customer.Get("cpf")), inbound.Text(customer.Get("cnpj"))},
	}
}

func readPhone(phone gjson.Result) string {
	number := inbound.Text(phone.Get("number"))
	if number == "" {
		return ""
	}
	national := inbound.Text(phone.Get("ddd")) + number
	country := strings.TrimPrefix(inbound.Text(phone.Get("ddi")), "+")
	if country == "" {
		return national
	}
	return "+" + country + national
}
