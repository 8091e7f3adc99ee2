package vendors_test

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
		"Meta, expired token": {
			"meta", 400, `{"error":{"message":"ana@x.br","code":190,"error_subcode":463}}`,
			"unauthorized", "190/463", false,
		},
		"Meta, throttled": {"meta", 400, `{"error":{"code":80004}}`, "rate_limited", "80004", true},
		"Meta, wrong pixel": {
			"meta", 400, `{"error":{"code":100,"error_subcode":33}}`, "unknown_pixel", "100/33", false,
		},
		"Meta, blocked":     {"meta", 400, `{"error":{"code":368}}`, "temporarily_blocked", "368", true},
		"TikTok, too often": {"tiktok", 200, `{"code":40132}`, "rate_limited", "40132", true},
		"TikTok, in part":   {"tiktok", 200, `{"code":20001}`, "partly_accepted", "20001", false},
		"Meta, transient": {
			"meta", 400, `{"error":{"code":100,"is_transient":true}}`, "platform_error", "100", true,
		},
		"Meta, no receipt":  {"meta", 200, `{"events_received":0}`, "platform_error", "", true},
		"TikTok, throttled": {"tiktok", 200, `{"code":40100}`, "rate_limited", "40100", true},
		"TikTok, expired":   {"tiktok", 401, `{"code":40102}`, "unauthorized", "40102", false},
		"TikTok, bad event": {
			"tiktok", 200, `{"code":40002,"message":"ana@x.br"}`, "platform_error", "40002", false,
		},
		"TikTok, its own":      {"tiktok", 200, `{"code":50000}`, "platform_error", "50000", true},
		"TikTok, a proxy page": {"tiktok", 200, `<html>`, "platform_error", "", true},
		"GA4, invalid": {
			"ga4", 200, `{"validationMessages":[{"description":"ana@x.br"}]}`, "platform_error", "", false,
		},
		"GA4, forbidden": {"ga4", 403, ``, "http_status", "403", false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				w.WriteHeader(c.status)
				_, _ = io.WriteString(w, c.body)
			}))
			t.Cleanup(server.Close)
			err := connect(
				t,
				c.kind,
				&adstest.Server{URL: server.URL},
			).send(t.Context(), ads.Conversion{Kind: ads.Test})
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
				platform.send(t.Context(), batch...),
			)
			require.NoError(t, platform.send(t.Context(), batch...))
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
		"Meta, wrong token": {
			"meta", wrong, one, &outbound.Error{Code: "unauthorized", Detail: "190"},
		},
		"Meta, one stale event": {
			"meta", nil, []ads.Conversion{good, stale}, &outbound.Error{Code: "platform_error", Detail: "100"},
		},
		"Meta, too many": {
			"meta", nil, tooMany, &outbound.Error{Code: "platform_error", Detail: "100"},
		},
		"Meta, nobody": {
			"meta", nil, []ads.Conversion{good, nobody}, &outbound.Error{Code: "nothing_to_match"},
		},
		"TikTok, wrong token": {
			"tiktok", wrong, one, &outbound.Error{Code: "unauthorized", Detail: "40105"},
		},
		"TikTok, too many": {
			"tiktok", nil, tooMany, &outbound.Error{Code: "platform_error", Detail: "40002"},
		},
		"TikTok, nobody": {
			"tiktok", nil, []ads.Conversion{nobody}, &outbound.Error{Code: "nothing_to_match"},
		},
		"GA4 hides a bad secret":  {"ga4", wrong, one, nil},
		"GA4 hides a stale event": {"ga4", nil, []ads.Conversion{stale}, nil},
		"GA4, stale test": {
			"ga4", nil, []ads.Conversion{{Kind: ads.Test, At: stale.At}}, &outbound.Error{Code: "platform_error"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := standIns[c.kind](t)
			if c.secrets != nil {
				server.Secrets = c.secrets
			}
			require.Equal(t, c.want, connect(t, c.kind, server).send(t.Context(), c.batch...))
			require.Empty(t, server.Events())
		})
	}
}
