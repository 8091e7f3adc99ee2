package e2e_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"cortex/internal/app"
	"cortex/internal/connectors/inbound/inboundtest"
	google "cortex/internal/connectors/vendors/googleleads/googleleadstest"
	meta "cortex/internal/connectors/vendors/metaleads/metaleadstest"
	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/internal/shared/campaign"
	"cortex/tests/e2e"
)

const backfillLeads = `mutation($id: ID!, $days: Int!) { backfillLeads(connectorId: $id, days: $days) }`

// describeLead returns what tracking has of a lead, with its session's parameters as an object.
func describeLead(cortex *e2e.Cortex, lead e2e.Submission) (submission string, params map[string]string) {
	stored := cortex.Admin.Query(`query($id: ID!) { submission(id: $id) {
		lead { birthSource } sourceRef campaign { source medium name id term content } fields { key value }
		consent { ads } session { params { key value } }
	} }`, "id", lead.ID).Get("submission")
	params = map[string]string{}
	for _, pair := range stored.Get("session.params").Array() {
		params[pair.Get("key").Str] = pair.Get("value").Str
	}
	return stored.Get("{lead,sourceRef,campaign,fields,consent}").Raw, params
}

// awaitInstallCheck waits until a path of a connector's state has a value, and returns that state.
func awaitInstallCheck(t *testing.T, cortex *e2e.Cortex, connector *e2e.Connector, path string) (state gjson.Result) {
	t.Helper()
	teststack.Await(t, path, func() bool {
		state = cortex.Admin.Query(`{ connectors { id check { version reason detail fields { key } } leadForms {
			lastTestAt lastWithoutContactAt lastOtherAccountAt unfetched reason
			questions { key target refusal } backfill { finishedAt found added }
		} } }`).Get(`connectors.#(id=="` + connector.ID + `")`)
		return state.Get(path).Type != gjson.Null
	})
	return state
}

func saveConnector(cortex *e2e.Cortex, connector *e2e.Connector, version int, input Object) {
	input["name"] = "Leads " + connector.ID
	cortex.Admin.Query(`mutation($id: ID!, $version: Int!, $input: ConnectorInput!) {
		updateConnector(id: $id, version: $version, input: $input) { id }
	}`, "id", connector.ID, "version", version, "input", input)
	cortex.AwaitReplicas(connector.ID, version+1)
}

func pairsOf(values map[string]string) (pairs []Object) {
	for key, value := range values {
		pairs = append(pairs, Object{"key": key, "value": value})
	}
	return pairs
}

// pollMeta runs the periodic job that polls every Page, and waits until the polls have ended.
func pollMeta(t *testing.T, cortex *e2e.Cortex) {
	t.Helper()
	cortex.SQL(facts.Connectors, `
		UPDATE river_job SET state = 'available', finalized_at = NULL WHERE queue = 'polling_meta_leads'`)
	teststack.Await(t, "the poll", func() bool {
		return cortex.SQL(facts.Connectors, `
			SELECT every(state = 'completed')::text FROM river_job WHERE queue IN ('polling_meta_leads', 'poll')`,
		)[0] == "true"
	})
}

