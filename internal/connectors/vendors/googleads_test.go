package vendors_test

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"cortex/internal/connectors/ads"
	"cortex/internal/connectors/ads/adstest"
	"cortex/internal/connectors/connector"
	"cortex/internal/connectors/outbound"
	"cortex/internal/connectors/vendors/googleads"
	"cortex/internal/facts"
	"cortex/internal/shared/pii"
)

// googleState is a connector's state and its limiter, in memory.
type googleState map[string]string

func (s googleState) Load(_ context.Context, name string) (string, error) { return s[name], nil }

func (s googleState) Save(_ context.Context, name, value string) error {
	s[name] = value
	return nil
}

func (googleState) Wait(context.Context, connector.Rate) error { return nil }

type googleAccount struct {
	platform
	*adstest.Google

	t *testing.T
}

func startGoogle(t *testing.T) googleAccount {
	t.Helper()
	server := adstest.GoogleAds(t)
	account := googleAccount{platform: connect(t, "google_ads", server.Server), Google: server, t: t}
	account.account.State = googleState{}
	account.account.Limiter = googleState{}
	return account
}

func (g googleAccount) upload(conversion ads.Conversion) (string, error) {
	return g.Uploads.Upload(g.t.Context(), g.account, conversion)
}

func (g googleAccount) outcomeOf(conversion ads.Conversion) ads.Outcome {
	g.t.Helper()
	receipt, err := g.upload(conversion)
	require.NoError(g.t, err)
	outcome, err := g.Uploads.Outcome(g.t.Context(), g.account, receipt)
	require.NoError(g.t, err)
	return outcome
}

func (g googleAccount) check() string {
	g.t.Helper()
	_, err := googleads.Vendor.Check(g.t.Context(), g.account)
	if err == nil {
		return ""
	}
	failure, isRefusal := errors.AsType[*outbound.Error](err)
	require.True(g.t, isRefusal, err)
	if failure.Temporary {
		return failure.Error() + ", for now"
	}
	return failure.Error()
}

func enrolment(source facts.EnrolmentSource) ads.Conversion {
	c := purchase()
	c.Kind = ads.Enrolment
	c.EnrolledBy = source
	c.URL = ""
	c.Sale.OrderID = ""
	return c
}

func TestGoogleAdsGetsAnEnrolmentWithItsValueClickAndHashedContacts(t *testing.T) {
	t.Parallel()
	google := startGoogle(t)
	google.Settings["manager_id"] = "999-888-7777"
	c := enrolment(facts.FromCRM)
	c.At = time.Now().Add(-time.Hour).Truncate(time.Second).UTC()

	require.Equal(t, ads.Recorded, google.outcomeOf(c).Status)
	require.JSONEq(t, `{
		"destinations": [{
			"operatingAccount": {"accountType": "GOOGLE_ADS", "accountId": "1234567890"},
			"loginAccount": {"accountType": "GOOGLE_ADS", "accountId": "9998887777"},
			"productDestinationId": "7000000002"
		}],
		"transactionId": "`+c.ID.String()+`", "eventTimestamp": "`+c.At.Format(time.RFC3339)+`", "eventSource": "OTHER",
		"consent": {"adUserData": "CONSENT_GRANTED", "adPersonalization": "CONSENT_GRANTED"},
		"adIdentifiers": {"gclid": "G1"}, "conversionValue": 1999.05, "currency": "BRL",
		"userData": {"userIdentifiers": [
			{"emailAddress": "`+digest("joaodavila@gmail.com")+`"},
			{"emailAddress": "`+digest("joao.davila@escola.example")+`"},
			{"phoneNumber": "`+digest("+5541988880000")+`"}
		]}
	}`, google.Events()[0].Raw)
}

func TestGoogleAdsGetsOnlyTheLastClickAndNoValueThatNobodyGave(t *testing.T) {
	t.Parallel()
	now := time.Now()
	for want, clicks := range map[string]map[string]ads.Click{
		`{"gbraid":"B"}`: {"gbraid": {ID: "B", At: now}, "gclid": {ID: "G", At: now.Add(-time.Hour)}},
		`{"gclid":"G"}`:  {"gbraid": {ID: "B", At: now}, "gclid": {ID: "G", At: now}},
		`{"wbraid":"W"}`: {"wbraid": {ID: "W", At: now}, "fbclid": {ID: "F", At: now}},
	} {
		google := startGoogle(t)
		c := enrolment(facts.FromCRM)
		c.Clicks, c.Emails, c.Phones, c.Sale = clicks, nil, nil, facts.Sale{}
		require.Equal(t, ads.Recorded, google.outcomeOf(c).Status)
		require.JSONEq(t, "["+want+"]", google.Events()[0].Get("[adIdentifiers,conversionValue,userData]").Raw)
	}
}

func TestGoogleAdsGetsAGmailAddressWithoutItsDotsAndSuffix(t *testing.T) {
	t.Parallel()
	google := startGoogle(t)
	c := purchase()
	c.Emails = []pii.Text{"ana.lima+vest.27@gmail.com", "a.l+x@googlemail.com", "ana.lima+x@escola.example"}
	google.outcomeOf(c)
	for i, want := range []string{"analima@gmail.com", "al@googlemail.com", "ana.lima+x@escola.example"} {
		sent := google.Events()[0].Get("userData.userIdentifiers").Array()[i]
		require.Equal(t, digest(want), sent.Get("emailAddress").Str, want)
	}
}

