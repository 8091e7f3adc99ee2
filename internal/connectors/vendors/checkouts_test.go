package vendors_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"cortex/internal/connectors/inbound"
	"cortex/internal/connectors/inbound/inboundtest"
	"cortex/internal/facts"
	"cortex/internal/platform/fault"
	"cortex/internal/shared/identifier"
	"cortex/internal/shared/pii"
)

// approvals are one sale, as each checkout spells it.
var approvals = map[facts.ConnectorKind]string{
	"hotmart": `{"event":"PURCHASE_APPROVED","creation_date":1790100000000,"data":{"product":{"id":7,"name":"MBA"},
		"buyer":{"name":"Ana Lima ","email":"ana@escola.example",
			"checkout_phone":"41988880000","checkout_phone_code":"41",
			"document":"52998224725","document_type":"CPF","address":{"country_iso":"BR"}},
		"purchase":{"transaction":"A1","approved_date":1790000040000,"recurrence_number":1,"origin":{"sck":"bio"},
			"price":{"value":19.99,"currency_value":"BRL"},"full_price":{"value":23.5}}}}`,
	"kiwify": `{"webhook_event_type":"order_approved","order_id":"A1",
		"approved_date":"2026-09-21 11:14","refunded_at":"2026-09-22 15:00",
		"Product":{"product_name":"MBA"},"Commissions":{"charge_amount":"1999","currency":"BRL"},
		"Subscription":{"charges":{"completed":[{}]}},
		"Customer":{"full_name":"Ana Lima","email":"ana@escola.example","mobile":"+5541988880000",
			"CPF":"529.982.247-25"},
		"TrackingParameters":{"sck":"bio","utm_source":null,"s1":"anything"}}`,
	"ticto": `{"token":"` + secret + `","status":"authorized","status_date":"2026-09-21 11:14:00",
		"order":{"hash":"O1","transaction_hash":"A1","paid_amount":1999},"item":{"product_name":"MBA"},
		"subscriptions":[{"successful_charges":1}],
		"customer":{"name":"Ana Lima","email":"ana@escola.example","cpf":"52998224725","cnpj":null,
			"phone":{"ddi":"+55","ddd":"41","number":"988880000"}},
		"tracking":{"sck":"bio","utm_source":"Não Informado"}}`,
}

var ana = identifier.Parse([]pii.Field{
	field(pii.Name, "Ana Lima"),
	field(pii.Email, "ana@escola.example"),
	field(pii.Phone, "+5541988880000"),
	field(pii.CPF, "52998224725"),
})

func TestEveryCheckoutTellsOfTheSameSaleAlike(t *testing.T) {
	t.Parallel()
	for kind, body := range approvals {
		notices, err := read(t, kind, signed(body), secret)
		require.NoError(t, err)
		require.Len(t, notices, 1)
		require.Equal(t, ana, identifier.Parse(notices[0].Person), kind)
		notices[0].Person = nil
		require.Equal(t, inbound.Notice{
			Kind:   inbound.Approval,
			At:     time.Date(2026, 9, 21, 14, 14, 0, 0, time.UTC),
			Params: map[string]string{"sck": "bio"},
			Sale:   facts.Sale{OrderID: "A1", Product: "MBA", Cents: 1999, Currency: "BRL"},
		}, notices[0], kind)
	}
}

func TestAnOrderKeepsItsIDThroughItsEvents(t *testing.T) {
	t.Parallel()
	for kind := range approvals {
		for event, want := range map[string]inbound.Kind{
			"approved": inbound.Approval,
			"complete": inbound.Approval,
			"refunded": inbound.Refund,
		} {
			notices, err := read(t, kind, inboundtest.Checkout(kind, secrets(secret), inboundtest.Order{
				Event:   event,
				ID:      "A1",
				Name:    "Ana Lima",
				Email:   "ana@escola.example",
				Phone:   "(41) 98888-0000",
				CPF:     "529.982.247-25",
				Product: "MBA",
				Cents:   100005,
			}), secret)
			require.NoError(t, err)
			require.Len(t, notices, 1)
			require.Equal(t, want, notices[0].Kind)
			require.Equal(t, facts.Sale{OrderID: "A1", Product: "MBA", Cents: 100005, Currency: "BRL"}, notices[0].Sale)
			require.Equal(t, ana, identifier.Parse(notices[0].Person))
			require.NotZero(t, notices[0].At)
		}
	}
}

// change replaces a piece of a checkout's approval.
type change struct {
	kind     facts.ConnectorKind
	from, to string
}

func (c change) read(t *testing.T) ([]inbound.Notice, error) {
	t.Helper()
	require.Contains(t, approvals[c.kind], c.from)
	return read(t, c.kind, signed(strings.Replace(approvals[c.kind], c.from, c.to, 1)), secret)
}

