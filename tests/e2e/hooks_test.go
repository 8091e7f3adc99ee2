package e2e_test

import (
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/app"
	"cortex/internal/facts"
	"cortex/tests/e2e"
)

const urlencoded = "application/x-www-form-urlencoded"

// senderBodies returns each sender's sample body, by content type and file.
func senderBodies(t testing.TB) map[[2]string]string {
	t.Helper()
	types := map[string]string{
		".json":      "application/json",
		".form":      urlencoded,
		".multipart": "multipart/form-data; boundary=boundary",
	}
	files, err := filepath.Glob("../../internal/tracking/webhookbody/testdata/*.*")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	bodies := map[[2]string]string{}
	for _, file := range files {
		body, err := os.ReadFile(file)
		require.NoError(t, err)
		bodies[[2]string{types[filepath.Ext(file)], filepath.Base(file)}] = string(body)
	}
	return bodies
}

func TestEverySendersBodyBecomesThePersonOnce(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	bodies := senderBodies(t)

	for sender, body := range bodies {
		first := cortex.Hook(sender[0], body)
		require.Equal(t, http.StatusOK, first.Status, sender)
		require.Empty(t, first.Strings("refused"), sender)
		require.Equal(t, first.Body, cortex.Hook(sender[0], body).Body, "a retry of %s", sender)

		sent := cortex.Processed(first.Get("submission_id").String())
		require.JSONEq(
			t,
			`{"campaign": {"source": "meta"}, "fields": [{"key": "curso", "value": "Direito"}],
				"lead": {"birthSource": "WEBHOOK", "robot": false}}`,
			cortex.Viewer.Query(`query($id: ID!) { submission(id: $id) {
				campaign { source } fields { key value } lead { birthSource robot } } }`, "id", sent.ID).
				Get("submission").
				Raw,
			sender,
		)
		require.Equal(t,
			3,
			cortex.Count(facts.Identity, "attributes WHERE submission_id = $1 AND is_claim", sent.ID),
			sender,
		)
	}

	require.Equal(t, len(bodies), cortex.Count(facts.Tracking, "submissions"))
	people := cortex.Viewer.Query(`{ applicants { nodes { id } } }`).Strings("applicants.nodes.#.id")
	require.Len(t, people, 1)
	ana := cortex.Admin.Query(revealQuery, "ref", people[0])
	require.Equal(t, "Ana Souza Lima", ana.Get("revealPerson.name").String())
	require.Equal(t, []string{"ana@example.com", "+5541987654321"}, ana.Strings("revealPerson.contacts.#.value"))
}

func TestAHookAnswers200WithItsRefusalsUntilTheFieldIsMapped(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	send := func(name string) e2e.Response {
		return cortex.Hook(
			urlencoded,
			url.Values{"E-mail": {"ana@example.com"}, "a1": {name}, "Área": {"Direito"}, "aceite": {"on"}}.Encode(),
		)
	}

	refused := send("Ana Lima")
	require.Equal(t, http.StatusOK, refused.Status)
	require.ElementsMatch(t, []string{"a1", "Área", "aceite"}, refused.Strings("refused.#.field"))
	require.NotEmpty(t, cortex.Processed(refused.Get("submission_id").String()).PersonID)

	cortex.Configure(Object{"fieldMap": []Object{
		{
			"field":  "a1",
			"target": "name",
		},
		{"field": "Área", "target": "curso"},
		{"field": "aceite", "target": "ignore"},
	}})
	mapped := send("Ana Souza Lima")
	require.Empty(t, mapped.Strings("refused"))
	person := cortex.Processed(mapped.Get("submission_id").String()).PersonID
	require.Equal(t, "Ana Souza Lima", cortex.Admin.Query(revealQuery, "ref", person).Get("revealPerson.name").String())
	require.Equal(t, 1, cortex.Count(facts.Tracking, `submissions WHERE business_fields->>'curso' = 'Direito'`))
	require.Empty(t, cortex.Admin.Query(`{ discoveryQueue { fields { key } } }`).Strings("discoveryQueue.fields"))

	for _, bad := range []Object{{"field": "CPF do aluno", "target": "curso"}, {"field": "polo", "target": "polo"}} {
		require.Equal(t, []string{"BAD_INPUT"}, cortex.Admin.Try(
			`mutation($map: [FieldMappingInput!]) {
				createProperty(input: {name: "New", origins: [], fieldMap: $map}) { id } }`,
			"map",
			[]Object{bad},
		).Codes())
	}
}

