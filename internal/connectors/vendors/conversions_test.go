package vendors_test

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/connectors/ads"
	"cortex/internal/connectors/ads/adstest"
	"cortex/internal/connectors/connector"
	"cortex/internal/connectors/outbound"
	"cortex/internal/connectors/vendors"
	"cortex/internal/facts"
	"cortex/internal/shared/pii"
)

const pseudonym = "00112233445566778899aabbccddeeff"

var standIns = map[facts.ConnectorKind]func(testing.TB) *adstest.Server{
	"meta": adstest.Meta, "tiktok": adstest.TikTok, "ga4": adstest.GA4,
}

// platform is a vendor with an account at a local server.
type platform struct {
	*connector.Conversions

	account connector.Account
}

func (p platform) send(ctx context.Context, batch ...ads.Conversion) error {
	return p.Send(ctx, p.account, batch)
}

func connect(t *testing.T, kind facts.ConnectorKind, server *adstest.Server) platform {
	t.Helper()
	client := outbound.NewClient([]netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")})
	t.Cleanup(client.Close)
	return platform{
		Conversions: vendors.All.Find(kind).Conversions,
		account: connector.Account{
			Client:   client,
			BaseURL:  server.URL,
			Settings: server.Settings,
			Secrets:  server.Secrets,
		},
	}
}

func start(t *testing.T, kind facts.ConnectorKind) (platform, *adstest.Server) {
	t.Helper()
	server := standIns[kind](t)
	return connect(t, kind, server), server
}

func purchase() ads.Conversion {
	return ads.Conversion{
		ID:        uuid.New(),
		Kind:      ads.Purchase,
		At:        time.Now().Add(-time.Hour),
		Pseudonym: pseudonym,
		URL:       "https://escola.example/mba?gclid=G1#form",
		Campaign:  facts.Campaign{Source: "google", Name: strings.Repeat("ã", 120)},
		ForAds:    true,
		Name:      " JOA\u0303O da Silva D'Ávila ",
		Emails:    []pii.Text{"joao.davila@gmail.com", "joao.davila@escola.example"},
		Phones:    []pii.Text{"+5541988880000"},
		Clicks: map[string]ads.Click{
			"fbclid": {ID: "IwAb", At: time.UnixMilli(1790000000123)},
			"ttclid": {ID: "E.C.P.x"},
			"gclid":  {ID: "G1"},
		},
		Sale: facts.Sale{OrderID: "HP1", Product: "MBA", Cents: 199905, Currency: "BRL"},
	}
}

func digest(value string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(value))) }

func TestEachPlatformGetsAPurchaseInItsOwnSpelling(t *testing.T) {
	t.Parallel()
	c := purchase()
	const page = "https://escola.example/mba"
	for kind, want := range map[facts.ConnectorKind]map[string]string{
		"meta": {
			"event_name":            "Purchase",
			"event_id":              c.ID.String(),
			"event_time":            fmt.Sprint(c.At.Unix()),
			"event_source_url":      page,
			"user_data.em.0":        digest("joao.davila@gmail.com"),
			"user_data.ph.0":        digest("5541988880000"),
			"user_data.fn":          digest("joão"),
			"user_data.ln":          digest("dávila"),
			"user_data.external_id": digest(pseudonym),
			"user_data.fbc":         "fb.1.1790000000123.IwAb",
			"custom_data.value":     "1999.05",
			"custom_data.order_id":  "HP1",
		},
		"tiktok": {
			"event":               "Purchase",
			"event_id":            c.ID.String(),
			"event_time":          fmt.Sprint(c.At.Unix()),
			"page.url":            page,
			"user.email":          digest("joao.davila@gmail.com"),
			"user.phone":          digest("+5541988880000"),
			"user.external_id":    digest(pseudonym),
			"user.ttclid":         "E.C.P.x",
			"properties.value":    "1999.05",
			"properties.currency": "BRL",
		},
		"ga4": {
			"name":                             "purchase",
			"params.transaction_id":            "HP1",
			"timestamp_micros":                 fmt.Sprint(c.At.UnixMicro()),
			"params.page_location":             page,
			"user_data.sha256_email_address.0": digest("joaodavila@gmail.com"),
			"user_data.sha256_email_address.1": digest("joao.davila@escola.example"),
			"user_data.sha256_phone_number.0":  digest("+5541988880000"),
			"consent.ad_user_data":             "GRANTED",
			"params.value":                     "1999.05",
			"campaign.campaign":                strings.Repeat("ã", 100),
		},
	} {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			platform, server := start(t, kind)
			require.NoError(t, platform.send(t.Context(), c))
			require.Len(t, server.Events(), 1)
			event := server.Events()[0]
			for path, value := range want {
				require.Equal(t, value, event.Get(path).String(), path)
			}
			require.NotRegexp(t, `(?i)davila|88880000|G1`, event.Raw)
		})
	}
}

