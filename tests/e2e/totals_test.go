package e2e_test

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/internal/platform/civil"
	"cortex/tests/e2e"
)

// report asks for one of the reports of the last few days, once the totals have caught up.
func report(t *testing.T, cortex *e2e.Cortex, name, arguments, selection string) e2e.Response {
	t.Helper()
	teststack.Await(t, "the totals", func() bool {
		return cortex.Count(facts.Tracking, "sessions WHERE is_uncounted UNION ALL SELECT 1 FROM recounts") == 0
	})
	today := civil.Of(time.Now())
	answer := cortex.Admin.Query(
		fmt.Sprintf(`{ %s(from: %q, to: %q, %s) { %s } }`, name, today.Add(-10), today.Add(1), arguments, selection),
	)
	answer.Result = answer.Get(name)
	return answer
}

// hookFor reports a browser's form as its page builder would.
func hookFor(cortex *e2e.Cortex, browser *e2e.Browser, id uuid.UUID) {
	cortex.Hook(
		urlencoded,
		url.Values{"curso": {"direito"}, "cortex_ref": {browser.VisitorKey + "." + id.String()}}.Encode(),
	)
}

func TestABrowserThatWasTakenForARobotCountsOnceItIsSeenNotToBe(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	counted := func() string {
		return report(
			t,
			cortex,
			"funnel",
			"",
			"total { visits formViews submissions }",
		).Get("total.[visits,formViews,submissions]").
			Raw
	}
	visitor, applicant := cortex.NewBrowser(), cortex.NewBrowser()
	asPerson := visitor.Header.Clone()
	for _, browser := range []*e2e.Browser{visitor, applicant} {
		browser.Header.Set("User-Agent", "Googlebot/2.1")
		browser.Send(Form{"curso": "Direito"})
	}
	require.Equal(t, "[0,0,0]", counted())

	visitor.Header = asPerson
	visitor.Visit("/")
	require.Equal(t, "[1,0,1]", counted(), "the person's visit is not the robot's")
	hookFor(cortex, applicant, uuid.New())
	require.Equal(t, "[1,0,3]", counted(), "a webhook is never a robot's")

	courses := report(t, cortex, "funnel", `by: FIELD, fieldKey: "curso"`, "rows { value counts { submissions } }")
	require.JSONEq(t,
		`[["Direito", 3]]`,
		courses.Get("rows.#.[value,counts.submissions]").Raw,
		"a row is what narrowing to its value finds",
	)
}

func TestAFormIsSentEvenIfItsWebhookSaysSoFirstAndUnderAnotherName(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	browser, id := cortex.NewBrowser(), uuid.New()
	browser.Visit(
		"/",
		Object{
			"type":       "form_progress",
			"source_ref": "inscricao",
			"metadata":   Object{"form_fields": Object{"name": Object{"state": "filled"}}},
		},
	)
	hookFor(cortex, browser, id)
	browser.Post("/forms", Object{"client_event_id": id, "source_ref": "inscricao", "fields": Form{"curso": "direito"}})

	require.JSONEq(t, `[{"name": "inscricao", "sent": 1, "fields": [{"leftAfter": 0}]}]`,
		report(t, cortex, "formHealth", "", "forms { name sent fields { leftAfter } }").Get("forms").Raw)
}

func TestAWebhookWithAClickIdAndNoUTMsCountsForThatPlatform(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	cortex.Processed(cortex.Hook(urlencoded, "email=rui@example.com&gclid=a-click").Get("submission_id").String())

	require.JSONEq(t,
		`[["google", 0, 1]]`,
		report(
			t,
			cortex,
			"funnel",
			"by: CAMPAIGN",
			"rows { source counts { visits people } }",
		).Get("rows.#.[source,counts.visits,counts.people]").
			Raw,
	)
}

func TestADayIsTheTenantsOwn(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	made(cortex.Admin, `updateTenant(version: 1, name: "Faculdade Nascente", timeZone: "Asia/Tokyo")`)
	cortex.AwaitReplicas(cortex.ID.String(), 2)

	evening := time.Now().
		UTC().
		AddDate(0, 0, -3).
		Truncate(24 * time.Hour).
		Add(18 * time.Hour)
		// the next day in Tokyo, but not in Brazil
	cortex.NewBrowser().
		Post("/forms",
			Object{"client_event_id": uuid.New(), "occurred_at": evening, "fields": Form{"curso": "Direito"}})
	days := report(t, cortex, "funnel", "by: DAY", "rows { day counts { visits submissions } }")
	require.JSONEq(t,
		fmt.Sprintf(`[[%q, 1]]`, civil.Of(evening).Add(1)),
		days.Get("rows.#(counts.visits==1)#.[day,counts.submissions]").Raw,
	)
}

