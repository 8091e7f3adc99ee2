package hotmart

import (
	"cmp"
	"context"
	"strings"

	"github.com/tidwall/gjson"

	"cortex/internal/connectors/connector"
	"cortex/internal/connectors/inbound"
	"cortex/internal/platform/fault"
)

// sampleProductID is in the test that Hotmart's dashboard sends.
const sampleProductID = "0"

var events = map[string]inbound.Kind{
	"PURCHASE_APPROVED":   inbound.Approval,
	"PURCHASE_COMPLETE":   inbound.Approval, // The end of the guarantee repeats the approval.
	"PURCHASE_REFUNDED":   inbound.Refund,
	"PURCHASE_CHARGEBACK": inbound.Refund,
}

// receive reads one transaction. An order bump is a transaction of its own.
func receive(_ context.Context, account connector.Account, request inbound.Request) ([]inbound.Notice, error) {
	// The token may be in the body. A body that cannot be read is empty here, and is refused below.
	body, _ := request.Object()
	token := cmp.Or(request.Header.Get("X-Hotmart-Hottok"), body.Get("hottok").Str)
	if !inbound.MatchesSecret(token, account.Secrets[keyHottok]) {
		return nil, fault.Unauthenticated.Errorf("X-HOTMART-HOTTOK is not this connector's hottok")
	}
	if !body.Get("event").Exists() {
		return nil, fault.BadInput.Errorf("the body is not a JSON event of Hotmart's webhook version 2.0.0")
	}
	if body.Get("data.product.id").Raw == sampleProductID {
		return nil, nil
	}

	purchase := body.Get("data.purchase")
	order := inbound.Order{
		Kind:         events[body.Get("event").Str],
		IsRenewal:    purchase.Get("recurrence_number").Int() > 1,
		ID:           inbound.Text(purchase.Get("transaction")),
		Product:      inbound.Text(body.Get("data.product.name")),
		At:           inbound.Time(body.Get("creation_date")),
		Amount:       inbound.Text(purchase.Get("price.value")),
		CentsPerUnit: 100,
		Currency:     inbound.Text(purchase.Get("price.currency_value")),
		Buyer:        readBuyer(body.Get("data.buyer"), purchase),
		Tracking:     purchase.Get("origin"),
	}
	approvedAt := inbound.Time(purchase.Get("approved_date"))
	if order.Kind == inbound.Approval && !approvedAt.IsZero() {
		order.At = approvedAt
	}
	return order.Notices()
}

func readBuyer(buyer, purchase gjson.Result) inbound.Buyer {
	read := inbound.Buyer{
		Name:  inbound.Text(buyer.Get("name")),
		Email: inbound.Text(buyer.Get("email")),
		Phone: readPhone(buyer, purchase),
	}
	switch strings.ToUpper(inbound.Text(buyer.Get("document_type"))) {
	case "", "CPF", "CNPJ":
		read.Documents = []string{inbound.Text(buyer.Get("document"))}
	}
	return read
}

func readPhone(buyer, purchase gjson.Result) string {
	country := cmp.Or(
		inbound.Text(buyer.Get("address.country_iso")),
		inbound.Text(purchase.Get("checkout_country.iso")),
		"BR",
	)
	return joinPhone(inbound.Text(buyer.Get("checkout_phone")), inbound.Text(buyer.Get("checkout_phone_code")), country)
}
