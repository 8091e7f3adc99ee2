package e2e_test

import (
	"net/http"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
	"cortex/tests/e2e"
)

func TestTheEdgeNamesWhatItRefusesAndKeepsTheRest(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	browser := cortex.NewBrowser()

	form := browser.PostForm(
		Form{
			"name":  "Ana Lima",
			"phone": 41987654321,
			"curso": []string{"Direito"},
			"polo":  "Centro",
			"extra": Object{},
		},
	)
	require.Equal(t, http.StatusUnprocessableEntity, form.Status)
	require.Equal(t, "application/problem+json", form.Header.Get("Content-Type"))
	require.JSONEq(
		t,
		`[{"index": 0, "field": "extra", "code": "invalid"}, {"index": 0, "field": "polo",
			"code": "uncatalogued_key"}]`,
		form.Get("refused").Raw,
	)
	person := cortex.Processed(form.Get("submission_id").String()).PersonID
	require.Contains(t, cortex.Admin.Query(revealQuery, "ref", person).Body, "+5541987654321")

	clickID := strings.Repeat("E.C.P", 120)
	batch := browser.Post("/collect", Object{"sdk": "9", "events": []any{
		browser.PageView("/?ttclid=" + clickID + "&utm_campaign=" + strings.Repeat("x", 300)),
		browser.PageView("/", Object{"type": "nonsense"}),
		browser.PageView("/", Object{"client_event_id": "17"}),
		browser.PageView("/", Object{"colour": "red", "occurred_at": "yesterday"}),
		browser.PageView(
			"/",
			Object{"metadata": Object{"a": Object{"b": Object{"c": Object{"d": Object{"e": Object{}}}}}}},
		),
		"text",
	}})
	require.Equal(t, http.StatusUnprocessableEntity, batch.Status)
	require.EqualValues(t, 3, batch.Get("accepted").Int())
	require.JSONEq(t, `[
		{"index": 0, "field": "utm_campaign", "code": "too_long"},
		{"index": 1, "field": "type", "code": "unknown_event_type"},
		{"index": 2, "field": "client_event_id", "code": "invalid"},
		{"index": 3, "field": "occurred_at", "code": "invalid"},
		{"index": 3, "field": "colour", "code": "unknown_field"},
		{"index": 4, "field": "metadata", "code": "too_deep"},
		{"index": 5, "field": "events", "code": "invalid"},
		{"field": "sdk", "code": "unknown_field"}
	]`, batch.Get("refused").Raw)
	require.Equal(t, 4, cortex.Count(facts.Tracking, "events"))
	require.Equal(t, 1, cortex.Count(facts.Tracking, "sessions WHERE acquisition_params->>'ttclid' = $1", clickID))
}

func TestARequestThatCannotBeKeptGetsItsOwnStatus(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	browser := cortex.NewBrowser()
	events := []Object{browser.PageView("/")}

	require.Equal(t, http.StatusBadRequest, e2e.Post(t, cortex.System.Edge+"/collect", nil, `{"write_key": `).Status)
	require.Equal(t,
		http.StatusUnauthorized,
		browser.Post("/collect", Object{"events": events, "write_key": "wk_unknown"}).Status,
	)
	require.Equal(t,
		http.StatusUnauthorized,
		browser.Post("/collect", Object{"events": events, "write_key": path.Base(cortex.FormHook)}).Status,
	)
	require.Equal(t,
		http.StatusRequestEntityTooLarge,
		browser.PostForm(Form{"curso": strings.Repeat("x", 300<<10)}).Status,
	)
	require.Equal(t,
		[]string{"too_many_events"},
		browser.Collect(slices.Repeat(events, 101)...).Strings("refused.#.code"),
	)
	require.Equal(t, []string{"client_event_id", "fields"}, browser.Post("/forms", nil).Strings("refused.#.field"))

	browser.Header.Set("Origin", cortex.Other.Origin)
	refused := browser.Collect(events...)
	require.Equal(t, http.StatusForbidden, refused.Status)
	require.Empty(t, refused.Header.Get("Access-Control-Allow-Origin"))
	require.Zero(t, cortex.Count(facts.Tracking, "leads"))

	browser.Header.Set("Origin", cortex.Origin)
	require.Equal(t, cortex.Origin, browser.Collect(events...).Header.Get("Access-Control-Allow-Origin"))
}

func TestCharactersThatPostgreSQLRejectsCostOnlyThemselves(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	send := func(route, members string) e2e.Response {
		return e2e.Post(t, cortex.System.Edge+route, nil, `{"write_key": "`+cortex.WriteKey+`", `+members+`}`)
	}
	common := func() string {
		return `"client_event_id": "` + uuid.NewString() +
			`", "source_ref": "a\u0000\ud800", "url": "https://site0.example/%00%ff?utm_source=%00meta&%00=%ff"`
	}

	events := send("/collect", `"events": [
		{`+common()+`, "type": "click", "metadata": {"a\u0000": ["\ud800\u0000"]}},
		{`+common()+`, "type": "click", "metadata": {"n": 1e999999}}]`)
	require.EqualValues(t, 2, events.Get("accepted").Int(), events.Body)

	form := send("/forms", common()+`, "fields": {"name": "Ana\u0000 Lima", "curso": "Dir\u0000eito"}`)
	person := cortex.Processed(form.Get("submission_id").String()).PersonID
	require.Equal(t, "Ana Lima", cortex.Admin.Query(revealQuery, "ref", person).Get("revealPerson.name").String())
	require.Equal(t, []string{"meta"}, cortex.SQL(facts.Tracking, `SELECT DISTINCT utm_source FROM sessions`))
}
