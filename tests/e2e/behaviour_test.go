package e2e_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/tests/e2e"
)

func TestAFormsProgressIsStoredByShapeOnly(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	browser := cortex.NewBrowser()
	event := func(eventType string, metadata Object) Object {
		return browser.PageView("/", Object{"type": eventType, "metadata": metadata})
	}

	answer := browser.Collect(
		event("form_progress", Object{"typed": "Ana", "form_fields": Object{
			"Seu WhatsApp": Object{"state": "invalid", "length_bucket": "6-20"},
			"email":        Object{"state": "filled", "length_bucket": "15", "value": "an***@example.com"},
			"curso":        Object{"state": "Direito"},
			"Ana Lima":     Object{"state": "filled"},
		}}),
		event("form_error", Object{"error_code": "network"}),
		event("form_error", Object{"error_code": "Ana is not valid"}),
		event("click", Object{"form_fields": Object{"name": "Ana"}}),
	)

	require.EqualValues(t, 4, answer.Get("accepted").Int())
	require.ElementsMatch(t, []string{
		"metadata.form_fields.curso.state",
		"metadata.form_fields.email.length_bucket",
		"metadata.form_fields.email.value",
		"metadata.form_fields.Ana Lima",
		"metadata.typed",
		"metadata.error_code",
		"metadata.form_fields",
	}, answer.Strings("refused.#.field"))
	require.JSONEq(t, `[
		{"form_fields": {"phone": {"state": "invalid", "length_bucket": "6-20"}, "email": {"state": "filled"}}},
		{"error_code": "network"}, null, null
	]`, cortex.Viewer.Query(`{ leads { nodes { events { nodes { metadata } } } } }`).
		Get("leads.nodes.0.events.nodes.@reverse.#.metadata").Raw)
}

func TestAThankYouPageKeepsItsCampaignAndNoneOfItsPersonalData(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	cortex.NewBrowser().Visit("/obrigado?email=ana%40example.com&cpf=529.982.247-25&utm_source=meta")

	require.JSONEq(t, `{"url": "https://site0.example/obrigado", "redactions": 2, "session": {
		"campaign": {"source": "meta"}, "params": [{"key": "cpf", "value": "[redacted]"}, {"key": "email",
		"value": "[redacted]"}]
	}}`, cortex.Viewer.Query(`{ leads { nodes { events { nodes { url redactions session { campaign { source }
		params { key value } } } } } } }`).
		Get("leads.nodes.0.events.nodes.0").Raw)
}

func TestAFormsFieldsAreRedactedInAnAddressOrInMetadata(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	cortex.NewBrowser().Visit("/?fn=Zuleica&form_fields[field_1]=Zuleica&nome_inscricao=Zuleica&gclid=", Object{
		"metadata": Object{
			"fields": []Object{{"name": "nome", "value": "Zuleica"}, {"name": "curso", "value": "Direito"}},
		},
	})

	stored := cortex.Viewer.Query(
		`{ leads { nodes { events { nodes { metadata session { params { key value } } } } } } }`,
	).Body
	require.Contains(t, stored, "Direito")
	require.NotContains(t, stored, "Zuleica")
	require.NotContains(t, stored, "gclid")
}

func TestARobotIsLeftOutOfListsUnlessItSendsAForm(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	crawler, instagram := cortex.NewBrowser(), cortex.NewBrowser()
	crawler.Header.Set("User-Agent", "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)")
	instagram.Header.Set(
		"User-Agent",
		"Mozilla/5.0 (iPhone; CPU iPhone OS 18_1 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) "+
			"Mobile/22B83 Instagram 356.0.0.27.82 (iPhone15,2; iOS 18_1; pt_BR; pt; scale=3.00; 1179x2556; 659193412)",
	)
	listed := func(robots bool) (leads, sessions []string) {
		lists := cortex.Viewer.Query(
			`query($f: Filter) { leads(filter: $f) { nodes { robot } } sessions(filter: $f) { nodes { robot } } }`,
			"f",
			Object{"includeRobots": robots},
		)
		return lists.Strings("leads.nodes.#.robot"), lists.Strings("sessions.nodes.#.robot")
	}
	expect := func(robots bool, want ...string) {
		leads, sessions := listed(robots)
		require.Equal(t, want, leads)
		require.Equal(t, want, sessions)
	}

	instagram.Visit("/")
	crawler.Visit("/")
	expect(false, "false")
	expect(true, "true", "false")

	require.NotEmpty(t, crawler.Submit(Form{"email": "ana@example.com"}).PersonID)
	expect(false, "true", "false")
}

