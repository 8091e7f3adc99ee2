package e2e_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/app"
	"cortex/internal/connectors/ads/adstest"
	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/tests/e2e"
)

// advertiserOnBoth is a tenant that has connected Google Ads and Meta.
type advertiserOnBoth struct {
	*e2e.Cortex

	t                *testing.T
	google           *adstest.Google
	meta             *adstest.Server
	toGoogle, toMeta *e2e.Connector
}

func startAdvertiserOnBoth(t *testing.T, options ...e2e.Option) advertiserOnBoth {
	t.Helper()
	a := advertiserOnBoth{t: t, google: adstest.GoogleAds(t), meta: adstest.Meta(t)}
	useServers := func(s *app.Settings) {
		s.Outbound.APIs = app.VendorAPIs{{Kind: "google_ads", URL: a.google.URL}, {Kind: "meta", URL: a.meta.URL}}
	}
	a.Cortex = e2e.StartOwn(t, append([]e2e.Option{useServers}, options...)...)
	a.toGoogle = a.Connect("google_ads", a.google.Settings, a.google.Secrets)
	a.toMeta = a.Connect("meta", a.meta.Settings, a.meta.Secrets)
	return a
}

// awaitGoogle waits until a condition holds for this many of the deliveries to Google Ads, none of them under way.
func (a advertiserOnBoth) awaitGoogle(count int, condition string) {
	a.t.Helper()
	teststack.Await(a.t, condition, func() bool {
		const idle = `deliveries WHERE connector_id = $1 AND leased_until IS NULL AND `
		return a.Count(facts.Connectors, idle+condition, a.toGoogle.ID) == count
	})
}

// skipTheWait makes due the deliveries that wait for Google.
func (a advertiserOnBoth) skipTheWait() {
	a.SQL(facts.Connectors, `
		UPDATE deliveries SET next_attempt_at = now()
		WHERE status = 'pending' AND next_attempt_at > now() + interval '10 minutes' AND leased_until IS NULL`)
}

// googleOutcomes is [e2e.Cortex.Deliveries] for Google Ads, without the waits for its outcomes.
func (a advertiserOnBoth) googleOutcomes(count int) []string {
	a.t.Helper()
	teststack.Await(a.t, "Google's outcomes", func() bool {
		a.skipTheWait()
		return a.Count(
			facts.Connectors,
			`deliveries WHERE connector_id = $1 AND status <> 'pending'`,
			a.toGoogle.ID,
		) >= count
	})
	return a.Deliveries(a.toGoogle, count)
}

// arrive sends the form of somebody who consents, after a visit to a path.
func (a advertiserOnBoth) arrive(path, name, email string) e2e.Submission {
	browser := a.NewBrowser()
	browser.Consent = granted
	browser.Visit(path)
	return browser.Submit(Form{"name": name, "email": email})
}

func (a advertiserOnBoth) awaitGoogleCheck(version int, reason string) {
	a.t.Helper()
	teststack.Await(a.t, "a check that says "+reason, func() bool {
		check := a.Admin.Query(`{ connectors { id check { version reason } } }`).
			Get(`connectors.#(id=="` + a.toGoogle.ID + `").check`)
		return check.Get("version").Int() == int64(version) && check.Get("reason").Str == reason
	})
}

func TestAConversionIsDeliveredOnlyOnceGoogleHasSaidThatItCounts(t *testing.T) {
	t.Parallel()
	cortex := startAdvertiserOnBoth(t)
	cortex.awaitGoogleCheck(1, "")
	cortex.Admin.Query(`mutation($id: ID!) { testConnector(id: $id) { id } }`, "id", cortex.toGoogle.ID)
	want := []string{outcome("TEST", "DELIVERED", "")}
	require.Equal(t, want, cortex.Deliveries(cortex.toGoogle, 1))
	require.Empty(t, cortex.google.Events(), "a test is only validated")

	cortex.google.SetProcessing(true)
	cortex.arrive("/?gclid=anas-click", "Ana Lima", "ana@example.com")
	cortex.awaitGoogle(1, `status = 'pending' AND reason = 'processing'`)
	cortex.arrive("/", "Bia Reis", "bia@example.com")
	cortex.awaitGoogle(2, `status = 'pending' AND reason = 'processing'`)
	cortex.google.EndNextWith("PARTIAL_SUCCESS", "INVALID_GBRAID")
	cortex.arrive("/?gbraid=mangled", "Caio Melo", "caio@example.com")
	cortex.awaitGoogle(3, `status = 'pending' AND reason = 'processing'`)
	late := cortex.arrive("/?wbraid=duda", "Duda Paz", "duda@example.com")
	cortex.awaitGoogle(4, `status = 'pending' AND reason = 'processing'`)

	// Two new processes ask for what the first one uploaded, and the token has expired meanwhile.
	cortex.Stop(facts.Connectors)
	cortex.google.ExpireTokens()
	cortex.SQL(facts.Connectors, `
		UPDATE deliveries SET uploaded_at = now() - interval '49 hours'
		WHERE submission_id = $1 AND receipt <> ''`, late.ID)
	cortex.Start(facts.Connectors)
	cortex.Replicate(facts.Connectors)
	cortex.skipTheWait()
	cortex.awaitGoogle(4, `attempts = 2`)
	cortex.awaitGoogle(3, `status = 'pending' AND reason = 'processing'`)

	cortex.google.SetProcessing(false)
	want = append(want,
		outcome("LEAD", "DELIVERED", ""),
		outcome("LEAD", "SKIPPED", "no_ad_click"),
		outcome("LEAD", "FAILED", "platform_error"),
		outcome("LEAD", "FAILED", "no_outcome"))
	require.Equal(t, want, cortex.googleOutcomes(5))
	require.Len(t, cortex.google.Events(), 4, "asking uploads nothing")
	require.JSONEq(t, `["7000000001", "WEB", {"gclid": "anas-click"}, "`+hashed("ana@example.com")+`"]`,
		cortex.google.Events()[0].Get(
			"[destinations.0.productDestinationId,eventSource,adIdentifiers,userData.userIdentifiers.0.emailAddress]",
		).Raw)

	// A revoked token shows on the connector and on the delivery. Nothing is lost once there is a new one.
	cortex.google.Revoke()
	cortex.Admin.Query(`mutation($id: ID!) { checkConnector(id: $id) }`, "id", cortex.toGoogle.ID)
	cortex.awaitGoogleCheck(1, "token_revoked")
	cortex.arrive("/?gclid=evas-click", "Eva Luz", "eva@example.com")
	require.Equal(t, outcome("LEAD", "FAILED", "token_revoked"), cortex.googleOutcomes(6)[5])

	cortex.Admin.Query(`mutation($id: ID!, $file: String!) { updateConnector(id: $id, version: 1, input: {
		name: "Google Ads", secrets: [{key: "credentials", value: $file}], settings: [
			{key: "customer_id", value: "1234567890"},
			{key: "lead_action_id", value: "7000000001"},
			{key: "enrolment_action_id", value: "7000000002"}
		]}) { id } }`, "id", cortex.toGoogle.ID, "file", cortex.google.AuthorizeUser())
	cortex.awaitGoogleCheck(2, "")
	cortex.Admin.Query(`mutation($id: ID!) { resendFailed(connectorId: $id) }`, "id", cortex.toGoogle.ID)
	outcomes := cortex.googleOutcomes(6)
	require.Equal(t, []string{want[1], want[1]}, outcomes[4:], "Google had the first all along, and takes the second")
	require.NotContains(t, cortex.Dump(facts.Connectors), "ya29.")
}
