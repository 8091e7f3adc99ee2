package ads_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"cortex/internal/connectors/ads"
	"cortex/internal/connectors/ads/adstest"
	"cortex/internal/connectors/outbound"
	"cortex/internal/facts"
)

func TestAnAnswerBecomesAFailureThatQuotesOnlyCodes(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		kind         facts.ConnectorKind
		status       int
		body         string
		code, detail string
		temporary    bool
	}{
		"Meta, expired token":  {facts.Meta, 400, `{"error":{"message":"ana@x.br","code":190,"error_subcode":463}}`, "unauthorized", "190/463", false},
		"Meta, throttled":      {facts.Meta, 400, `{"error":{"code":80004}}`, "rate_limited", "80004", true},
		"Meta, transient":      {facts.Meta, 400, `{"error":{"code":100,"is_transient":true}}`, "platform_error", "100", true},
		"Meta, no receipt":     {facts.Meta, 200, `{"events_received":0}`, "platform_error", "", true},
		"TikTok, throttled":    {facts.TikTok, 200, `{"code":40100}`, "rate_limited", "40100", true},
		"TikTok, expired":      {facts.TikTok, 401, `{"code":40102}`, "unauthorized", "40102", false},
		"TikTok, bad event":    {facts.TikTok, 200, `{"code":40002,"message":"ana@x.br"}`, "platform_error", "40002", false},
		"TikTok, its own":      {facts.TikTok, 200, `{"code":50000}`, "platform_error", "50000", true},
		"TikTok, a proxy page": {facts.TikTok, 200, `<html>`, "platform_error", "", true},
		"GA4, invalid":         {facts.GA4, 200, `{"validationMessages":[{"description":"ana@x.br"}]}`, "platform_error", "", false},
		"GA4, forbidden":       {facts.GA4, 403, ``, "http_status", "403", false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				w.WriteHeader(c.status)
				_, _ = io.WriteString(w, c.body)
			}))
			t.Cleanup(server.Close)
			err := ads.New(c.kind, account(t, &adstest.Server{URL: server.URL})).
				Send(t.Context(), []ads.Conversion{{Kind: ads.Test}})
			require.Equal(t, &outbound.Error{Code: c.code, Detail: c.detail, Temporary: c.temporary}, err)
		})
	}
}

func TestAnOutageIsTemporaryAndTheRetryArrives(t *testing.T) {
	t.Parallel()
	for kind := range standIns {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			platform, server := start(t, kind)
			server.FailNext(http.StatusServiceUnavailable, "30")
			batch := []ads.Conversion{purchase()}
			require.Equal(
				t,
				&outbound.Error{Code: "http_status", Detail: "503", Temporary: true, After: 30 * time.Second},
				platform.Send(t.Context(), batch),
			)
			require.NoError(t, platform.Send(t.Context(), batch))
			require.Len(t, server.Events(), 1)
		})
	}
}

func TestWhatBreaksAPlatformsRulesIsNotKept(t *testing.T) {
	t.Parallel()
	good, stale, nobody := purchase(), purchase(), purchase()
	stale.At = time.Now().AddDate(0, 0, -8)
	nobody.Emails, nobody.Phones, nobody.Clicks = nil, nil, map[string]ads.Click{"gclid": {ID: "G1"}}
	one, tooMany := []ads.Conversion{good}, slices.Repeat([]ads.Conversion{good}, 1001)
	wrong := map[string]string{"access_token": "wrong", "api_secret": "wrong"}
	for name, c := range map[string]struct {
		kind    facts.ConnectorKind
		secrets map[string]string
		batch   []ads.Conversion
		want    error
	}{
		"Meta, wrong token":       {facts.Meta, wrong, one, &outbound.Error{Code: "unauthorized", Detail: "190"}},
		"Meta, one stale event":   {facts.Meta, nil, []ads.Conversion{good, stale}, &outbound.Error{Code: "platform_error", Detail: "100"}},
		"Meta, too many":          {facts.Meta, nil, tooMany, &outbound.Error{Code: "platform_error", Detail: "100"}},
		"Meta, nobody":            {facts.Meta, nil, []ads.Conversion{good, nobody}, &outbound.Error{Code: "nothing_to_match"}},
		"TikTok, wrong token":     {facts.TikTok, wrong, one, &outbound.Error{Code: "unauthorized", Detail: "40105"}},
		"TikTok, too many":        {facts.TikTok, nil, tooMany, &outbound.Error{Code: "platform_error", Detail: "40002"}},
		"TikTok, nobody":          {facts.TikTok, nil, []ads.Conversion{nobody}, &outbound.Error{Code: "nothing_to_match"}},
		"GA4 hides a bad secret":  {facts.GA4, wrong, one, nil},
		"GA4 hides a stale event": {facts.GA4, nil, []ads.Conversion{stale}, nil},
		"GA4, stale test":         {facts.GA4, nil, []ads.Conversion{{Kind: ads.Test, At: stale.At}}, &outbound.Error{Code: "platform_error"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := standIns[c.kind](t)
			if c.secrets != nil {
				server.Secrets = c.secrets
			}
			require.Equal(t, c.want, ads.New(c.kind, account(t, server)).Send(t.Context(), c.batch))
			require.Empty(t, server.Events())
		})
	}
}