// naiveHealth counts visits for each form, field and figure, from the raw events.
const naiveHealth = `
	WITH happened AS (
		SELECT session_id, source_ref AS form, event_type, occurred_at, metadata FROM events
		WHERE event_type LIKE 'form%' AND session_id IN (SELECT id FROM sessions WHERE NOT is_robot)
	), fields AS (
		SELECT h.*, key, value->>'state' AS state, lag(value->>'state', 1, 'empty') OVER (PARTITION BY session_id,
		form, key ORDER BY occurred_at) AS was
		FROM happened h, jsonb_each(metadata->'form_fields')
	), marks (session_id, form, figure) AS (
		SELECT session_id, form, 'seen' FROM happened
		UNION SELECT session_id, form, 'started' FROM happened WHERE event_type <> 'form_view'
		UNION SELECT session_id, form, 'sent' FROM happened WHERE event_type = 'form_submit'
		UNION SELECT session_id, form, metadata->>'error_code' FROM happened WHERE event_type = 'form_error'
		UNION SELECT session_id, form, key || ' ' || state FROM fields WHERE state <> 'empty'
		UNION (SELECT DISTINCT ON (session_id, form) session_id, form, key || ' leftAfter' FROM fields
			WHERE state <> was AND (session_id, form) NOT IN (SELECT session_id, form FROM happened
			WHERE event_type = 'form_submit')
			ORDER BY session_id, form, occurred_at DESC, key DESC)
	)
	SELECT concat_ws(' ', form, figure, count(*)) FROM marks GROUP BY form, figure`

func TestEveryFigureOfFormHealthIsANaiveCountOfTheRawRows(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	random := rand.New(rand.NewPCG(9, 2))
	choose := func(among ...string) string { return among[random.IntN(len(among))] }
	state := func() Object { return Object{"state": choose("empty", "filled", "invalid")} }
	browsers := make([]*e2e.Browser, 12)
	for i := range browsers {
		browsers[i] = cortex.NewBrowser()
	}
	browsers[0].Header.Set("User-Agent", "Googlebot/2.1")

	// The second round's events fall among the first's, which have been counted by then.
	for range 2 {
		for _, browser := range browsers {
			var batch []Object
			for range 5 {
				event := Object{
					"client_event_id": uuid.New(),
					"source_ref":      choose("inscricao", "bolsa"),
					"occurred_at": time.Now().
						AddDate(0, 0, -1-random.IntN(2)).
						Add(time.Duration(random.Int64N(int64(20 * time.Minute)))),
				}
				metadata := Object{"form_fields": Object{"name": state(), "phone": state()}}
				switch kind := choose("form_view", "form_progress", "form_progress", "form_error", "sent"); kind {
				case "sent":
					event["metadata"], event["fields"] = metadata, Form{"curso": "Direito"}
					require.NotEmpty(t, browser.Post("/forms", event).Get("submission_id").String())
				case "form_view":
					batch = append(batch, browser.PageView("/", event, Object{"type": kind}))
				case "form_error":
					metadata["error_code"] = choose("validation", "network")
					fallthrough
				default:
					batch = append(batch, browser.PageView("/", event, Object{"type": kind, "metadata": metadata}))
				}
			}
			require.EqualValues(t, len(batch), browser.Collect(batch...).Get("accepted").Int())
		}

		var reported []string
		health := report(
			t,
			cortex,
			"formHealth",
			"",
			"forms { name seen started sent errors { code count } fields { key filled invalid leftAfter } }",
		)
		for _, form := range health.Get("forms").Array() {
			add := func(figure string, count int64) {
				if count != 0 {
					reported = append(reported, fmt.Sprint(form.Get("name"), " ", figure, " ", count))
				}
			}
			for _, figure := range []string{"seen", "started", "sent"} {
				add(figure, form.Get(figure).Int())
			}
			for _, failure := range form.Get("errors").Array() {
				add(failure.Get("code").String(), failure.Get("count").Int())
			}
			for _, field := range form.Get("fields").Array() {
				for _, figure := range []string{"filled", "invalid", "leftAfter"} {
					add(field.Get("key").String()+" "+figure, field.Get(figure).Int())
				}
			}
		}
		require.Greater(t, len(reported), 15)
		require.ElementsMatch(t, cortex.SQL(facts.Tracking, naiveHealth), reported)
	}
}

func TestTheTotalsGiveWayToWaitingFormsOnlyForAWhile(t *testing.T) {
	t.Parallel()
	teststack.SkipIfShort(t)
	cortex := e2e.StartOwn(t)
	cortex.Settle()
	cortex.Stop(facts.Identity)
	const forms = 300
	for i := range forms {
		cortex.NewBrowser().Send(Form{"email": fmt.Sprintf("aluno%d@example.com", i)})
	}
	counted := func() string {
		return report(t, cortex, "funnel", "", "total { submissions people }").Get("total.[submissions,people]").Raw
	}
	require.Equal(t, "[300,0]", counted())

	cortex.Start(facts.Identity)
	teststack.Await(t, "their people", func() bool {
		return cortex.Count(facts.Tracking, "submissions WHERE processed") == forms
	})
	require.Equal(t, "[300,300]", counted())
}
