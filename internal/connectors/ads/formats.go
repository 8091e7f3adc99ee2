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

// maxContacts is how many of a person's e-mail addresses or phones a platform is sent.
const maxContacts = 3

// EventNames are Meta's and TikTok's. A test is a custom event, since Meta counts even one that carries a test code.
var EventNames = map[Kind]string{Lead: "Lead", Purchase: "Purchase", Enrolment: "Purchase", Test: "CortexTest"}

// Hash returns SHA-256 in hexadecimal. It is empty for an empty value, whose digest would match everybody else's.
func Hash(value string) string {
	if value == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(value))
	return hex.EncodeToString(sum[:])
}

// HashBest hashes each of the first few values, once it has been normalised as a platform wants it.
func HashBest(values []pii.Text, normalise func(string) string) []string {
	var hashed []string
	for _, value := range values[:min(len(values), maxContacts)] {
		hashed = append(hashed, Hash(normalise(value.Expose())))
	}
	return hashed
}

// NormaliseEmail returns an address as every platform hashes it.
func NormaliseEmail(email string) string { return strings.ToLower(strings.TrimSpace(email)) }

// NormaliseEmailForGoogle also removes the dots from a Gmail mailbox, as Google asks.
func NormaliseEmailForGoogle(email string) string {
	email = NormaliseEmail(email)
	mailbox, domain, _ := strings.Cut(email, "@")
	if domain == "gmail.com" || domain == "googlemail.com" {
		return strings.ReplaceAll(mailbox, ".", "") + "@" + domain
	}
	return email
}

// TestCode returns code if the batch holds only tests, and otherwise "". The code marks a whole request, so one that
// was left in the settings would otherwise take real conversions out of the reports.
func TestCode(batch []Conversion, code string) string {
	for _, conversion := range batch {
		if conversion.Kind != Test {
			return ""
		}
	}
	return code
}

// IsMatchable reports whether a platform with this click parameter could tell who converted. A test needs no match.
func (c Conversion) IsMatchable(clickParam string) bool {
	return c.Kind == Test || len(c.Emails) > 0 || len(c.Phones) > 0 || c.Clicks[clickParam].ID != ""
}

// Time is when it happened, but never in the future, where a sender's fast clock could put it.
func (c Conversion) Time() time.Time {
	if now := time.Now(); c.At.After(now) {
		return now
	}
	return c.At
}

// Page is the URL without its query and fragment, which may hold another platform's click id.
func (c Conversion) Page() string {
	page, err := url.Parse(c.URL)
	if err != nil {
		return ""
	}
	if page.Host == "" {
		return ""
	}
	return page.Scheme + "://" + page.Host + page.EscapedPath()
}

// Value is the sale's exact amount, in whole units of its currency.
func (c Conversion) Value() json.Number {
	return json.Number(big.NewRat(c.Sale.Cents, 100).FloatString(2))
}

// Currency is never empty, since the platforms refuse a purchase without one.
func (c Conversion) Currency() string { return cmp.Or(c.Sale.Currency, "BRL") }

// SaleData is Meta's custom_data and TikTok's properties.
type SaleData struct {
	Value    json.Number `json:"value,omitempty"`
	Currency string      `json:"currency,omitempty"`
	OrderID  string      `json:"order_id,omitempty"`
	Product  string      `json:"content_name,omitempty"`
}

// IsSale reports whether the conversion is a purchase or an enrolment, which the platforms are told of alike.
func (c Conversion) IsSale() bool { return c.Kind == Purchase || c.Kind == Enrolment }

// SaleData is zero unless the conversion is a sale.
func (c Conversion) SaleData() SaleData {
	if !c.IsSale() {
		return SaleData{}
	}
	return SaleData{Value: c.Value(), Currency: c.Currency(), OrderID: c.Sale.OrderID, Product: c.Sale.Product}
}
