package e2e_test

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/internal/platform/postgres"
	"cortex/internal/tracking/pairing"
	"cortex/tests/e2e"
)

func hookForm(t *testing.T, cortex *e2e.Cortex, fields url.Values) string {
	t.Helper()
	answer := cortex.Hook(urlencoded, fields.Encode())
	require.Equal(t, http.StatusOK, answer.Status, answer.Body)
	return answer.Get("submission_id").String()
}

func TestAFormReportedBothWaysWithNoRefCountsOnceAndKeepsItsVisit(t *testing.T) {
	t.Parallel()
	cortex := startAdvertiser(t)
	crm, meta := cortex.ConnectCRM(nil), cortex.connectors["meta"]
	var ids, people []string

	for i, hookFirst := range []bool{true, false} {
		name, email := []string{"Ana Lúcia Lima", "Rui Prado"}[i], fmt.Sprintf("pessoa%d@example.com", i)
		browser := cortex.NewBrowser()
		browser.Consent = consent("granted", "granted")
		browser.Visit(fmt.Sprintf("/?utm_source=meta&utm_campaign=vest&fbclid=click%d", i))
		reported := url.Values{
			"Nome": {
				strings.ToUpper(name),
			},
			"E-mail":   {strings.ToUpper(email)},
			"WhatsApp": {fmt.Sprintf("+554198888000%d", i)},
			"Curso":    {"Direito"},
		}
		captured := Form{"name": name, "phone": fmt.Sprintf("(41) 98888-000%d", i)}

		var first e2e.Submission
		if hookFirst {
			first = cortex.Processed(hookForm(t, cortex.Cortex, reported))
			require.Equal(t, []string{outcome("LEAD", "SKIPPED", "no_consent")}, cortex.Deliveries(meta, 1))
			crm.Create("4711", crm.Received(1)[0].Get("data.reference").String())
			teststack.Await(t, "the card", func() bool { return cortex.Count(facts.Tracking, "crm_cards") == 1 })
			require.Equal(t, first.ID, browser.Send(captured))
		} else {
			first = browser.Submit(captured)
		}
		require.Equal(t,
			[]string{first.ID, first.ID},
			[]string{hookForm(t, cortex.Cortex, reported), hookForm(t, cortex.Cortex, reported)},
		)

		whole := cortex.Processed(first.ID)
		require.JSONEq(t, `{
			"campaign": {"name": "vest"}, "consent": {"ads": "GRANTED"}, "fields": [{"value": "Direito"}],
			"lead": {"birthSource": "WEB", "person": {"id": "`+whole.PersonID+
			`"}, "sessions": {"nodes": [{"robot": false}]}}
		}`, cortex.Admin.Query(`query($id: ID!) { submission(id: $id) {
			campaign { name } consent { ads } fields { value } lead { birthSource person { id }
			sessions { nodes { robot } } }
		} }`, "id", first.ID).Get("submission").Raw)
		teststack.Await(t, "the conversion", func() bool { return len(cortex.servers["meta"].Events()) > i })
		require.Contains(t, cortex.servers["meta"].Events()[i].Raw, fmt.Sprint("click", i))
		ids, people = append(ids, first.ID, first.LeadID, whole.LeadID), append(people, whole.PersonID)
	}

	require.Len(t, cortex.Deliveries(crm.Connector, 2), 2)
	require.Len(t, cortex.servers["meta"].Events(), 2)
	require.Len(t, cortex.Viewer.Query(`{ leads { nodes { id } } }`).Strings("leads.nodes"), 2)
	require.Equal(t, 2, cortex.Count(facts.Tracking, "events e JOIN submissions s USING (id, lead_id, session_id)"))
	require.Equal(t,
		1,
		cortex.Count(
			facts.Tracking,
			"crm_cards c JOIN submissions s ON (s.id, s.lead_id) = (c.submission_id, c.lead_id)",
		),
	)
	require.Zero(t, cortex.Count(facts.Tracking, "unpaired_reports"))

	waiting := cortex.Submit(Form{"name": "Rui Prado", "email": "pessoa1@example.com"})
	require.Equal(t, 1, cortex.Count(facts.Tracking, "unpaired_reports"))
	for _, person := range people {
		require.Empty(t, cortex.Command(`erasePerson(id: %q, reason: "pedido")`, person))
	}
	cortex.Settle()
	cortex.Settle() // and what that caused
	require.ElementsMatch(t, []string{
		"identity.tombstones", "identity.erased_traits", "identity.person_merges", // as after any erasure
		"tracking.tombstones", "tracking.event_dedup", "connectors.tombstones",
	},
		placesWith(cortex.Cortex, regexp.MustCompile(strings.Join(append(ids, waiting.ID), "|"))))
}

