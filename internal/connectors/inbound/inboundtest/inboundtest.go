// Package inboundtest builds the calls that WhatsApp and the checkouts make, correctly signed and dated now.
package inboundtest

import (
	"crypto/hmac"
	"crypto/sha1" //nolint:gosec // Kiwify signs with it
	"encoding/hex"
	"encoding/json"
	"fmt"
	"hash"
	"net/http"
	"strings"
	"time"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/words"
)

// Call is a POST to a webhook's address. Query has no question mark.
type Call struct {
	Query  string
	Header http.Header
	Body   string
}

// Order is a checkout's event, in reais.
type Order struct {
	// Event is "approved", "complete" or "refunded". Only Hotmart has a "complete", so the others repeat their
	// approval.
	Event string
	// Phone is Brazilian, with or without +55.
	ID, Name, Email, Phone, CPF, Product string
	Cents                                int64
}

type object = map[string]any

var brasilia = time.FixedZone("BRT", -3*60*60)

// Checkout panics unless kind is a checkout and the order's event is known.
func Checkout(kind facts.ConnectorKind, secrets map[string]string, order Order) Call {
	switch kind {
	case "hotmart":
		return hotmart(secrets["hottok"], order)
	case "kiwify":
		return kiwify(secrets["token"], order)
	case "ticto":
		return ticto(secrets["token"], order)
	default:
		panic("inboundtest: " + string(kind) + " is not a checkout")
	}
}

func hotmart(hottok string, o Order) Call {
	now := time.Now().UnixMilli()
	call := post(object{
		"id": uuid.NewString(), "version": "2.0.0", "creation_date": now,
		"event": o.pick("PURCHASE_APPROVED", "PURCHASE_COMPLETE", "PURCHASE_REFUNDED"),
		"data": object{
			"product": object{"id": 4100, "name": o.Product},
			"buyer": object{
				"name":           o.Name,
				"email":          o.Email,
				"checkout_phone": o.national(),
				"document":       o.CPF,
				"document_type":  "CPF",
			},
			"purchase": object{
				"transaction":   o.ID,
				"status":        o.pick("APPROVED", "COMPLETED", "REFUNDED"),
				"approved_date": now,
				"price": object{
					"value":          json.Number(fmt.Sprintf("%d.%02d", o.Cents/100, o.Cents%100)),
					"currency_value": "BRL",
				},
			},
		},
	})
	call.Header.Set("X-Hotmart-Hottok", hottok)
	return call
}

func kiwify(token string, o Order) Call {
	now := time.Now().In(brasilia).Format("2006-01-02 15:04")
	customer := object{"full_name": o.Name, "email": o.Email, "CPF": o.CPF}
	if o.Phone != "" {
		customer["mobile"] = "+55" + o.national()
	}
	call := post(object{
		"order_id": o.ID, "approved_date": now, "updated_at": now,
		"webhook_event_type": o.pick("order_approved", "order_approved", "order_refunded"),
		"order_status":       o.pick("paid", "paid", "refunded"),
		"Product":            object{"product_name": o.Product},
		"Customer":           customer,
		"Commissions":        object{"charge_amount": o.Cents, "currency": "BRL"},
	})
	call.Query = "signature=" + sign(sha1.New, token, call.Body)
	return call
}

func ticto(token string, o Order) Call {
	customer := object{"name": o.Name, "email": o.Email, "cpf": o.CPF}
	if phone := o.national(); len(phone) > 2 {
		customer["phone"] = object{"ddi": "+55", "ddd": phone[:2], "number": phone[2:]}
	}
	return post(object{
		"version":     "2.0",
		"token":       token,
		"status":      o.pick("authorized", "authorized", "refunded"),
		"status_date": time.Now().In(brasilia).Format(time.DateTime),
		"order":       object{"hash": "order-of-" + o.ID, "transaction_hash": o.ID, "paid_amount": o.Cents},
		"item":        object{"product_name": o.Product, "amount": o.Cents},
		"customer":    customer,
	})
}

// pick returns a checkout's word for the order's event.
func (o Order) pick(approved, complete, refunded string) string {
	word, ok := map[string]string{"approved": approved, "complete": complete, "refunded": refunded}[o.Event]
	if !ok {
		panic("inboundtest: unknown event " + o.Event)
	}
	return word
}

func (o Order) national() string { return words.Digits(strings.TrimPrefix(o.Phone, "+55")) }

func post(body object) Call {
	encoded, err := json.Marshal(body)
	if err != nil {
		panic(err)
	}
	return Call{Header: http.Header{"Content-Type": {"application/json"}}, Body: string(encoded)}
}

func sign(algorithm func() hash.Hash, secret, body string) string {
	mac := hmac.New(algorithm, []byte(secret))
	mac.Write([]byte(body))
	return hex.EncodeToString(mac.Sum(nil))
}
