package inbound

import (
	"cmp"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"cortex/internal/facts"
	"cortex/internal/platform/fault"
	"cortex/internal/shared/pii"
)

const maxOrderID = 100

var (
	// decimal is bounded, so that no amount is costly to compute.
	decimal      = regexp.MustCompile(`^\d{1,15}(\.\d{1,20})?([eE]\+?\d)?$`)
	currencyCode = regexp.MustCompile(`^[A-Z]{3}$`)

	documentPunctuation = strings.NewReplacer(".", "", "-", "", "/", "", " ", "")
)

// linkParams are the only parameters that are taken from a checkout link, since others may hold personal data.
var linkParams = []string{
	"utm_source", "utm_medium", "utm_campaign", "utm_term", "utm_content", "utm_id",
	"src", "sck", "fbclid", "ttclid", "gclid",
}

// Order is a checkout's event as a vendor picked it out of a body, before any check.
type Order struct {
	// Kind is empty for an event that Cortex does not keep.
	Kind Kind
	// IsRenewal marks a subscription's later charges, which enrol nobody and which no ad brought.
	IsRenewal bool
	ID        string
	Product   string
	At        time.Time

	// Amount is a decimal number. CentsPerUnit is 1 if it is in cents, and 100 if it is in reais.
	Amount       string
	CentsPerUnit int64
	// Currency is BRL if it is empty.
	Currency string

	Buyer Buyer
	// Tracking is the object that holds the checkout link's parameters.
	Tracking gjson.Result
}

// Buyer is who paid, as the checkout gave it.
type Buyer struct {
	Name  string
	Email string
	Phone string
	// Documents are kept only if their check digits make them a CPF or a CNPJ.
	// Checkouts put either of them, or a foreigner's document, in the same member.
	Documents []string
}

// Notices checks the order, and returns its notice if Cortex keeps it.
// A refund needs neither an amount nor a buyer, because its order's id is enough to record it.
func (o Order) Notices() ([]Notice, error) {
	isApproval := o.Kind == Approval
	if o.Kind == "" || (isApproval && o.IsRenewal) {
		return nil, nil
	}

	cents, hasAmount := o.cents()
	currency := strings.ToUpper(cmp.Or(o.Currency, "BRL"))
	buyer := o.Buyer.fields()
	switch {
	case o.ID == "" || len(o.ID) > maxOrderID:
		return nil, fault.BadInput.Errorf("the order needs an id of at most %d bytes", maxOrderID)
	case !currencyCode.MatchString(currency):
		return nil, fault.BadInput.Errorf("the order's currency is not a three-letter code")
	case isApproval && !hasAmount:
		return nil, fault.BadInput.Errorf("the order's amount is missing, negative or not a number")
	case isApproval && len(buyer) == 0:
		return nil, fault.BadInput.Errorf("the order names no buyer")
	}

	params := Params(o.Tracking, linkParams...)
	return []Notice{{
		Kind:     o.Kind,
		At:       o.At,
		Person:   buyer,
		Campaign: campaignOf(params),
		Params:   params,
		Sale:     facts.Sale{OrderID: o.ID, Product: o.Product, Cents: cents, Currency: currency},
	}}, nil
}

// cents rounds to the nearest cent, since a sender's own floats may give 19.90 as 19.899999999999999.
func (o Order) cents() (int64, bool) {
	if !decimal.MatchString(o.Amount) {
		return 0, false
	}
	var amount big.Rat
	amount.SetString(o.Amount)
	amount.Mul(&amount, big.NewRat(o.CentsPerUnit, 1))
	cents, err := strconv.ParseInt(amount.FloatString(0), 10, 64)
	if err != nil {
		return 0, false
	}
	return cents, true
}

func (b Buyer) fields() []pii.Field {
	values := map[pii.Kind]string{pii.Name: b.Name, pii.Email: b.Email, pii.Phone: b.Phone}
	for _, typed := range b.Documents {
		document := strings.ToUpper(documentPunctuation.Replace(typed))
		switch {
		case pii.ValidCPF(document):
			values[pii.CPF] = document
		case pii.ValidCNPJ(document):
			values[pii.CNPJ] = document
		}
	}
	return Person(values)
}

func campaignOf(params map[string]string) facts.Campaign {
	return facts.Campaign{
		Source:  params["utm_source"],
		Medium:  params["utm_medium"],
		Name:    params["utm_campaign"],
		Term:    params["utm_term"],
		Content: params["utm_content"],
		ID:      params["utm_id"],
	}
}