// One story, because the address of Meta is a setting, and so each test would need a system of its own.
func TestMetaLeadsArriveOnceByNoticePollAndBackfill(t *testing.T) {
	t.Parallel()
	page := meta.Start(t)
	cortex := e2e.StartOwn(t, e2e.WithMetaPage(page))
	crm := cortex.ConnectCRM(nil)
	var old []string
	for i, age := range []int{80, 20, 10, 9, 8} {
		at := time.Now().AddDate(0, 0, -age)
		old = append(old, page.Add(meta.Lead{Email: fmt.Sprintf("old%d@example.com", i), Consents: true, At: at}))
	}
	leads := cortex.ConnectMetaLeads(page)
	submissions := func() int {
		cortex.Settle()
		return cortex.Count(facts.Tracking, "submissions")
	}

	t.Log("The forms' own questions can be mapped before any lead has come.")
	state := awaitInstallCheck(t, cortex, leads.Connector, "check")
	require.JSONEq(t, `["qual_curso_voce_quer_fazer", "`+meta.ConsentKey+`"]`, state.Get("check.fields.#.key").Raw)

	t.Log("Tests, and another Page's notice, show in the install check and make nobody.")
	leads.Notify("444444444444")
	awaitInstallCheck(t, cortex, leads.Connector, "leadForms.lastTestAt")
	leads.Notify(page.AddTest())
	require.Equal(t, http.StatusOK, leads.Call(meta.Notice("999", "1300000000000000")).Status)
	state = awaitInstallCheck(t, cortex, leads.Connector, `leadForms.questions.#(target=="curso")`)
	require.NotEmpty(t, state.Get("leadForms.lastOtherAccountAt").Str)
	require.Zero(t, submissions())

	t.Log("A lead is fetched though Meta fails at first, and reaches a person and the CRM.")
	page.FailNext(1)
	anaID, ana := leads.Submit(meta.Lead{
		Name: "Ana Lima", Email: "ana@example.com", Phone: "+5541988880001", Course: "engenharia_civil", Consents: true,
	})
	described, params := describeLead(cortex, ana)
	require.JSONEq(t, `{
		"lead": {"birthSource": "META_FORM"}, "sourceRef": "Vestibular", "consent": {"ads": "GRANTED"},
		"fields": [{"key": "curso", "value": "Engenharia Civil"}],
		"campaign": {"source": "instagram", "medium": "paid_social", "name": "Vestibular 2027",
			"id": "120210000000000001", "term": "Curitiba 17-24", "content": "Vídeo do campus"}
	}`, described)
	require.Equal(t, map[string]string{
		"meta_lead_id": anaID, "ad_form_id": meta.FormID, "adset_id": "120210000000000002", "adset": "Curitiba 17-24",
		"ad_id": "120210000000000003", "ad": "Vídeo do campus",
	}, params)
	for _, value := range []string{"Ana Lima", "ana@example.com", "+5541988880001", "Engenharia Civil"} {
		require.Contains(t, crm.Received(1)[0].Raw, value)
	}

	t.Log("A poll recovers a lost notice, repeats no lead, and leaves alone those from before the connector.")
	lostID := page.Add(meta.Lead{Name: "Bia Reis", Email: "bia@example.com", IsOrganic: true, FormID: meta.OtherFormID})
	pollMeta(t, cortex)
	described, _ = describeLead(cortex, cortex.AdLead(campaign.MetaLeadID, lostID))
	require.JSONEq(t, `["organic", "DENIED"]`, gjson.Get(described, "[campaign.medium,consent.ads]").Raw)
	leads.Notify(lostID)
	leads.Notify(anaID)
	require.Equal(t, 2, submissions())

	t.Log("An expired token is reported, and its leads wait for the new one.")
	page.ExpireToken()
	waitingID := page.Add(meta.Lead{Name: "Caio Luz", Email: "caio@example.com"})
	leads.Notify(waitingID)
	state = awaitInstallCheck(t, cortex, leads.Connector, "check.reason")
	require.JSONEq(t, `["token_expired", "190/463", 1, "token_expired"]`,
		state.Get("[check.reason,check.detail,leadForms.unfetched,leadForms.reason]").Raw)
	saveConnector(cortex, leads.Connector, 1, Object{
		"settings": pairsOf(leads.Settings), "secrets": pairsOf(page.Secrets()),
	})
	cortex.AdLead(campaign.MetaLeadID, waitingID)
	state = awaitInstallCheck(t, cortex, leads.Connector, `[check].#(version==2)`)
	require.JSONEq(t, `[null, 0]`, state.Get("[check.reason,leadForms.unfetched]").Raw)

	t.Log("An erasure takes Meta's id too, and nothing brings the lead back.")
	require.Empty(t, cortex.Command(`erasePerson(id: %q, reason: "pedido")`, ana.PersonID))
	teststack.Await(t, "the erasure", func() bool {
		const ofAna = " WHERE id = $1"
		return cortex.Count(facts.Tracking, "submissions"+ofAna, ana.ID)+
			cortex.Count(facts.Connectors, "arrivals"+ofAna, ana.ID) == 0
	})
	leads.Notify(anaID)
	pollMeta(t, cortex)

	t.Log("A backfill brings the old leads of its period, with their own dates, behind live ones.")
	for _, days := range []int{0, 91} {
		require.Equal(t, []string{"BAD_INPUT"}, cortex.Admin.Try(backfillLeads, "id", leads.ID, "days", days).Codes())
	}
	require.Equal(t, []string{"BAD_INPUT"}, cortex.Other.Admin.Try(backfillLeads, "id", leads.ID, "days", 30).Codes())
	cortex.Admin.Query(backfillLeads, "id", leads.ID, "days", 30)
	state = awaitInstallCheck(t, cortex, leads.Connector, "leadForms.backfill.finishedAt")
	require.JSONEq(t, `[7, 4]`, state.Get("leadForms.backfill.[found,added]").Raw)
	for _, id := range old[1:] {
		cortex.AdLead(campaign.MetaLeadID, id)
	}
	require.Equal(t, 6, submissions())
	require.Equal(t, 4, cortex.Count(facts.Tracking, "submissions WHERE submitted_at < now() - interval '7 days'"))
	require.Equal(t, 4, cortex.Count(facts.Connectors, "deliveries WHERE is_imported"))
	for _, service := range []string{facts.Tracking, facts.Connectors} {
		require.NotContains(t, cortex.Dump(service), anaID)
		require.NotContains(t, cortex.Dump(service), "bia@example.com")
	}
}

