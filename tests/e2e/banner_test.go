package e2e_test

import (
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
	"cortex/tests/e2e"
)

func TestAnsweringTheBannerInTheMiddleOfAFormIsOneVisitAndNobodyGivesUp(t *testing.T) {
	t.Parallel()
	const page = "/?utm_source=meta&utm_campaign=inverno"
	start := time.Now().Add(-time.Hour)
	at := func(seconds int, eventType string, filled ...string) Object {
		occurredAt := start.Add(time.Duration(seconds) * time.Second)
		event := Object{"type": eventType, "source_ref": "inscricao", "occurred_at": occurredAt}
		if len(filled) > 0 {
			fields := Object{}
			for _, field := range filled {
				fields[field] = Object{"state": "filled"}
			}
			event["metadata"] = Object{"form_fields": fields}
		}
		return event
	}
	unanswered := func(browser *e2e.Browser) {
		browser.Consent = nil
		browser.Visit(page, at(0, "form_view"))
		browser.Visit(page, at(1, "form_progress", "name"))
	}
	accepted := func(browser *e2e.Browser) {
		browser.Consent = Object{"analytics": "granted", "ads": "granted"}
		browser.Visit(page, at(2, "session_start"))
		browser.Visit(page, at(3, "form_progress", "name", "phone"))
	}

	for name, steps := range map[string][]func(*e2e.Browser){
		"in order":             {unanswered, accepted},
		"the answer overtakes": {accepted, unanswered},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cortex := e2e.Start(t)
			browser := cortex.NewBrowser()
			funnel := func() string {
				counts := report(t, cortex, "funnel", "", "total { visits formViews submissions }")
				return counts.Get("total.[visits,formViews,submissions]").Raw
			}
			health := func() e2e.Response {
				return report(t, cortex, "formHealth", "", "forms { seen started sent fields { key leftAfter } }")
			}
			for _, step := range steps {
				step(browser)
				require.Equal(t, "[1,1,0]", funnel())
			}
			require.Equal(t, []string{"phone"}, health().Strings("forms.0.fields.#(leftAfter>0)#.key"))

			browser.Consent = Object{"analytics": "granted", "ads": "denied"}
			form := at(4, "", "name", "phone")
			delete(form, "type")
			form["client_event_id"], form["fields"] = uuid.New(), Form{"curso": "Direito"}
			browser.Post("/forms", form)

			require.Equal(t, "[1,1,1]", funnel())
			require.Equal(t, "[1,1,1]", health().Get("forms.0.[seen,started,sent]").Raw)
			require.Empty(t, health().Strings("forms.0.fields.#(leftAfter>0)#.key"))
			require.Equal(t, 3, cortex.Count(facts.Tracking, "sessions"), "each consent has its own")
			visits := cortex.Admin.Query(`{ sessions { nodes { visitId } } }`).Strings("sessions.nodes.#.visitId")
			require.Equal(t, []string{visits[0], visits[0], visits[0]}, visits)
		})
	}
}

func TestAVisitKeepsItsReferrerWhenTheAnswerToTheBannerOvertakesItsPageView(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	browser, start := cortex.NewBrowser(), time.Now().Add(-time.Hour)
	channels := func() string {
		rows := report(t, cortex, "funnel", "by: CHANNEL", "rows { channel counts { visits } }")
		return rows.Get("rows.#(counts.visits>0)#.[channel,counts.visits]").Raw
	}

	browser.Consent = Object{"analytics": "granted", "ads": "granted"}
	browser.Visit("/", Object{"type": "session_start", "occurred_at": start.Add(time.Second)})
	require.JSONEq(t, `[["DIRECT", 1]]`, channels())

	browser.Consent = nil
	browser.Visit("/", Object{"referrer": "https://www.google.com/", "occurred_at": start})
	require.JSONEq(t, `[["ORGANIC_SEARCH", 1]]`, channels())
}