func TestWhatIsWithinAPlatformsLimitsArrives(t *testing.T) {
	t.Parallel()
	for kind := range standIns {
		maxAge := vendors.All.Find(kind).Conversions.MaxAge
		for name, change := range map[string]func(*ads.Conversion){
			"nearly too old":     func(c *ads.Conversion) { c.At = time.Now().Add(time.Hour - maxAge) },
			"from a fast clock":  func(c *ads.Conversion) { c.At = time.Now().Add(time.Hour) },
			"a sale with no sum": func(c *ads.Conversion) { c.Sale = facts.Sale{} },
			"only a phone":       func(c *ads.Conversion) { c.Name, c.URL, c.Emails, c.Clicks = "", "", nil, nil },
			"only a click": func(c *ads.Conversion) {
				c.Kind, c.Name, c.Emails, c.Phones = ads.Lead, "", nil, nil
			},
		} {
			t.Run(string(kind)+"/"+name, func(t *testing.T) {
				t.Parallel()
				platform, server := start(t, kind)
				batch := make([]ads.Conversion, platform.MaxBatch)
				for i := range batch {
					batch[i] = purchase()
					change(&batch[i])
				}
				require.NoError(t, platform.send(t.Context(), batch...))
				require.Len(t, server.Events(), len(batch))
				require.NotContains(t, server.Events()[0].Raw, digest(""))
			})
		}
	}
}

func TestGA4LearnsOfNobodyWithConsentToAnalyticsAlone(t *testing.T) {
	t.Parallel()
	platform, server := start(t, "ga4")
	require.Equal(t, facts.Analytics, platform.Needs)
	for _, person := range []string{pseudonym, pseudonym, strings.Repeat("f", 32)} {
		lead := ads.Conversion{ID: uuid.New(), Kind: ads.Lead, At: time.Now(), Pseudonym: person}
		require.NoError(t, platform.send(t.Context(), lead))
	}
	events := server.Events()
	require.Len(t, events, 3)
	require.Equal(t, "generate_lead", events[0].Get("name").Str)
	require.JSONEq(t, `{"ad_user_data":"DENIED","ad_personalization":"DENIED"}`, events[0].Get("consent").Raw)
	require.False(t, events[0].Get("user_data").Exists())
	require.Equal(t, events[0].Get("client_id").Str, events[1].Get("client_id").Str)
	require.NotEqual(t, events[0].Get("client_id").Str, events[2].Get("client_id").Str)
}

func TestATestIsNoConversionAndAConversionNoTest(t *testing.T) {
	t.Parallel()
	for kind, want := range map[facts.ConnectorKind][]string{
		"meta":   {"CortexTest TEST1", "Purchase "},
		"tiktok": {"CortexTest TEST1", "Purchase "},
		"ga4":    {"purchase "},
	} {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			platform, server := start(t, kind)
			server.Settings["test_event_code"] = "TEST1"
			test := ads.Conversion{ID: uuid.New(), Kind: ads.Test, At: time.Now(), Pseudonym: pseudonym}
			require.NoError(t, platform.send(t.Context(), test))
			require.NoError(t, platform.send(t.Context(), purchase()))
			var got []string
			for _, event := range server.Events() {
				name := event.Get("event_name").Str + event.Get("event").Str + event.Get("name").Str
				got = append(got, name+" "+event.Get("test_event_code").Str)
			}
			require.Equal(t, want, got)
			require.Equal(t, 2, server.Requests())
		})
	}
}