func TestAFormReportedBothWaysCountsOnceInItsBrowsersVisit(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	for _, hookFirst := range []bool{true, false} {
		browser, id := cortex.NewBrowser(), uuid.NewString()
		browser.Consent = Object{"analytics": "granted", "ads": "granted"}
		browser.Visit("/?utm_source=meta")
		hook := func(name string) string {
			return cortex.Hook(urlencoded,
				url.Values{
					"Nome": {name}, "E-mail": {"mae@example.com"},
					"cortex_ref": {browser.VisitorKey + "." + id},
				}.Encode()).
				Get("submission_id").
				String()
		}
		sdk := func() string {
			return browser.Post("/forms",
				Object{"client_event_id": id, "fields": Form{"name": "ANA LIMA", "email": "Mae@Example.com"}}).
				Get("submission_id").
				String()
		}

		var first string
		if hookFirst {
			first = hook("Ana Lima")
		} else {
			first = sdk()
		}
		require.Equal(t, []string{first, first}, []string{sdk(), hook("Ana Lima")})
		require.JSONEq(
			t,
			`{"campaign": {"source": "meta"}, "consent": {"ads": "GRANTED"},
				"lead": {"sessions": {"nodes": [{"robot": false}]}}}`,
			cortex.Viewer.Query(`query($id: ID!) { submission(id: $id) {
				campaign { source } consent { ads } lead { sessions { nodes { robot } } } } }`, "id", first).
				Get("submission").
				Raw,
		)

		// A reference that was not renewed must not cost the next person's form.
		second := hook("Bruno Lima")
		require.NotEqual(t, first, second)
		require.Equal(t, second, hook("Bruno Lima"))
	}
	require.Equal(t, 4, cortex.Count(facts.Tracking, "submissions"))
}

func TestASecondReportOfAFormCompletesTheFirst(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	sister := cortex.Submit(Form{"name": "Ana Lima", "email": "mae@example.com"})
	browser, id := cortex.NewBrowser(), uuid.NewString()
	hook := func(fields url.Values) string {
		fields.Set("cortex_ref", browser.VisitorKey+"."+id)
		return cortex.Hook(urlencoded, fields.Encode()).Get("submission_id").String()
	}
	browser.Consent = consent("granted", "granted")
	browser.Visit("/?utm_source=meta&utm_content=video&gclid=1")
	browser.Consent = consent("granted", "denied") // a new session, from the same campaign
	browser.Visit("/inscricao")

	// The page's inputs have meaningless names, so the SDK's report has only the e-mail. The builder's has the labels.
	partial := cortex.Processed(
		browser.Post("/forms",
			Object{"client_event_id": id, "fields": Form{"a1": "Bruno Lima", "a2": "mae@example.com"}}).
			Get("submission_id").
			String(),
	)
	require.Equal(t, sister.PersonID, partial.PersonID)
	full := url.Values{
		"Nome":       {"Bruno Lima"},
		"E-mail":     {"mae@example.com"},
		"Curso":      {"Direito"},
		"utm_source": {"meta"},
	}
	require.Equal(t, []string{partial.ID, partial.ID}, []string{hook(full), hook(full)})

	bruno := cortex.Processed(partial.ID)
	require.NotEqual(t, sister.PersonID, bruno.PersonID)
	require.JSONEq(t, `{
		"person": {"displayName": "Bruno Lima"}, "fields": [{"value": "Direito"}], "campaign": {"content": "video"},
			"consent": {"ads": "DENIED"},
		"session": {"param": {"value": "1"}}, "lead": {"sharingState": "SINGLE",
			"sessions": {"nodes": [{"robot": false}, {"robot": false}]}}
	}`, cortex.Admin.Query(`query($id: ID!) { submission(id: $id) {
		person { displayName } fields { value } campaign { content } consent { ads }
		session { param(name: "gclid") { value } } lead { sharingState sessions { nodes { robot } } }
	} }`, "id", bruno.ID).Get("submission").Raw)
	require.Equal(t, 2, cortex.Count(facts.Tracking, "events WHERE event_type = 'form_submit'"))

	// The other way round, the page's report brings the contact and a refusal that the webhook could not know of.
	browser, id = cortex.NewBrowser(), uuid.NewString()
	browser.Consent = consent("granted", "granted")
	browser.Visit("/")
	first := hook(url.Values{"Curso": {"Medicina"}})
	browser.Consent = consent("granted", "denied")
	require.Equal(t,
		first,
		browser.Post("/forms", Object{"client_event_id": id, "fields": Form{"name": "Caio Reis"}}).
			Get("submission_id").
			String(),
	)
	require.JSONEq(t, `{"name": "Caio Reis", "adsConsentState": "DENIED"}`, cortex.Admin.Query(
		`query($id: ID!) { p: revealPerson(ref: $id, purpose: CRM) { name adsConsentState } }`,
		"id",
		cortex.Processed(first).PersonID,
	).Get("p").Raw)
}

