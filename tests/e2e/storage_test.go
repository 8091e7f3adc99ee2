package e2e_test

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/tests/e2e"
)

func TestTrackingCannotRewriteItsHistoryAndSaysWhoseItsPeopleAre(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	require.Empty(t, cortex.SQL(facts.Tracking, `
		SELECT name FROM unnest(ARRAY['events', 'lead_identity_journal', 'crm_moves', 'orders']) AS name
		WHERE has_any_column_privilege(name, 'UPDATE')`))

	// No foreign key can say that the id is another service's, so a comment does.
	require.Equal(t, []string{"lead_identities", "leads", "submissions"}, cortex.SQL(facts.Tracking, `
		SELECT attrelid::regclass::text FROM pg_attribute
		WHERE attname = 'person_id' AND col_description(attrelid, attnum) LIKE 'A person in identity%'
			AND attrelid::regclass::text IN ('lead_identities', 'leads', 'submissions') ORDER BY 1`))
}

func TestAFormThatIdentityLeavesUnansweredForADayIsRetainedWhole(t *testing.T) {
	t.Parallel()
	cortex := e2e.StartOwn(t)
	cortex.Stop(facts.Identity)
	id, sealed := intercept(t, cortex, cortex.NewBrowser(), Form{"name": "Ana Lima"})

	teststack.Await(t, "the row to be retained", func() bool {
		cortex.SQL(
			facts.Tracking,
			`UPDATE capture_inbox SET first_attempt_at = now() - interval '1 day', next_attempt_at = now()`,
		)
		return cortex.Count(
			facts.Tracking,
			"capture_inbox WHERE status = 'dlq_retained' AND payload_encrypted IS NOT NULL",
		) == 1
	})
	cortex.Log.Await(t, "submission retained", 1)

	cortex.Resend(sealed)
	cortex.Start(facts.Identity)
	require.NotEmpty(t, cortex.Processed(id).PersonID)
	require.Equal(t,
		1,
		cortex.Count(facts.Tracking, "capture_inbox WHERE status = 'delivered' AND payload_encrypted IS NULL"),
	)
}

func TestTheEdgeServesNoReadsAndASessionCannotGrowWithoutEnd(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	require.Equal(t,
		http.StatusNotFound,
		e2e.Post(t, cortex.System.Edge+"/graphql", cortex.Client.Header(), Object{"query": "{ __typename }"}).Status,
	)

	browser := cortex.NewBrowser()
	for page := range 2 {
		query := url.Values{}
		for n := range 40 {
			query.Set(fmt.Sprintf("p%d_%d", page, n), "x")
		}
		browser.Visit("/?" + query.Encode())
	}
	require.Equal(t, 50, cortex.Count(facts.Tracking, "sessions, jsonb_object_keys(acquisition_params)"))
}
