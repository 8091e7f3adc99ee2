package ads

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"math/big"
	"net/url"
	"strings"
	"time"

	"cortex/internal/shared/pii"
)

// eventNames are Meta's and TikTok's. A test is a custom event, since Meta counts even what carries a test code.
var eventNames = map[Kind]string{Lead: "Lead", Purchase: "Purchase", Test: "CortexTest"}

// hash is empty for an empty value, whose digest would match everybody else's.
func hash(value string) string {
	if value == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(value))
	return hex.EncodeToString(sum[:])
}

// hashes spells each of the best values as a platform wants it, and hashes it.
func hashes(values []pii.Text, spell func(string) string) []string {
	const best = 3
	var hashed []string
	for _, value := range values[:min(len(values), best)] {
		hashed = append(hashed, hash(spell(value.Expose())))
	}
	return hashed
}

func lower(value string) string { return strings.ToLower(strings.TrimSpace(value)) }

// matchable reports whether a platform with this click parameter could tell who converted. A test is nobody's.
func (c Conversion) matchable(click string) bool {
	return c.Kind == Test || len(c.Emails) > 0 || len(c.Phones) > 0 || c.Clicks[click].ID != ""
}

// when is never in the future, where a sender's fast clock could put it.
func (c Conversion) when() time.Time {
	if now := time.Now(); c.At.After(now) {
		return now
	}
	return c.At
}

// page leaves out the query and fragment, which may hold another platform's click id.
func (c Conversion) page() string {
	page, err := url.Parse(c.URL)
	if err != nil || page.Host == "" {
		return ""
	}
	return page.Scheme + "://" + page.Host + page.EscapedPath()
}

// value is the sale's exact amount, in whole units of its currency.
func (c Conversion) value() json.Number {
	return json.Number(big.NewRat(c.Sale.Cents, 100).FloatString(2))
}

// currency is never empty, since the platforms refuse a purchase without one.
func (c Conversion) currency() string { return cmp.Or(c.Sale.Currency, "BRL") }

// sale is Meta's custom_data and TikTok's properties.
type sale struct {
	Value    json.Number `json:"value"`
	Currency string      `json:"currency"`
	OrderID  string      `json:"order_id,omitempty"`
	Product  string      `json:"content_name,omitempty"`
}

func (c Conversion) sale() sale {
	if c.Kind != Purchase {
		return sale{}
	}
	return sale{Value: c.value(), Currency: c.currency(), OrderID: c.Sale.OrderID, Product: c.Sale.Product}
}
