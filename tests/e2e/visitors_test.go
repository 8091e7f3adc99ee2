package e2e_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
	"cortex/tests/e2e"
)

func TestParallelFirstRequestsToTwoReplicasMakeOneLead(t *testing.T) {
	t.Parallel()
	cortex := e2e.StartOwn(t)
	edges := []string{cortex.System.Edge, "http://" + cortex.Replicate(facts.Tracking).EdgeListen}

	const visitors, each = 10, 6
	e2e.Together(visitors*each, func(i int) any {
		browser := cortex.NewBrowser()
		browser.Edge, browser.VisitorKey = edges[i%2], fmt.Sprintf("visitor-key-%04d", i/each)
		browser.Visit("/")
		return nil
	})

	require.Equal(t, visitors, cortex.Count(facts.Tracking, "leads"))
	require.Equal(t, visitors, cortex.Count(facts.Tracking, "sessions"))
	require.Equal(t, visitors*each, cortex.Count(facts.Tracking, "events"))
}

func TestTheCookieWinsThenTheVisitorKey(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	leads := func() int { return cortex.Count(facts.Tracking, "leads") }
	browser := cortex.NewBrowser()
	browser.KeepCookies = true

	first := browser.Collect(browser.PageView("/"))
	cookie, err := http.ParseSetCookie(first.Header.Get("Set-Cookie"))
	require.NoError(t, err)
	require.Equal(t, "cortex_lid", cookie.Name)
	require.True(t, cookie.HttpOnly && cookie.Secure && cookie.SameSite == http.SameSiteLaxMode)
	require.Equal(t, 400*24*60*60, cookie.MaxAge)
	require.JSONEq(t, `{"accepted": 1}`, first.Body)

	// Storage was cleared, but the cookie stayed: the new key joins the lead, and the cookie is left alone.
	browser.VisitorKey = uuid.NewString()
	require.Empty(t, browser.Collect(browser.PageView("/")).Header.Get("Set-Cookie"))
	browser.Header.Del("Cookie")
	browser.Visit("/")
	require.Equal(t, 1, leads())

	other := cortex.NewBrowser()
	other.Visit("/")
	browser.VisitorKey = other.VisitorKey
	browser.Visit("/with-both")
	require.Equal(t,
		[]string{"4", "1"},
		cortex.SQL(facts.Tracking, `SELECT count(*) FROM events GROUP BY lead_id ORDER BY lead_id`),
	)

	forger := cortex.NewBrowser()
	forger.Header.Set("Cookie", "cortex_lid="+cookie.Value[:30]+strings.Repeat("A", len(cookie.Value)-30))
	forger.Visit("/")
	require.Equal(t, 3, leads())
}

func TestARepeatIsAcceptedAndStoredOnce(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	browser := cortex.NewBrowser()
	browser.VisitorKey = "" // so that only the repeat can keep it from being a new lead each time

	for _, at := range []string{"2099-01-01T00:00:00Z", "1970-01-01T00:00:00Z"} {
		event := browser.PageView("/", Object{"occurred_at": at})
		for range 2 {
			require.JSONEq(t, `{"accepted": 2}`, browser.Collect(event, event).Body)
		}
	}
	require.Equal(t,
		[]string{"0", "30"},
		cortex.SQL(
			facts.Tracking,
			`SELECT round(extract(epoch FROM now() - occurred_at) / 86400) FROM events ORDER BY id`,
		),
	)

	form := Object{"client_event_id": uuid.New(), "fields": Form{"name": "Ana Lima", "email": "ana@example.com"}}
	submissions := e2e.Together(
		6,
		func(int) string { return browser.Post("/forms", form).Get("submission_id").String() },
	)
	require.Equal(t, slices.Repeat(cortex.SQL(facts.Tracking, `SELECT id FROM submissions`), 6), submissions)
	require.Equal(t, 3, cortex.Count(facts.Tracking, "leads"))
}

func TestAFormIsNotLostToAnEventWithItsID(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	browser, id := cortex.NewBrowser(), uuid.New()
	browser.Visit("/", Object{"client_event_id": id})

	sent := browser.Post("/forms", Object{"client_event_id": id, "fields": Form{"email": "ana@example.com"}})
	require.NotEmpty(t, cortex.Processed(sent.Get("submission_id").String()).PersonID)
}

func TestASessionEndsWithIdlenessACampaignOrConsent(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	browser, start := cortex.NewBrowser(), time.Now().Add(-24*time.Hour)
	visit := func(minute int, path string) {
		browser.Visit(path, Object{"occurred_at": start.Add(time.Duration(minute) * time.Minute)})
	}

	visit(0, "/?utm_source=google&utm_campaign=verao")
	visit(29, "/cursos")
	visit(60, "/after-31-idle-minutes")
	visit(61, "/?utm_source=meta")
	visit(10, "/late-from-the-offline-queue")
	browser.Consent = Object{"analytics": "granted", "ads": "pending", "source": "banner"}
	visit(62, "/?utm_source=meta")

	events := cortex.Viewer.Query(`{ leads { nodes { events { nodes { session { id campaign { source }
		consent { analytics ads source } } } } } } }`).
		Get("leads.nodes.0.events.nodes.@reverse").
		Array()
	var sessions, sources []string
	for _, event := range events {
		if id := event.Get("session.id").String(); !slices.Contains(sessions, id) {
			sessions, sources = append(sessions, id), append(sources, event.Get("session.campaign.source").String())
		}
	}
	require.Equal(t, []string{"google", "", "meta", "meta"}, sources)
	require.JSONEq(t,
		`{"analytics": "GRANTED", "ads": "ABSENT", "source": "banner"}`,
		events[5].Get("session.consent").Raw,
	)
	require.Equal(t, []string{"events_base", "events_consented"},
		cortex.SQL(facts.Tracking, `SELECT DISTINCT left(tableoid::regclass::text, -8) FROM events ORDER BY 1`))

	period := cortex.Viewer.Query(
		`query($from: Time, $to: Time) { leads { nodes { events(from: $from, to: $to) { nodes { url } } } } }`,
		"from",
		start.Add(20*time.Minute),
		"to",
		start.Add(40*time.Minute),
	)
	require.Equal(t, []string{cortex.Origin + "/cursos"}, period.Strings("leads.nodes.0.events.nodes.#.url"))
}

func TestEveryConsentGetsTheCookieAndASessionThatNamesItsKeyAndProperty(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	for _, state := range []string{"absent", "denied", "granted"} {
		browser := cortex.NewBrowser()
		browser.Consent = consent(state, state)
		answer := browser.Post("/collect", Object{
			"events": []Object{
				browser.PageView("/", Object{"type": "form_progress"}),
			},
			"property_id":         cortex.Other.PropertyID,
			"digital_property_id": cortex.Other.PropertyID,
		})
		require.Equal(t, http.StatusOK, answer.Status, answer.Body)
		require.Contains(t, answer.Header.Get("Set-Cookie"), "cortex_lid=", state)
	}

	require.Equal(t,
		[]string{"absent f write_key", "denied t write_key", "granted t write_key"},
		cortex.SQL(facts.Tracking, `
		SELECT concat_ws(' ', consent_state, consent_at IS NOT NULL, k.kind) FROM sessions s
		JOIN ingest_keys k ON k.id = s.ingest_key_id
		WHERE s.property_id = $1 ORDER BY 1`, cortex.PropertyID),
	)
	for _, id := range cortex.SQL(facts.Tracking, `SELECT id FROM leads`) {
		require.EqualValues(t, 7, uuid.MustParse(id).Version())
	}
}
