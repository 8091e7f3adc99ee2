package e2e

import (
	"maps"
	"net/http"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/demo"
	"cortex/internal/devstack/teststack"
)

// Browser is a visitor's browser on the tenant's site. Its fields may be changed between requests.
type Browser struct {
	Edge       string
	WriteKey   string
	VisitorKey string
	Consent    Object
	Header     http.Header
	// KeepCookies makes it send the edge's cookie back, as it does when the collector is on the page's site.
	KeepCookies bool

	tenant *Tenant
}

// NewBrowser returns a browser that the edge has never seen.
func (t *Tenant) NewBrowser() *Browser {
	return &Browser{
		Edge: t.cortex.System.Edge, WriteKey: t.WriteKey, VisitorKey: uuid.NewString(), tenant: t,
		Header: http.Header{"Origin": {t.Origin}, "User-Agent": {demo.BrowserAgent}, "Content-Type": {"text/plain"}},
	}
}

// Post sends a body to the edge, adding the browser's keys and consent where it has none.
func (b *Browser) Post(route string, body Object) Response {
	b.tenant.t.Helper()
	whole := Object{"write_key": b.WriteKey, "visitor_key": b.VisitorKey, "consent": b.Consent}
	maps.Copy(whole, body)
	response := Post(b.tenant.t, b.Edge+route, b.Header, whole)
	if cookies := cookiesOf(response); b.KeepCookies && cookies != nil {
		b.Header["Cookie"] = cookies
	}
	return response
}

// PageView returns a new event at a path of the tenant's site, with any other members.
func (b *Browser) PageView(path string, more ...Object) Object {
	event := Object{"client_event_id": uuid.NewString(), "type": "page_view", "url": b.tenant.Origin + path}
	for _, members := range more {
		maps.Copy(event, members)
	}
	return event
}

// Collect sends events.
func (b *Browser) Collect(events ...Object) Response {
	b.tenant.t.Helper()
	return b.Post("/collect", Object{"events": events})
}

// Visit sends a page view that must be accepted.
func (b *Browser) Visit(path string, more ...Object) {
	b.tenant.t.Helper()
	response := b.Collect(b.PageView(path, more...))
	require.Equal(b.tenant.t, http.StatusOK, response.Status, response.Body)
}

// Form is a form's fields.
type Form = Object

// PostForm sends a new form.
func (b *Browser) PostForm(fields Form) Response {
	b.tenant.t.Helper()
	return b.Post(
		"/forms",
		Object{"client_event_id": uuid.NewString(), "url": b.tenant.Origin + "/inscricao", "fields": fields},
	)
}

// Send sends a form that must be accepted, and returns its submission's id.
func (b *Browser) Send(fields Form) string {
	b.tenant.t.Helper()
	response := b.PostForm(fields)
	require.Equal(b.tenant.t, http.StatusOK, response.Status, response.Body)
	return response.Get("submission_id").String()
}

// Submit sends a form, and waits for identity's answer.
func (b *Browser) Submit(fields Form) Submission {
	b.tenant.t.Helper()
	return b.tenant.Processed(b.Send(fields))
}

// Submit sends a form from a new browser, and waits for identity's answer.
func (t *Tenant) Submit(fields Form) Submission {
	t.t.Helper()
	return t.NewBrowser().Submit(fields)
}

// Submission is a form that identity has answered.
type Submission struct{ ID, LeadID, PersonID string }

// Processed waits for identity's answer to a submission.
func (t *Tenant) Processed(id string) Submission {
	t.t.Helper()
	var found Response
	teststack.Await(t.t, "identity's answer", func() bool {
		found = t.Viewer.Query(
			`query($id: ID!) { submission(id: $id) { processed lead { id } person { id } } }`,
			"id",
			id,
		)
		return found.Get("submission.processed").Bool()
	})
	return Submission{
		ID:       id,
		LeadID:   found.Get("submission.lead.id").String(),
		PersonID: found.Get("submission.person.id").String(),
	}
}

// Hook posts a page builder's body to the tenant's form webhook.
func (t *Tenant) Hook(contentType, body string) Response {
	t.t.Helper()
	return Post(t.t, t.FormHook, http.Header{"Content-Type": {contentType}}, body)
}
