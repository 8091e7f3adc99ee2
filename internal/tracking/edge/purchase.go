package edge

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"cortex/internal/facts"
	"cortex/internal/platform/money"
	"cortex/internal/platform/words"
	"cortex/internal/tracking/ingest"
)

var currencyShape = regexp.MustCompile(`^[A-Z]{3}$`)

// judgePurchase reports whether to keep a purchase that a page claims. Anybody can post one, so a
// robot's is dropped, and a blocked one is stored under another type, which counts for nothing.
func (r *request) judgePurchase(event *ingest.Event, given object) (keep bool) {
	if r.visit.Robot {
		return false
	}
	if !r.source.TrustsPurchases {
		event.Type = facts.BlockedPurchaseEvent
		return true
	}
	said := gjson.ParseBytes(event.Metadata)
	event.Sale = facts.Sale{
		OrderID: words.Truncate(
			said.Get("order_id").String(),
			maxLabel,
		),
		Product: words.Truncate(said.Get("product").String(), maxLabel),
	}
	value, currency := said.Get("value"), cmp.Or(strings.ToUpper(said.Get("currency").String()), "BRL")
	amount := value.String()
	if value.Type == gjson.Number {
		amount = strconv.FormatFloat(value.Num, 'f', 2, 64)
	}
	switch cents, err := money.Parse(amount); {
	case !value.Exists():
	case err != nil:
		given.refuse("metadata.value", invalid)
	case !currencyShape.MatchString(currency):
		given.refuse("metadata.currency", invalid)
	default:
		event.Sale.Cents, event.Sale.Currency = int64(cents), currency
	}
	return true
}