func TestAChangeInTheBodyShowsInTheNotice(t *testing.T) {
	t.Parallel()
	refundedAt := time.Date(2026, 9, 22, 18, 0, 0, 0, time.UTC)
	type edit = func(*inbound.Notice)
	refund := func(n *inbound.Notice) { n.Kind, n.At = inbound.Refund, refundedAt }
	at := func(at time.Time) edit { return func(n *inbound.Notice) { n.At = at } }
	cents := func(cents int64) edit { return func(n *inbound.Notice) { n.Sale.Cents = cents } }
	company := func(n *inbound.Notice) { n.Person[3] = field(pii.CNPJ, "11222333000181") }
	fromGoogle := func(n *inbound.Notice) { n.Campaign.Source, n.Params["utm_source"] = "google", "google" }
	for c, want := range map[change]edit{
		{"hotmart", "PURCHASE_APPROVED", "PURCHASE_CHARGEBACK"}: refund,
		{"kiwify", "order_approved", "chargeback"}:              refund,
		{"hotmart", "19.99", "19.899999999999999"}:              cents(1990),
		{"hotmart", "19.99", "1.25E7"}:                          cents(1_250_000_000),
		{"kiwify", "529.982.247-25", "11.222.333/0001-81"}:      company,
		{"kiwify", "2026-09-21 11:14", "2026-09-22T18:00:00Z"}:  at(refundedAt),
		{"kiwify", "2026-09-21 11:14", "yesterday"}:             at(time.Time{}),
		{"ticto", "Não Informado", "google"}:                    fromGoogle,

		{"ticto", "authorized", "chargeback"}: func(n *inbound.Notice) { n.Kind = inbound.Refund },
		{"hotmart", `"BRL"`, `"usd"`}:         func(n *inbound.Notice) { n.Sale.Currency = "USD" },
		{"hotmart", `"BR"`, `"PE"`}:           func(n *inbound.Notice) { n.Person[2].Value = "+41988880000" },
		{"hotmart", `"CPF"`, `"DNI"`}:         func(n *inbound.Notice) { n.Person = n.Person[:3] },
		{"ticto", "MBA", `MBA\u0000 2`}:       func(n *inbound.Notice) { n.Sale.Product = "MBA 2" },
	} {
		expected, err := change{kind: c.kind}.read(t)
		require.NoError(t, err)
		want(&expected[0])
		got, err := c.read(t)
		require.NoError(t, err, c)
		require.Equal(t, expected, got, c)
	}
}

func TestTestsRenewalsAndOtherEventsAreNoSales(t *testing.T) {
	t.Parallel()
	for _, c := range []change{
		{"hotmart", `"id":7`, `"id":0`},
		{"hotmart", `"recurrence_number":1`, `"recurrence_number":2`},
		{"hotmart", "PURCHASE_APPROVED", "PURCHASE_BILLET_PRINTED"},
		{"kiwify", "ana@escola.example", "johndoe@example.com"},
		{"kiwify", "[{}]", "[{},{}]"},
		{"kiwify", "order_approved", "subscription_renewed"},
		{"ticto", `"successful_charges":1`, `"successful_charges":2`},
		{"ticto", "MBA", "Paki Guthrie"},
		{"ticto", "authorized", "pix_created"},
	} {
		notices, err := c.read(t)
		require.NoError(t, err, c)
		require.Empty(t, notices, c)
	}
}

func TestAnUnreadableOrderIsRefusedWithItsCause(t *testing.T) {
	t.Parallel()
	for c, cause := range map[change]string{
		{"hotmart", `"A1"`, "null"}:           "needs an id",
		{"hotmart", `"event"`, `"status"`}:    "version 2.0.0",
		{"hotmart", "19.99", "-1"}:            "amount",
		{"hotmart", "19.99", "9999999999e9"}:  "amount",
		{"kiwify", `"1999"`, `"19,99"`}:       "amount",
		{"kiwify", "BRL", "R$"}:               "currency",
		{"ticto", `"customer"`, `"somebody"`}: "no buyer",
	} {
		_, err := c.read(t)
		require.Equal(t, fault.BadInput, fault.KindOf(err), c)
		require.ErrorContains(t, err, cause)
	}
}

func TestTheCheckoutsOtherShapesAreRead(t *testing.T) {
	t.Parallel()
	for kind, call := range map[facts.ConnectorKind]inboundtest.Call{
		"hotmart": {Body: `{"hottok":"` + secret + `",` + approvals["hotmart"][1:]},
		"kiwify":  signed(`{"order":` + approvals["kiwify"] + "}"),
		"ticto":   {Body: `{"token":"` + secret + `","status":"refunded","transaction":{"hash":"A1"}}`},
	} {
		notices, err := read(t, kind, call, secret)
		require.NoError(t, err, kind)
		require.Len(t, notices, 1, kind)
		require.Equal(t, "A1", notices[0].Sale.OrderID)
	}
}
