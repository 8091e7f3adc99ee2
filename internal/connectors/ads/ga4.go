package ads

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"maps"
	"net/url"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"cortex/internal/connectors/outbound"
	"cortex/internal/facts"
)

// The longest values that GA4 keeps, in characters.
const (
	ga4MaxValue = 100
	ga4MaxPage  = 1000
)

var ga4Names = map[Kind]string{Lead: "generate_lead", Purchase: "purchase", Test: "cortex_test"}

// ga4 is the Measurement Protocol, for a web stream.
type ga4 struct{ Account }

type ga4Request struct {
	ClientID string            `json:"client_id"`
	UserID   string            `json:"user_id,omitempty"`
	Time     int64             `json:"timestamp_micros"`
	Consent  map[string]string `json:"consent"`
	User     ga4User           `json:"user_data,omitzero"`
	Events   []ga4Event        `json:"events"`
}

type ga4User struct {
	Emails []string `json:"sha256_email_address,omitempty"`
	Phones []string `json:"sha256_phone_number,omitempty"`
}

type ga4Event struct {
	Name   string         `json:"name"`
	Params map[string]any `json:"params"`
}

// Limits has a batch of one: a request is about one person, and GA4 would count a lead twice if half a batch were sent again.
func (ga4) Limits() Limits { return Limits{Batch: 1, MaxAge: 72 * time.Hour, Needs: facts.Analytics} }

func (g ga4) Send(ctx context.Context, conversions []Conversion) error {
	query := url.Values{"measurement_id": {g.Settings["measurement_id"]}, "api_secret": {g.Secrets["api_secret"]}}
	for _, c := range conversions {
		path := "/mp/collect?" + query.Encode()
		if c.Kind == Test {
			path = "/debug" + path // validates, and records nothing
		}
		answer, err := g.post(ctx, path, nil, ga4RequestOf(c))
		if err != nil {
			return err
		}
		if failure := answer.Failure(); failure != nil {
			return failure
		}
		if len(gjson.GetBytes(answer.Body, "validationMessages").Array()) > 0 {
			return &outbound.Error{Code: platformError}
		}
	}
	return nil
}

func ga4RequestOf(c Conversion) ga4Request {
	request := ga4Request{
		ClientID: ga4ClientID(c.Pseudonym), Time: c.when().UnixMicro(),
		Events: []ga4Event{{Name: ga4Names[c.Kind], Params: ga4Params(c)}},
	}
	consent := "DENIED"
	if c.ForAds {
		consent = "GRANTED"
		request.UserID = c.Pseudonym // user_data requires one
		request.User = ga4User{Emails: hashes(c.Emails, ga4Email), Phones: hashes(c.Phones, strings.TrimSpace)}
	}
	request.Consent = map[string]string{"ad_user_data": consent, "ad_personalization": consent}
	return request
}

// ga4ClientID spells a pseudonym as Google's tag spells its ids: two positive numbers and a dot.
func ga4ClientID(pseudonym string) string {
	sum := sha256.Sum256([]byte(pseudonym))
	return fmt.Sprintf("%d.%d", binary.BigEndian.Uint32(sum[:])>>1|1, binary.BigEndian.Uint32(sum[4:])>>1|1)
}

func ga4Email(email string) string {
	email = lower(email)
	if mailbox, domain, _ := strings.Cut(email, "@"); domain == "gmail.com" || domain == "googlemail.com" {
		return strings.ReplaceAll(mailbox, ".", "") + "@" + domain
	}
	return email
}

func ga4Params(c Conversion) map[string]any {
	params := map[string]any{
		"event_id": c.ID.String(), "page_location": clip(c.page(), ga4MaxPage),
		"source": clip(c.Campaign.Source, ga4MaxValue), "medium": clip(c.Campaign.Medium, ga4MaxValue),
		"campaign": clip(c.Campaign.Name, ga4MaxValue), "campaign_id": clip(c.Campaign.ID, ga4MaxValue),
		"term": clip(c.Campaign.Term, ga4MaxValue), "content": clip(c.Campaign.Content, ga4MaxValue),
	}
	maps.DeleteFunc(params, func(_ string, value any) bool { return value == "" })
	if c.Kind == Purchase {
		order := clip(cmp.Or(c.Sale.OrderID, c.ID.String()), ga4MaxValue)
		params["transaction_id"], params["value"], params["currency"] = order, c.value(), c.currency()
		params["items"] = []map[string]any{
			{"item_name": clip(cmp.Or(c.Sale.Product, "(not set)"), ga4MaxValue), "price": c.value(), "quantity": 1},
		}
	}
	return params
}

func clip(value string, characters int) string { return fmt.Sprintf("%.*s", characters, value) }
