package e2e_test

import (
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
	"cortex/internal/tracking/webhookbody"
	"cortex/tests/e2e"
)

func shapedBody(t *testing.T, name string) string {
	t.Helper()
	body, err := os.ReadFile("../../internal/tracking/webhookbody/testdata/shapes/" + name)
	require.NoError(t, err)
	return string(body)
}

func TestTheSameAnswersDaysLaterAreASecondEnquiryUnlessTheyHaveAnID(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	plain := func() string {
		return hookForm(t, cortex, url.Values{"Nome": {"Ana Lima"}, "E-mail": {"ana@example.com"}})
	}
	withID := func() string {
		return cortex.Hook("application/json", shapedBody(t, "tally.json")).Get("submission_id").String()
	}
	wait := func(hours int) {
		cortex.SQL(facts.Tracking, `UPDATE event_dedup SET created_at = created_at - make_interval(hours => $1)`, hours)
	}

	first, identified := plain(), withID()
	for range 3 {
		wait(30)
		require.Equal(t, first, plain(), "each retry follows the last within the pause")
	}
	wait(48)
	second := e2e.Together(4, func(int) string { return plain() })
	require.NotEqual(t, first, second[0])
	require.Equal(t, []string{second[0], second[0], second[0]}, second[1:])
	require.Equal(t, identified, withID())
	require.Equal(t, 3, cortex.Count(facts.Tracking, "submissions"))
	require.Equal(t, cortex.Processed(first).PersonID, cortex.Processed(second[0]).PersonID)
}

func TestARetryOfWhatTheFirstReleaseStoredIsARepeat(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	body := shapedBody(t, "tally.json")
	first := cortex.Hook("application/json", body).Get("submission_id").String()

	// That release did not know this sender's id, and stored the form under its content.
	read, err := webhookbody.Read("application/json", strings.NewReader(body))
	require.NoError(t, err)
	hasher, err := cortex.Settings.KeysDir.VisitorHasher()
	require.NoError(t, err)
	property := cortex.SQL(facts.Tracking, `SELECT property_id FROM submissions`)[0]
	former := uuid.UUID(hasher.Hash(cortex.ID, property, read[0].FormerIdentity))
	cortex.SQL(facts.Tracking, `UPDATE event_dedup SET client_event_id = $1`, former)

	for range 2 {
		require.Equal(t, first, cortex.Hook("application/json", body).Get("submission_id").String())
	}
	cortex.Processed(first)
	require.Equal(t,
		[]int{1, 1},
		[]int{cortex.Count(facts.Tracking, "submissions"), cortex.Count(facts.Tracking, "leads")},
	)
}

func TestAnAdPlatformsLeadKeepsItsCampaignAndANoticeWithNoContactIsTold(t *testing.T) {
	t.Parallel()
	cortex := e2e.StartOwn(t)
	metrics := func() string {
		return e2e.Send(t, http.MethodGet, cortex.Settings.Tracking.BaseURL()+"/metrics", nil, nil).Body
	}
	codes := func() []string {
		return cortex.Admin.Query(`{ properties { installCheck { refusals { code } } } }`).
			Strings("properties.#.installCheck.refusals.#.code|@flatten")
	}

	// which could be a phone
	body := strings.Replace(shapedBody(t, "google-ads-lead.json"), "21000000001", "21987654321", 1)
	lead := cortex.Hook("application/json", body)
	require.Empty(t, lead.Strings("refused"))
	require.JSONEq(t,
		`{"campaign": {"source": "google", "name": "21987654321"}, "person": {"displayName": "Gustavo Arruda"},
		"session": {"param": {"value": "Cj0KCQinvented0001"}}}`,
		cortex.Admin.Query(`query($id: ID!) { submission(id: $id) {
			campaign { source name } person { displayName } session { param(name: "gclid") { value } }
		} }`, "id", cortex.Processed(lead.Get("submission_id").String()).ID).Get("submission").Raw,
	)
	require.Empty(t, codes())
	require.Contains(t, metrics(), "cortex_hooks_without_contact_total 0\n")

	cortex.Hook("application/json", shapedBody(t, "meta-leadgen.json"))
	require.ElementsMatch(t, []string{"no_contact", "nothing_kept"}, codes())
	cortex.Hook("application/json", `{}`)
	require.Contains(t, metrics(), "cortex_hooks_without_contact_total 2\n")
}