func TestOnlyMilestonesArePublishedEachWithItsConsent(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	next := cortex.Subscribe(facts.TrackingExchange, "#")
	browser := cortex.NewBrowser()
	browser.Consent = Object{"analytics": "granted", "ads": "denied"}
	read := func() { browser.Visit("/edital", Object{"type": "doc_read"}) }

	browser.Visit("/?utm_source=meta")
	for _, raw := range []string{"click", "form_view", "form_progress", "video_progress"} {
		browser.Visit("/", Object{"type": raw})
	}
	browser.Visit("/", Object{"type": "form_error", "metadata": Object{"error_code": "network"}})
	read()
	ana := browser.Submit(Form{"name": "Ana Lima", "curso": "Direito"})
	read()
	bruno := browser.Submit(Form{"name": "Bruno Lima"})
	read()

	var story [][2]string
	published := next(8)
	for _, fact := range published {
		story = append(story, [2]string{fact.Get("type").String(), fact.Get("data.person_id").String()})
		require.Equal(t, ana.LeadID, fact.Get("data.lead_id").String())
		require.Equal(t, "granted", fact.Get("data.consent_state").String())
		require.JSONEq(t, `{"analytics": "granted", "ads": "denied"}`, fact.Get("data.consent").Raw)
	}
	require.Equal(t, [][2]string{
		{"tracking.lead.created", ""},
		{"tracking.event.doc_read", ""},
		{"tracking.event.form_submit", ""},
		{"tracking.submission.identified", ana.PersonID},
		{"tracking.event.doc_read", ana.PersonID},
		{"tracking.event.form_submit", ""}, // never under his sister's id
		{"tracking.submission.identified", bruno.PersonID},
		{"tracking.event.doc_read", ""},
	}, story)
	for _, fact := range published[2:4] {
		require.JSONEq(t,
			`["`+ana.ID+`", "meta", "Direito"]`,
			fact.Get("data.[submission_id,campaign.source,fields.curso]").Raw,
		)
	}
}

