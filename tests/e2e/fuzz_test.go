package e2e_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/http/httpguts"

	"cortex/tests/e2e"
)

// The targets send to the real edge, over the real database, so they also find
// what PostgreSQL would reject. KEY and ID stand for a write key and a new id.

func fuzzRoute(f *testing.F, route string, seeds ...string) {
	f.Helper()
	cortex := e2e.Start(f)
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, body string) {
		body = strings.NewReplacer("KEY", cortex.WriteKey, "ID", uuid.NewString()).Replace(body)
		answer := e2e.Post(t, cortex.System.Edge+route, nil, body)
		require.Less(t, answer.Status, http.StatusInternalServerError, answer.Body)
	})
}

func FuzzCollect(f *testing.F) {
	fuzzRoute(
		f,
		"/collect",
		`{"write_key":"KEY","visitor_key":"0123456789abcdef","consent":{"analytics":"granted","source":"\u0000"},
			"events":[
			{"client_event_id":"ID","type":"click","occurred_at":"9999-12-31T23:59:59-23:59",
				"referrer":"android-app://a/%00",
			 "url":"https://a.example/%ff#/b?utm_source=%00&gclid=%C3&%ED%A0%80=1",
				"metadata":{"\ud800":[1e99,-0.0,{"a":"\u0000"}]}}]}`,
		`{"write_key":"KEY","events":[{"client_event_id":"ID","type":"form_error","occurred_at":"0000-01-01T00:00:00Z",
			"metadata":{"error_code":"timeout","form_fields":{"E-mail":{"state":"invalid","length_bucket":"20+"},
				"curso":null}}},null,[]]}`,
		`{"write_key":"KEY\u0000","events":`+strings.Repeat("[", 20_000),
		`null`,
		"\xff",
	)
}

func FuzzForms(f *testing.F) {
	fuzzRoute(f, "/forms",
		`{"write_key":"KEY","client_event_id":"ID","url":"http://[::1]:0/;?a=%","source_ref":"a@example.com",
			"fields":{"name":"A\u0000na","phone":["tel:;phone-context=",1e400],
				"curso":["\udfff",true],"":"x","polo\u0000":{"a":1}}}`,
		`{"write_key":"KEY","client_event_id":"ID","fields":{},"metadata":{"form_fields":{"cpf":{"state":"empty"}}}}`,
		`{"write_key":"KEY","client_event_id":7,"fields":[]}`)
}

func FuzzHook(f *testing.F) {
	cortex := e2e.Start(f)
	for sender, body := range senderBodies(f) {
		f.Add(sender[0], body)
	}
	f.Add(urlencoded+"; charset=latin1", "nome=%E3%00&cortex_ref=.&page_url=%ff&utm_source=%00&fields[][=1")
	f.Fuzz(func(t *testing.T, contentType, body string) {
		if !httpguts.ValidHeaderFieldValue(contentType) {
			return
		}
		answer := e2e.Post(t, cortex.FormHook, http.Header{"Content-Type": {contentType}}, body)
		require.Less(t, answer.Status, http.StatusInternalServerError, answer.Body)
	})
}
