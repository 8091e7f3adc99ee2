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
	// brasilia has kept no summer time since 2019.
	brasilia = time.FixedZone("BRT", -3*60*60)
	// decimal is bounded, so that no amount is costly to compute.
	decimal      = regexp.MustCompile(`^\d{1,15}(\.\d{1,20})?([eE]\+?\d)?$`)
	currencyCode = regexp.MustCompile(`^[A-Z]{3}$`)
)

// order is a checkout's event, picked out of its body but not yet checked.
type order struct {
	// kind is empty for an event that Cortex does not keep.
	kind Kind
	// renewal marks a subscription's later charges, which enrol nobody and which no ad brought.
	renewal               bool
	id, product, currency string
	amount                string
	// centsPerUnit is 1 if the amount is in cents.
	centsPerUnit int64
	at           time.Time
	buyer        map[pii.Kind]string
	tracking     gjson.Result
}

// notices asks less of a refund than of an approval: its order's id is enough to record it.
func (o order) notices() ([]Notice, error) {
	if o.kind == "" || o.kind == Approval && o.renewal {
		return nil, nil
	}
	cents, priced := o.cents()
	notice := Notice{
		Kind:   o.kind,
		At:     o.at,
		Person: person(o.buyer),
		Sale: facts.Sale{
			OrderID:  o.id,
			Product:  o.product,
			Cents:    cents,
			Currency: strings.ToUpper(cmp.Or(o.currency, "BRL")),
		},
	}
	notice.Campaign, notice.Params = tracked(o.tracking)
	switch {
	case o.id == "" || len(o.id) > maxOrderID:
		return nil, fault.BadInput.Errorf("the order needs an id of at most %d bytes", maxOrderID)
	case !currencyCode.MatchString(notice.Sale.Currency):
		return nil, fault.BadInput.Errorf("the order's currency is not a three-letter code")
	case o.kind == Approval && !priced:
		return nil, fault.BadInput.Errorf("the order's amount is missing, negative or not a number")
	case o.kind == Approval && len(notice.Person) == 0:
		return nil, fault.BadInput.Errorf("the order names no buyer")
	}
	return []Notice{notice}, nil
}

// cents rounds to the nearest, since a sender's own floats may spell 19.90 as 19.899999999999999.
func (o order) cents() (int64, bool) {
	var amount big.Rat
	if !decimal.MatchString(o.amount) {
		return 0, false
	}
	amount.SetString(o.amount)
	cents, err := strconv.ParseInt(amount.Mul(&amount, big.NewRat(o.centsPerUnit, 1)).FloatString(0), 10, 64)
	if err != nil {
		return 0, false
	}
	return cents, true
}

// moment reads Unix milliseconds or a date and time. It is zero for anything else, which is no reason to lose a sale.
func moment(value gjson.Result) time.Time {
	if milliseconds, err := strconv.ParseInt(text(value), 10, 45); err == nil && milliseconds > 0 {
		return time.UnixMilli(milliseconds).UTC()
	}
	for _, layout := range []string{time.RFC3339, time.DateTime, "2006-01-02 15:04", "2006-01-02T15:04:05"} {
		if at, err := time.ParseInLocation(layout, text(value), brasilia); err == nil {
			return at.UTC()
		}
	}
	return time.Time{}
}

// withDocument adds a document to a buyer if its check digits make it a CPF or a CNPJ.
// The checkouts put either, or a foreigner's document, in the same member.
func withDocument(buyer map[pii.Kind]string, documents ...gjson.Result) map[pii.Kind]string {
	bare := strings.NewReplacer(".", "", "-", "", "/", "", " ", "")
	for _, typed := range documents {
		switch document := strings.ToUpper(bare.Replace(text(typed))); {
		case pii.ValidCPF(document):
			buyer[pii.CPF] = document
		case pii.ValidCNPJ(document):
			buyer[pii.CNPJ] = document
		}
	}
	return buyer
}