func TestAGoogleLeadReachesAPersonAndTheCRMOnce(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	crm := cortex.ConnectCRM(nil)
	leads := cortex.ConnectGoogleLeads()

	leads.Send(google.Lead{ID: "test", Name: "FirstName LastName", Phone: "+16505550123", Consent: "?", IsTest: true})
	state := awaitInstallCheck(t, cortex, leads.Connector, "leadForms.lastTestAt")
	require.JSONEq(t, `[
		{"key": "full_name", "target": "name", "refusal": null},
		{"key": "phone", "target": "phone", "refusal": null},
		{"key": "`+google.ConsentKey+`", "target": "consent:ads", "refusal": "unclear_consent"}
	]`, state.Get("leadForms.questions").Raw)
	require.Zero(t, cortex.Count(facts.Connectors, "arrivals"))

	lead := google.Lead{
		ID: "Cj0-lead-1", ClickID: "Cj0-click", Name: "Ana Lima", Email: "ana@example.com", Course: "Direito",
		Consent: "Sim",
	}
	described, params := describeLead(cortex, leads.Submit(lead))
	require.JSONEq(t, `{
		"lead": {"birthSource": "GOOGLE_FORM"}, "sourceRef": "Google Ads", "consent": {"ads": "GRANTED"},
		"fields": [{"key": "curso", "value": "Direito"}],
		"campaign": {"source": "google", "medium": "cpc", "name": "9007199254740993", "id": "9007199254740993",
			"term": null, "content": "41987654321"}
	}`, described)
	require.Equal(t, map[string]string{
		"google_lead_id": "Cj0-lead-1", "gclid": "Cj0-click", "ad_form_id": "40000000001",
		"adset_id": "20000000002", "ad_id": "41987654321",
	}, params)
	require.Contains(t, crm.Received(1)[0].Raw, "ana@example.com")

	leads.Send(lead)
	require.Equal(t, 1, cortex.Count(facts.Connectors, "arrivals"))
	require.Equal(t, "[]", cortex.Other.Admin.Query(`{ connectors { leadForms { unfetched } } }`).Get("connectors").Raw)
}

func TestGoogleIsNeverRefusedALeadThatHasItsKey(t *testing.T) {
	t.Parallel()
	const rateLimit = 20
	cortex := e2e.StartOwn(t, func(s *app.Settings) { s.Edge.RateLimit = rateLimit })
	leads := cortex.ConnectGoogleLeads()
	post := func(body string) int { return leads.Call(inboundtest.Call{Body: body}).Status }
	whole := google.Lead{ID: "cut", Email: "bia@example.com"}.Call().Body

	require.Equal(t, http.StatusUnauthorized, post(strings.Replace(whole, google.Key, "another-key", 1)))
	require.Equal(t, http.StatusOK, post(strings.TrimSuffix(whole, "}")))
	require.NotEmpty(t, cortex.AdLead(campaign.GoogleLeadID, "cut").PersonID)
	require.Equal(t, http.StatusOK, post(`{"google_key": "`+google.Key+`", "user_column_data": 7}`))
	require.Equal(t, http.StatusServiceUnavailable, post(whole+strings.Repeat(" ", 3<<20)))

	require.Empty(t, leads.Submit(google.Lead{ID: "nobody", Course: "Direito"}).PersonID)
	awaitInstallCheck(t, cortex, leads.Connector, "leadForms.lastWithoutContactAt")

	saveConnector(cortex, leads.Connector, 1, Object{"enabled": false})
	require.NotEmpty(t, leads.Submit(google.Lead{ID: "while off", Email: "caio@example.com"}).PersonID)

	statuses := map[int]bool{}
	for range 3 * rateLimit {
		statuses[post(whole)] = true
	}
	require.Equal(t, map[int]bool{http.StatusOK: true, http.StatusServiceUnavailable: true}, statuses)
}