func TestAHookRefusesOnlyWhatItCannotRead(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	require.Equal(t, http.StatusOK, e2e.Send(t, http.MethodGet, cortex.FormHook+"/", nil, nil).Status)
	require.Equal(t,
		http.StatusBadRequest,
		e2e.Send(t, http.MethodGet, cortex.FormHook+"?email=ana@example.com", nil, nil).Status,
	)
	require.Equal(t, http.StatusBadRequest, cortex.Hook("application/json", `{"email": `).Status)
	require.Equal(t, http.StatusRequestEntityTooLarge, cortex.Hook(urlencoded, "a="+strings.Repeat("x", 1<<20)).Status)
	for _, secret := range []string{"fh_unknown", cortex.WriteKey} {
		require.Equal(t,
			http.StatusUnauthorized,
			e2e.Post(t, cortex.System.Edge+"/hooks/forms/"+secret, nil, Object{"email": "a@example.com"}).Status,
		)
	}
	require.Zero(t, cortex.Count(facts.Tracking, "leads"))
}

func TestRateLimitsAreByAddressAndKeyButAHooksByItsSecretAlone(t *testing.T) {
	t.Parallel()
	const limit = 2
	cortex := e2e.StartOwn(t, func(settings *app.Settings) { settings.Edge.RateLimit = limit })
	cortex.Settings.TrustedProxies = []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}
	behindProxy := "http://" + cortex.Replicate(facts.Tracking).EdgeListen

	// accepted counts the requests that pass before one is refused. The window slides, so a few more may.
	accepted := func(send func(n int) e2e.Response) (n int) {
		for n < 100 && send(n).Status == http.StatusOK {
			n++
		}
		return n
	}
	browser := cortex.NewBrowser()
	from := func(address func(int) string) func(int) e2e.Response {
		return func(n int) e2e.Response {
			browser.Header.Set("X-Forwarded-For", address(n))
			return browser.Collect(browser.PageView("/"))
		}
	}
	many := func(n int) string { return fmt.Sprint("198.51.100.", n) }

	require.InDelta(t, limit, accepted(from(many)), 2, "the header is not believed by default")
	browser.Send(Form{"email": "ana@example.com"})
	require.InDelta(t,
		10*limit,
		accepted(func(n int) e2e.Response { return cortex.Hook(urlencoded, fmt.Sprint("curso=", n)) }),
		4,
	)
	require.Equal(t, http.StatusOK, cortex.Other.Hook(urlencoded, "curso=1").Status)

	ticto := cortex.Connect("ticto", nil, map[string]string{"token": "tictos-token"})
	call := func(int) e2e.Response { return e2e.Post(t, ticto.WebhookURL, nil, Object{"token": "tictos-token"}) }
	require.Equal(t, http.StatusOK, call(0).Status)
	require.Contains(t,
		e2e.Together(4*limit, func(n int) int { return e2e.Post(t, fmt.Sprint(ticto.WebhookURL, n), nil, "").Status }),
		http.StatusTooManyRequests,
	)
	require.Equal(t, http.StatusOK, call(0).Status, "guesses keep no connector out")
	require.InDelta(t, limit, accepted(call), 2)

	browser.Edge = behindProxy
	require.InDelta(t, limit, accepted(from(func(n int) string { return many(n) + ", 203.0.113.7" })), 2)
	require.InDelta(t, 9*limit, accepted(from(many)), 4, "each address has its own budget, and the key one for all")

	require.Contains(t, cortex.Log.String(), `"requests_per_minute_per_address":2,`)
	require.Contains(t, cortex.Log.String(), `"refused_fields":200,`)
	require.NotContains(t, cortex.Dump(facts.Tracking)+cortex.Log.String(), "198.51.100.")
}

func TestAHooksSecretReachesNeitherTheLogNorTrackingsDatabase(t *testing.T) {
	t.Parallel()
	cortex := e2e.StartOwn(t)
	cortex.Hook(urlencoded, "email=ana@example.com")
	cortex.SQL(
		facts.Tracking,
		`CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END'`,
	)
	cortex.SQL(facts.Tracking, `CREATE TRIGGER full_disk BEFORE INSERT ON capture_inbox EXECUTE FUNCTION fail()`)

	require.Equal(t, http.StatusServiceUnavailable, cortex.Hook(urlencoded, "email=bruno@example.com").Status)
	require.Contains(t, cortex.Log.String(), "/hooks/forms/{secret}")
	require.NotContains(t, cortex.Log.String()+cortex.Dump(facts.Tracking), path.Base(cortex.FormHook))
}
