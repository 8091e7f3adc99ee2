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

const defaultCurrency = "BRL"

var currencyShape = regexp.MustCompile(`^[A-Z]{3}$`)

// readPurchase fills in the sale that a page claims, and reports whether to keep the event. Anybody can post a
// purchase, so a robot's is dropped. If the property does not trust its pages' purchases, the event is stored under
// another type, which counts for nothing.
func (r *request) readPurchase(event *ingest.Event, given object) (keep bool) {
	if r.payload.Robot {
		return false
	}
	if r.source.TrustsPurchases {
		event.Sale = readSale(gjson.ParseBytes(event.Metadata), given)
	} else {
		event.Type = facts.BlockedPurchaseEvent
	}
	return true
}

// readSale returns a sale with no amount if the value is missing, or if the value or the currency is refused.
func readSale(metadata gjson.Result, given object) facts.Sale {
	sale := facts.Sale{
		OrderID: words.Truncate(metadata.Get("order_id").String(), maxLabel),
		Product: words.Truncate(metadata.Get("product").String(), maxLabel),
	}
	value := metadata.Get("value")
	if !value.Exists() {
		return sale
	}

	amount := value.String()
	if value.Type == gjson.Number {
		amount = strconv.FormatFloat(value.Num, 'f', 2, 64)
	}
	cents, err := money.Parse(amount)
	if err != nil {
		given.refuse("metadata.value", invalid)
		return sale
	}
	currency := cmp.Or(strings.ToUpper(metadata.Get("currency").String()), defaultCurrency)
	if !currencyShape.MatchString(currency) {
		given.refuse("metadata.currency", invalid)
		return sale
	}
	sale.Cents = int64(cents)
	sale.Currency = currency
	return sale
}
