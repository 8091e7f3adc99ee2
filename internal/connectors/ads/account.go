package ads

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	"cortex/internal/connectors/outbound"
	"cortex/internal/facts"
)

// The platforms' own addresses, for [Account.BaseURL].
const (
	MetaURL   = "https://graph.facebook.com"
	TikTokURL = "https://business-api.tiktok.com"
	GA4URL    = "https://www.google-analytics.com"
)

// Account is where an institution's conversions go, and with what credentials.
type Account struct {
	Client            *outbound.Client
	BaseURL           string
	Settings, Secrets map[string]string
}

// New returns the account's platform, or nil if kind is not an ad platform.
func New(kind facts.ConnectorKind, account Account) Platform {
	switch kind {
	case facts.Meta:
		return meta{account}
	case facts.TikTok:
		return tikTok{account}
	case facts.GA4:
		return ga4{account}
	default:
		return nil
	}
}

// Unauthorized is the code of a failure that is the account's, and no conversion's.
const Unauthorized = "unauthorized"

// The other codes of a failure, besides those of package outbound.
const (
	platformError  = "platform_error"
	rateLimited    = "rate_limited"
	nothingToMatch = "nothing_to_match"
)

func (a Account) post(ctx context.Context, path string, header http.Header, payload any) (*outbound.Answer, error) {
	body, err := json.Marshal(payload)
	if err != nil {
		return nil, fmt.Errorf("encode conversions: %w", err)
	}
	return a.Client.Post(ctx, a.BaseURL+path, header, body)
}

// testCode is empty unless the batch holds only tests. The code marks a whole
// request, so one left in the settings would otherwise take real conversions out of the reports.
func (a Account) testCode(batch []Conversion) string {
	for _, conversion := range batch {
		if conversion.Kind != Test {
			return ""
		}
	}
	return a.Settings["test_event_code"]
}

// unconfirmed is the failure of an answer that holds neither the platform's receipt nor its error.
// A 2xx may be a proxy's, and the event ids make it safe to send again.
func unconfirmed(answer *outbound.Answer) *outbound.Error {
	if failure := answer.Failure(); failure != nil {
		return failure
	}
	return &outbound.Error{Code: platformError, Temporary: true}
}
