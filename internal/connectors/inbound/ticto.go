package inbound

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"cortex/internal/platform/fault"
	"cortex/internal/shared/pii"
)

// tictoSample is the product in Ticto's test.
const tictoSample = "Paki Guthrie"

var tictoStatuses = map[string]Kind{"authorized": Approval, "refunded": Refund, "chargeback": Refund}

// readTicto reads version 2.0. A sale is one payment, since paid_amount belongs to the payment and not to the item.
func readTicto(request Request, secrets map[string]string) ([]Notice, error) {
	body, err := request.object()
	if err != nil || !isSecret(body.Get("token").Str, secrets["token"]) {
		return nil, fault.Unauthenticated.Errorf("the body is not JSON with this connector's token")
	}
	if text(body.Get("item.product_name")) == tictoSample {
		return nil, nil
	}
	customer := body.Get("customer")
	return order{
		kind:    tictoStatuses[body.Get("status").Str],
		renewal: body.Get("subscriptions.0.successful_charges").Int() > 1,
		id: cmp.Or(
			text(body.Get("order.transaction_hash")),
			text(body.Get("transaction.hash")),
			text(body.Get("order.hash")),
		),
		product:      text(body.Get("item.product_name")),
		amount:       text(body.Get("order.paid_amount")),
		centsPerUnit: 1,
		at:           moment(body.Get("status_date")),
		tracking:     body.Get("tracking"),
		buyer: withDocument(map[pii.Kind]string{
			pii.Name: text(
				customer.Get("name"),
			),
			pii.Email: text(customer.Get("email")),
			pii.Phone: tictoPhone(customer.Get("phone")),
		}, customer.Get("cpf"), customer.Get("cnpj")),
	}.notices()
}

func tictoPhone(phone gjson.Result) string {
	country, number := strings.TrimPrefix(text(phone.Get("ddi")), "+"), text(phone.Get("number"))
	if number == "" {
		return ""
	}
	if country != "" {
		country = "+" + country
	}
	return country + text(phone.Get("ddd")) + number
}
