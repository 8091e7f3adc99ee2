package e2e_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
	"cortex/tests/e2e"
)

// sendSkewed sends a page view that happened some time ago, from a browser whose clock is ahead by skew.
func sendSkewed(t *testing.T, browser *e2e.Browser, skew time.Duration, path string, ago time.Duration) {
	t.Helper()
	now := time.Now().Add(skew)
	view := browser.PageView(path, Object{"occurred_at": now.Add(-ago)})
	response := browser.Post("/collect", Object{"sent_at": now, "events": []Object{view}})
	require.Equal(t, http.StatusOK, response.Status, response.Body)
}

func TestPagesAreInTheOrderInWhichTheyWereSeenWhateverTheClock(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	for _, skew := range []time.Duration{10 * time.Minute, -3 * time.Hour, 72 * time.Hour} {
		browser := cortex.NewBrowser()
		sendSkewed(t, browser, skew, "/second", 2*time.Minute)
		lead := browser.Submit(Form{"name": "Ana Lima"}).LeadID // dated by its arrival
		sendSkewed(t, browser, skew, "/third", time.Minute)
		sendSkewed(t, browser, skew, "/first", 3*time.Minute)

		found := cortex.Viewer.Query(
			`query($id: ID!) { lead(id: $id) { events { nodes { url } } sessions { nodes { id } } } }`, "id", lead)
		site := cortex.Origin
		require.Equal(t, []string{site + "/inscricao", site + "/third", site + "/second", site + "/first"},
			found.Strings("lead.events.nodes.#.url"), skew)
		require.Len(t, found.Strings("lead.sessions.nodes.#.id"), 1, skew)
	}
}

func TestAGrantThatWasSlowOnItsWayDoesNotUndoALaterRefusal(t *testing.T) {
	t.Parallel()
	for _, skew := range []time.Duration{10 * time.Minute, -10 * time.Minute} {
		cortex := e2e.Start(t)
		changes := cortex.Subscribe(facts.TrackingExchange, string(facts.ConsentChanged))
		browser := cortex.NewBrowser()
		sendSkewed(t, browser, skew, "/", 5*time.Minute)

		browser.Consent = consent("denied", "denied")
		sendSkewed(t, browser, skew, "/", time.Minute)
		browser.Consent = consent("granted", "granted")
		sendSkewed(t, browser, skew-2*time.Minute, "/", 0) // It left two minutes ago, before the refusal.
		browser.Consent = consent("granted", "denied")
		sendSkewed(t, browser, skew, "/", 0)

		var story []string
		for _, change := range changes(2) {
			story = append(story, change.Get("data.consent.[analytics,ads]").Raw)
		}
		require.Equal(t, []string{`["denied","denied"]`, `["granted","denied"]`}, story, skew)
	}
}

func TestATimeOfSendingThatIsNoTimeCostsNoEvent(t *testing.T) {
	t.Parallel()
	browser := e2e.Start(t).NewBrowser()
	response := browser.Post("/collect", Object{"sent_at": "soon", "events": []Object{browser.PageView("/")}})
	require.JSONEq(t, `[1, [["sent_at", "invalid"]]]`, response.Get("[accepted,refused.#.[field,code]]").Raw)
}
