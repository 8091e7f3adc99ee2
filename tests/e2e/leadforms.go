package e2e

import (
	"net/http"
	"strings"

	"github.com/stretchr/testify/require"

	"cortex/internal/app"
	"cortex/internal/connectors/vendors/googleleads/googleleadstest"
	"cortex/internal/connectors/vendors/metaleads/metaleadstest"
	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/internal/shared/campaign"
)

// WithMetaPage is an option of [StartOwn] that makes a local Page the source of Meta's leads.
func WithMetaPage(page *metaleadstest.Page) func(*app.Settings) {
	return func(s *app.Settings) {
		s.Outbound.APIs = append(s.Outbound.APIs, app.VendorAPI{Kind: "meta_leads", URL: page.URL})
	}
}

// MetaLeads is the first tenant's connector to a local Page.
type MetaLeads struct {
	*Connector

	Page     *metaleadstest.Page
	Settings map[string]string
	cortex   *Cortex
}

// ConnectMetaLeads maps the forms' checkbox to consent to ads. The system must have been started [WithMetaPage].
func (c *Cortex) ConnectMetaLeads(page *metaleadstest.Page) *MetaLeads {
	c.t.Helper()
	c.awaitBusinessKeys()
	settings := map[string]string{
		"page_id":   metaleadstest.PageID,
		"questions": `{"` + metaleadstest.ConsentKey + `": "consent:ads"}`,
	}
	connector := c.Connect("meta_leads", settings, page.Secrets())
	return &MetaLeads{Connector: connector, Page: page, Settings: settings, cortex: c}
}

// Notify sends the notice of a lead, which must be acknowledged.
func (m *MetaLeads) Notify(leadID string) {
	m.t.Helper()
	answer := m.Call(metaleadstest.Notice(metaleadstest.PageID, leadID))
	require.Equal(m.t, http.StatusOK, answer.Status, answer.Body)
}

// Submit has somebody fill in the form, and returns Meta's id for the lead once it has its person.
func (m *MetaLeads) Submit(lead metaleadstest.Lead) (leadID string, submission Submission) {
	m.t.Helper()
	leadID = m.Page.Add(lead)
	m.Notify(leadID)
	return leadID, m.cortex.AdLead(campaign.MetaLeadID, leadID)
}

// GoogleLeads is the first tenant's connector to Google's lead forms.
type GoogleLeads struct {
	*Connector

	cortex *Cortex
}

// ConnectGoogleLeads maps the form's question about ads to consent to them.
func (c *Cortex) ConnectGoogleLeads() *GoogleLeads {
	c.t.Helper()
	c.awaitBusinessKeys()
	settings := map[string]string{"questions": `{"` + googleleadstest.ConsentKey + `": "consent:ads"}`}
	secrets := map[string]string{"google_key": googleleadstest.Key}
	return &GoogleLeads{Connector: c.Connect("google_leads", settings, secrets), cortex: c}
}

// Send calls the webhook, which must answer as Google's guide says.
func (g *GoogleLeads) Send(lead googleleadstest.Lead) {
	g.t.Helper()
	answer := g.Call(lead.Call())
	require.Equal(g.t, http.StatusOK, answer.Status, answer.Body)
	require.JSONEq(g.t, `{}`, answer.Body)
}

// Submit has somebody fill in the form, and returns once the lead has its person.
func (g *GoogleLeads) Submit(lead googleleadstest.Lead) Submission {
	g.t.Helper()
	g.Send(lead)
	return g.cortex.AdLead(campaign.GoogleLeadID, lead.ID)
}

// AdLead waits until the lead that has a platform's id, in a parameter of package campaign, has been processed.
func (c *Cortex) AdLead(param, leadID string) Submission {
	c.t.Helper()
	var found []string
	teststack.Await(c.t, "the lead "+leadID, func() bool {
		found = c.SQL(facts.Tracking, `
			SELECT s.id::text FROM submissions s JOIN sessions ON sessions.id = s.session_id
			WHERE s.tenant_id = $1 AND sessions.acquisition_params->>$2 = $3`, c.ID, param, leadID)
		return len(found) > 0
	})
	require.Len(c.t, found, 1)
	return c.Processed(found[0])
}

func (c *Cortex) awaitBusinessKeys() {
	c.t.Helper()
	teststack.Await(c.t, "the connectors' copy of the catalogue", func() bool {
		return strings.Contains(c.Admin.Query(`{ newLeadFields { key } }`).Raw, "curso")
	})
}