func TestWhatGoogleAdsSaysLaterDecidesTheOutcome(t *testing.T) {
	t.Parallel()
	google := startGoogle(t)
	for script, want := range map[[2]string]ads.Outcome{
		{"FAILED", "INVALID_GCLID"}:          {Status: ads.Rejected, Detail: "INVALID_GCLID"},
		{"PARTIAL_SUCCESS", "INVALID_EVENT"}: {Status: ads.Rejected, Detail: "INVALID_EVENT"},
		{"FAILED", "ana@example.com"}:        {Status: ads.Rejected, Detail: "FAILED"},
		{"FAILED", "INVALID_CLICK"}:          {Status: ads.NoAdClick},
		{"FAILED", "EVENT_TOO_OLD"}:          {Status: ads.TooOld},
		{"FAILED", "TOO_RECENT_CLICK"}:       {Status: ads.ClickTooRecent, UploadAgainAfter: 6 * time.Hour},
		{"REQUEST_STATUS_UNKNOWN", ""}:       {Status: ads.Processing},
	} {
		google.EndNextWith(script[0], script[1])
		require.Equal(t, want, google.outcomeOf(purchase()), script)
	}

	twice := purchase()
	require.Equal(t, ads.Recorded, google.outcomeOf(twice).Status)
	require.Equal(t, ads.Recorded, google.outcomeOf(twice).Status, "an upload whose answer was lost is repeated")

	organic := purchase()
	organic.Clicks = nil
	require.Equal(t, ads.NoAdClick, google.outcomeOf(organic).Status)

	organic.Emails, organic.Phones = nil, nil
	_, err := google.upload(organic)
	require.Equal(t, &outbound.Error{Code: ads.NothingToMatch}, err)

	bad := purchase()
	bad.Sale.Currency = "R$"
	_, err = google.upload(bad)
	require.Equal(t, &outbound.Error{Code: ads.PlatformError, Detail: "INVALID_CURRENCY_CODE"}, err)
}

func TestAGoogleTokenIsKeptThenRefreshedAndItsRevocationReported(t *testing.T) {
	t.Parallel()
	for name, credentials := range map[string]func(*adstest.Google) string{
		"a user":            (*adstest.Google).AuthorizeUser,
		"a service account": (*adstest.Google).ServiceAccountKey,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			google := startGoogle(t)
			google.Secrets["credentials"] = credentials(google.Google)
			require.Equal(t, ads.Recorded, google.outcomeOf(purchase()).Status)
			require.Equal(t, 1, google.TokensGiven(), "two calls share a token")

			google.ExpireTokens()
			google.SetTokenLifetime(50 * time.Second)
			require.Equal(t, ads.Recorded, google.outcomeOf(purchase()).Status)
			require.Equal(t, 3, google.TokensGiven(), "one for the 401, and one as that was about to expire")

			google.Revoke()
			require.Equal(t, "token_revoked invalid_grant", google.check())
			google.Secrets["credentials"] = google.AuthorizeUser()
			require.Empty(t, google.check())
		})
	}
}

func TestACheckOfGoogleAdsNamesWhatIsWrongAndRecordsNothing(t *testing.T) {
	t.Parallel()
	for want, spoil := range map[string]func(googleAccount){
		"": func(g googleAccount) { delete(g.Settings, "lead_action_id") },
		"platform_error INVALID_CONVERSION_ACTION_ID": func(g googleAccount) { g.Settings["lead_action_id"] = "1" },
		"unauthorized PERMISSION_DENIED": func(g googleAccount) {
			g.Settings["customer_id"] = "1111111111"
		},
		"http_status 503, for now": func(g googleAccount) {
			g.FailNext(http.StatusServiceUnavailable, "")
		},
		"unauthorized invalid_client": func(g googleAccount) {
			g.Secrets["credentials"] = strings.Replace(g.Secrets["credentials"], `"stand-in"`, `"old"`, 1)
		},
	} {
		google := startGoogle(t)
		spoil(google)
		require.Equal(t, want, google.check())
		require.Empty(t, google.Events())
	}
}

func TestOnlyAWholeFileOfGoogleCredentialsIsAccepted(t *testing.T) {
	t.Parallel()
	google := adstest.GoogleAds(t)
	key := google.ServiceAccountKey()
	for text, want := range map[string]bool{
		key:                                     true,
		strings.ReplaceAll(key, "\n", ""):       true, // as a one-line field takes it
		google.AuthorizeUser():                  true,
		key[:len(key)/2]:                        false,
		strings.Replace(key, "MII", "", 1):      false,
		key + strings.Repeat(" ", 8000):         false,
		`{"type": "external_account"}`:          false,
		`{"type": "authorized_user"}`:           false,
		`{"installed": {"client_id": "a.b.c"}}`: false,
	} {
		require.Equal(t, want, googleads.Vendor.Secrets[0].Format.Accepts(text), text)
	}
}