func TestTwoReportsAtOnceOnDifferentReplicasAreOneSubmission(t *testing.T) {
	t.Parallel()
	const forms = 12
	cortex := e2e.StartOwn(t)
	replica := "http://" + cortex.Replicate(facts.Tracking).EdgeListen

	answers := e2e.Together(2*forms, func(n int) string {
		email := fmt.Sprintf("pessoa%d@example.com", n/2)
		if n%2 == 0 {
			return hookForm(t, cortex, url.Values{"E-mail": {email}, "Curso": {"Direito"}})
		}
		browser := cortex.NewBrowser()
		browser.Edge, browser.Consent = replica, consent("granted", "granted")
		return browser.Send(Form{"email": email})
	})
	for n := range forms {
		require.Equal(t, answers[2*n], answers[2*n+1])
		cortex.Processed(answers[2*n])
	}
	require.Equal(t, forms, cortex.Count(facts.Tracking, "submissions"))
	require.Equal(t, forms, cortex.Count(facts.Tracking, `submissions s JOIN leads l ON l.id = s.lead_id
		WHERE birth_source = 'web' AND l.person_id = s.person_id AND s.consent->>'ads' = 'granted'
		AND business_fields ? 'curso'`))
	require.Equal(t, forms, cortex.Count(facts.Identity, "submissions WHERE consent_ads = 'granted'"))

	// A report waits only for a while, and then nothing of it is kept.
	late := cortex.Submit(Form{"email": "tarde@example.com"})
	cortex.SQL(facts.Tracking, `UPDATE unpaired_reports SET created_at = now() - interval '31 minutes'`)
	require.NotEqual(t, late.ID, hookForm(t, cortex, url.Values{"E-mail": {"tarde@example.com"}}))
	db, err := postgres.Open(t.Context(), cortex.Settings.Tracking.DatabaseURL, facts.Tracking)
	require.NoError(t, err)
	defer db.Close()
	require.NoError(t, pairing.Expire(t.Context(), db, time.Now().Add(time.Minute)))
	require.Equal(t, []string{"webhook"}, cortex.SQL(facts.Tracking, `SELECT channel FROM unpaired_reports`))
}

func TestAWebhookMayWordAnOptionByItsValueOrItsText(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	for i, c := range []struct {
		reported string
		same     bool
	}{{"ads", true}, {"Análise de Sistemas", true}, {"Direito", false}} {
		email := fmt.Sprintf("opcao%d@example.com", i)
		captured := cortex.NewBrowser().Post("/forms", Object{
			"client_event_id": uuid.NewString(), "url": cortex.Origin + "/inscricao",
			"fields": []Object{
				{"name": "email", "values": []string{email}},
				{
					"name":   "curso",
					"type":   "select-one",
					"values": []string{"ads"},
					"shown":  []string{"Análise de Sistemas"},
				},
			},
		})
		require.Equal(t, http.StatusOK, captured.Status, captured.Body)
		reported := hookForm(t, cortex, url.Values{"E-mail": {email}, "Curso": {c.reported}})
		require.Equal(t, c.same, reported == captured.Get("submission_id").String(), c.reported)
	}
}

func TestSiblingsAndASecondApplicationAreNeverTakenForOneForm(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	hook := func(name, course string) string {
		return hookForm(t, cortex, url.Values{"Nome": {name}, "E-mail": {"mae@example.com"}, "Curso": {course}})
	}
	capture := func(name, course string) string {
		return cortex.NewBrowser().Send(Form{"name": name, "email": "mae@example.com", "curso": course})
	}

	alice := capture("Alice Siqueira", "direito")
	bento := hook("Bento Siqueira", "Direito")
	again := hook("Alice Siqueira", "Medicina")
	elsewhere := cortex.Other.Hook(urlencoded, "Nome=Alice+Siqueira&E-mail=mae%40example.com").
		Get("submission_id").
		String()
	require.NotContains(t, []string{bento, again, elsewhere}, alice)

	require.Equal(t,
		[]string{again, alice, bento},
		[]string{
			capture("Alice Siqueira", "medicina"),
			hook("Alice Siqueira", "Direito"),
			capture("Bento Siqueira", "direito"),
		},
	)
	require.NotEqual(t, alice, capture("Alice Siqueira", "direito"), "a submission has one report from each route")
	require.Equal(t, 4, cortex.Count(facts.Tracking, "submissions"))
	require.NotEqual(t, cortex.Processed(alice).PersonID, cortex.Processed(bento).PersonID)
}
