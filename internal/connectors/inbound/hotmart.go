package inbound

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"cortex/internal/platform/fault"
	"cortex/internal/shared/pii"
)

// hotmartEvents has PURCHASE_COMPLETE, the end of the guarantee, repeat the approval.
var hotmartEvents = map[string]Kind{
	"PURCHASE_APPROVED": Approval, "PURCHASE_COMPLETE": Approval,
	"PURCHASE_REFUNDED": Refund, "PURCHASE_CHARGEBACK": Refund,
}

// readHotmart reads version 2.0.0, where an order bump is a transaction of its own.
func readHotmart(request Request, secrets map[string]string) ([]Notice, error) {
	body, err := request.object()
	if !isSecret(cmp.Or(request.Header.Get("X-Hotmart-Hottok"), body.Get("hottok").Str), secrets["hottok"]) {
		return nil, fault.Unauthenticated.Errorf("X-HOTMART-HOTTOK is not this connector's hottok")
	}
	if err != nil || !body.Get("event").Exists() {
		return nil, fault.BadInput.Errorf("the body is not a JSON event of Hotmart's webhook version 2.0.0")
	}
	if body.Get("data.product.id").Raw == "0" { // the product in Hotmart's test
		return nil, nil
	}
	purchase := body.Get("data.purchase")
	o := order{
		kind:    hotmartEvents[body.Get("event").Str],
		renewal: purchase.Get("recurrence_number").Int() > 1,
		id:      text(purchase.Get("transaction")),
		product: text(body.Get("data.product.name")),
		amount: text(
			purchase.Get("price.value"),
		),
		centsPerUnit: 100,
		currency:     text(purchase.Get("price.currency_value")),
		at: moment(
			body.Get("creation_date"),
		),
		buyer:    hotmartBuyer(body.Get("data.buyer"), purchase),
		tracking: purchase.Get("origin"),
	}
	if approved := moment(purchase.Get("approved_date")); o.kind == Approval && !approved.IsZero() {
		o.at = approved
	}
	return o.notices()
}

// hotmartBuyer ignores checkout_phone_code, which is the area code in some bodies and the country's in others.
// A foreigner's phone is marked as international, so that it is never taken for a Brazilian's.
func hotmartBuyer(buyer, purchase gjson.Result) map[pii.Kind]string {
	phone := text(buyer.Get("checkout_phone"))
	country := cmp.Or(text(buyer.Get("address.country_iso")), text(purchase.Get("checkout_country.iso")), "BR")
	if phone != "" && !strings.EqualFold(country, "BR") {
		phone = "+" + strings.TrimPrefix(phone, "+")
	}
	fields := map[pii.Kind]string{
		pii.Name:  text(buyer.Get("name")),
		pii.Email: text(buyer.Get("email")),
		pii.Phone: phone,
	}
	switch strings.ToUpper(text(buyer.Get("document_type"))) {
	case "", "CPF", "CNPJ":
		return withDocument(fields, buyer.Get("document"))
	default:
		return fields
	}
}
