package googleads

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"cortex/internal/connectors/ads"
	"cortex/internal/connectors/connector"
	"cortex/internal/connectors/outbound"
	"cortex/internal/shared/pii"
)

// clickParams are in the order in which they are preferred, where one visit brought several.
var clickParams = []string{"gclid", "wbraid", "gbraid"}

var (
	requestIDShape = regexp.MustCompile(`^[\x21-\x7e]{1,200}$`)
	gmailSuffix    = regexp.MustCompile(`\+[^@]*(@(gmail|googlemail)\.com)$`)
)

type request struct {
	Destinations []destination `json:"destinations"`
	Events       []event       `json:"events"`
	Encoding     string        `json:"encoding"`
	ValidateOnly bool          `json:"validateOnly,omitempty"`
}

type destination struct {
	Account productAccount `json:"operatingAccount"`
	Manager productAccount `json:"loginAccount,omitzero"`
	Action  string         `json:"productDestinationId"`
}

type productAccount struct {
	Type string `json:"accountType"`
	ID   string `json:"accountId"`
}

type event struct {
	ID       string            `json:"transactionId"`
	Time     string            `json:"eventTimestamp"`
	Source   string            `json:"eventSource"`
	Consent  map[string]string `json:"consent"`
	Click    map[string]string `json:"adIdentifiers,omitempty"`
	User     userData          `json:"userData,omitzero"`
	Value    json.Number       `json:"conversionValue,omitempty"`
	Currency string            `json:"currency,omitempty"`
}

type userData struct {
	Identifiers []map[string]string `json:"userIdentifiers"`
}

// actionOf returns the conversion action of a kind, or "". A purchase is an enrolment that was paid at a checkout.
func actionOf(settings map[string]string, kind ads.Kind) string {
	if kind == ads.Lead {
		return settings[keyLeadAction]
	}
	return settings[keyEnrolmentAction]
}

func upload(ctx context.Context, account connector.Account, conversion ads.Conversion) (string, error) {
	payload := requestOf(conversion, account.Settings)
	if only := payload.Events[0]; only.Click == nil && only.User.Identifiers == nil {
		return "", &outbound.Error{Code: ads.NothingToMatch}
	}
	answer, err := ingest(ctx, account, payload)
	if err != nil {
		return "", err
	}
	requestID := answer.Get("requestId").Str
	if !requestIDShape.MatchString(requestID) {
		return "", &outbound.Error{Code: ads.PlatformError, Temporary: true}
	}
	return requestID, nil
}

// sendTest has Google validate a conversion for each action, which records nothing. It has a made-up contact, because
// Google refuses contacts until the account has accepted the terms of enhanced conversions.
func sendTest(ctx context.Context, account connector.Account, _ []ads.Conversion) error {
	for _, kind := range []ads.Kind{ads.Enrolment, ads.Lead} {
		if actionOf(account.Settings, kind) == "" {
			continue
		}
		nobody := ads.Conversion{ID: uuid.New(), Kind: kind, At: time.Now(), Emails: []pii.Text{"test@cortex.invalid"}}
		payload := requestOf(nobody, account.Settings)
		payload.ValidateOnly = true
		if _, err := ingest(ctx, account, payload); err != nil {
			return err
		}
	}
	return nil
}

// check begins with a new token, so that it notices credentials that were revoked while the last one is still good.
func check(ctx context.Context, account connector.Account) (connector.Layout, error) {
	if _, err := refreshToken(ctx, account); err != nil {
		return connector.Layout{}, err
	}
	return connector.Layout{}, sendTest(ctx, account, nil)
}

func ingest(ctx context.Context, account connector.Account, payload request) (gjson.Result, error) {
	body, err := json.Marshal(payload)
	if err != nil {
		return gjson.Result{}, fmt.Errorf("encode the request: %w", err)
	}
	return call(ctx, account, http.MethodPost, "/v1/events:ingest", body)
}

func requestOf(conversion ads.Conversion, settings map[string]string) request {
	to := destination{
		Account: accountOf(settings[keyCustomerID]),
		Manager: accountOf(settings[keyManagerID]),
		Action:  actionOf(settings, conversion.Kind),
	}
	return request{Destinations: []destination{to}, Events: []event{eventOf(conversion, settings)}, Encoding: "HEX"}
}

func accountOf(id string) productAccount {
	if id == "" {
		return productAccount{}
	}
	return productAccount{Type: "GOOGLE_ADS", ID: strings.ReplaceAll(id, "-", "")}
}

func eventOf(conversion ads.Conversion, settings map[string]string) event {
	made := event{
		ID:     conversion.ID.String(),
		Time:   conversion.Time().UTC().Format(time.RFC3339),
		Source: sourceOf(conversion, settings),
		// Nothing reaches this package without consent to ads, which is one answer for both.
		Consent: map[string]string{"adUserData": "CONSENT_GRANTED", "adPersonalization": "CONSENT_GRANTED"},
		Click:   lastClick(conversion.Clicks),
	}
	for _, email := range ads.HashBest(conversion.Emails, normaliseEmail) {
		made.User.Identifiers = append(made.User.Identifiers, map[string]string{"emailAddress": email})
	}
	for _, phone := range ads.HashBest(conversion.Phones, strings.TrimSpace) {
		made.User.Identifiers = append(made.User.Identifiers, map[string]string{"phoneNumber": phone})
	}
	// With no value, Google uses the action's default.
	if conversion.Sale.Cents > 0 || conversion.Sale.Currency != "" {
		made.Value = conversion.Value()
		made.Currency = conversion.Currency()
	}
	return made
}

// normaliseEmail also drops the +suffix of a Gmail mailbox, which this API asks for and GA4 does not.
func normaliseEmail(email string) string {
	return gmailSuffix.ReplaceAllString(ads.NormaliseEmailForGoogle(email), "$1")
}

func sourceOf(conversion ads.Conversion, settings map[string]string) string {
	switch {
	case conversion.IsInPerson(settings):
		return "IN_STORE"
	case conversion.EnrolledBy == "", conversion.IsFromCheckout:
		return "WEB"
	default:
		return "OTHER"
	}
}

// lastClick returns the id of one click, or nil. The ids of two clicks must not go in one event.
func lastClick(clicks map[string]ads.Click) map[string]string {
	var last ads.Click
	var identifiers map[string]string
	for _, param := range clickParams {
		if click := clicks[param]; click.ID != "" && (last.ID == "" || click.At.After(last.At)) {
			last = click
			identifiers = map[string]string{param: click.ID}
		}
	}
	return identifiers
}