func TestFiltersNarrowEveryList(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	apply := func(name string, daysAgo int, query, course string) e2e.Submission {
		return cortex.Processed(cortex.NewBrowser().Post("/forms", Object{
			"client_event_id": uuid.New(),
			"occurred_at":     time.Now().AddDate(0, 0, -daysAgo),
			"url":             cortex.Origin + query,
			"fields":          Form{"name": name + " Lima", "email": name + "@example.com", "curso": course},
		}).Get("submission_id").String())
	}
	anaFirst := apply("Ana", 9, "/?utm_source=meta&utm_campaign=verao", "Direito")
	bruno := apply("Bruno", 5, "/?utm_source=meta&utm_campaign=bolsas&gclid=1", "Direito")
	anaAgain := apply("Ana", 1, "/?utm_source=google", "Medicina")
	// Bruno has two cards. Ana's has moved on, which is known before the card is.
	cortex.Publish(facts.CRMExchange, cortex.Tenant, facts.CardMoved.With(facts.Move{
		CardRef: facts.CardRef{Card: "3"},
		MoveID:  uuid.New(),
		Stage:   "WON",
		MovedAt: time.Now(),
	}))
	for card, sent := range map[string]e2e.Submission{"1": bruno, "2": bruno, "3": anaFirst} {
		cortex.Publish(facts.CRMExchange, cortex.Tenant, facts.CardCreated.With(facts.Card{
			CardRef:      facts.CardRef{Card: card},
			LeadID:       uuid.MustParse(sent.LeadID),
			SubmissionID: uuid.MustParse(sent.ID),
			Stage:        "NEW",
		}))
	}
	teststack.Await(t, "the cards", func() bool {
		return cortex.Count(facts.Tracking, "crm_cards") == 3 && cortex.Count(facts.Tracking, "crm_moves") == 1
	})

	for _, c := range []struct {
		filter Object
		want   []e2e.Submission
	}{
		{Object{"propertyId": cortex.PropertyID}, []e2e.Submission{anaAgain, bruno, anaFirst}},
		{Object{"propertyId": cortex.Other.PropertyID}, nil},
		{Object{"campaign": Object{"source": "meta"}}, []e2e.Submission{bruno, anaFirst}},
		{Object{"campaign": Object{"source": "meta", "name": "verao"}}, []e2e.Submission{anaFirst}},
		{Object{"field": Object{"key": "Curso", "value": "Direito"}}, []e2e.Submission{bruno, anaFirst}},
		{Object{"field": Object{"key": "curso", "value": "Direito"}, "campaign": Object{"source": "google"}}, nil},
		{Object{"param": Object{"key": "gclid"}}, []e2e.Submission{bruno}},
		{Object{"stage": "NEW"}, []e2e.Submission{bruno}},
		{Object{"stage": "WON"}, []e2e.Submission{anaFirst}},
		{Object{"stage": "NEW", "campaign": Object{"source": "meta"}}, []e2e.Submission{bruno}},
		{Object{"stage": "' OR true -- ?\x00"}, nil},
		{Object{"from": time.Now().AddDate(0, 0, -6), "to": time.Now().AddDate(0, 0, -4)}, []e2e.Submission{bruno}},
	} {
		want := map[string][]string{"leads": {}, "sessions": {}, "submissions": {}, "applicants": {}}
		for _, sent := range c.want {
			want["leads"], want["sessions"] = append(want["leads"], sent.LeadID), append(want["sessions"], sent.LeadID)
			want["submissions"] = append(want["submissions"], sent.ID)
			if !slices.Contains(want["applicants"], sent.PersonID) {
				want["applicants"] = append(want["applicants"], sent.PersonID)
			}
		}
		for list, path := range map[string]string{
			"leads": "id", "sessions": "lead.id", "submissions": "id",
			"applicants": "id",
		} {
			selection := strings.Replace(path, "lead.id", "lead { id }", 1)
			require.Equal(t,
				want[list],
				pageThrough(cortex.Viewer, list, selection, path, c.filter),
				"%s with %v",
				list,
				c.filter,
			)
		}
	}

	person := cortex.Viewer.Query(`query($id: ID!, $from: Time) { person(id: $id) {
		sessions { nodes { campaign { source } } }
		lately: sessions(from: $from) { nodes { campaign { source } } }
		events(types: ["form_submit"]) { nodes { id } }
		clicks: events(types: ["click"]) { nodes { id } }
	} }`, "id", anaFirst.PersonID, "from", time.Now().AddDate(0, 0, -2))
	require.Equal(t, []string{"google", "meta"}, person.Strings("person.sessions.nodes.#.campaign.source"))
	require.Equal(t, []string{"google"}, person.Strings("person.lately.nodes.#.campaign.source"))
	require.Equal(t, []string{anaAgain.ID, anaFirst.ID}, person.Strings("person.events.nodes.#.id"))
	require.Empty(t, person.Strings("person.clicks.nodes"))

	// Two more browsers come from Bruno's campaign. One is back within the day, and the other today.
	came := time.Now().AddDate(0, 0, -7)
	var listed []string
	for _, back := range []time.Time{time.Now(), came.Add(23 * time.Hour)} {
		browser := cortex.NewBrowser()
		browser.Visit("/?utm_campaign=bolsas", Object{"occurred_at": came})
		browser.Visit("/", Object{"occurred_at": back})
		listed = append(listed, cortex.SQL(facts.Tracking, `SELECT id::text FROM leads ORDER BY id DESC LIMIT 1`)...)
	}
	require.Equal(t,
		[]string{listed[0], bruno.LeadID, listed[1]},
		pageThrough(cortex.Viewer, "leads", "id", "id", Object{"campaign": Object{"name": "bolsas"}}),
	)
	require.Equal(t,
		append(listed, anaFirst.LeadID),
		pageThrough(cortex.Viewer, "leads", "id", "id", Object{"to": came.Add(time.Minute)}),
	)
}

// pageThrough reads a whole list, one row a page.
func pageThrough(client *e2e.Client, list, selection, path string, filter Object) []string {
	all := []string{}
	for after := any(nil); ; {
		page := client.Query(`query($after: String, $filter: Filter) {
			list: `+list+`(first: 1, after: $after, filter: $filter) { nodes { `+selection+
			` } pageInfo { hasNextPage endCursor } }
		}`, "after", after, "filter", filter)
		all, after = append(all, page.Strings("list.nodes.#."+path)...), page.Get("list.pageInfo.endCursor").String()
		if !page.Get("list.pageInfo.hasNextPage").Bool() {
			return all
		}
	}
}

func TestAFormThatKeptNothingIsNotAcknowledgedAndCanBeCorrected(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	browser, id := cortex.NewBrowser(), uuid.New()

	nested := browser.Post(
		"/forms",
		Object{"client_event_id": id, "fields": Form{"contact": Form{"email": "ana@example.com"}}},
	)
	require.Equal(t, []string{"invalid", "nothing_kept"}, nested.Strings("refused.#.code"))
	require.False(t, nested.Get("submission_id").Exists())

	corrected := browser.Post("/forms", Object{"client_event_id": id, "fields": Form{"email": "ana@example.com"}})
	require.Equal(t, http.StatusOK, corrected.Status)
	require.NotEmpty(t, cortex.Processed(corrected.Get("submission_id").String()).PersonID)
}
