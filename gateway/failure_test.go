package gateway

import (
	"io"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"cortex/internal/platform/fault"
)

func TestTheListLoadsWithoutNamesWhenIdentityFails(t *testing.T) {
	t.Parallel()
	for name, failure := range map[string]http.HandlerFunc{
		"dropping the connection": droppingTheConnection,
		"hanging":                 hanging,
		"behind a failing proxy":  answering(http.StatusBadGateway, "no route to identity.internal"),
		"redirecting":             http.RedirectHandler("/elsewhere", http.StatusTemporaryRedirect).ServeHTTP,
		"stopping halfway": func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.WriteString(w, `{"data":`)
			_ = http.NewResponseController(w).Flush()
			hanging(w, r)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := startWithTimeout(t, 2*time.Second)
			f.identity.become(failure)

			f.ask(leadNames, nil).is(`{
				"errors":[{"message":"identity is unavailable","extensions":{"code":"UNAVAILABLE"}}],
				"data":{"leads":{"nodes":[
					{"id":"l1","person":{"displayName":null}},{"id":"l2","person":{"displayName":null}}]}}}`)
			require.Len(t, f.identity.requests(), 1)
			require.Contains(t, f.logs.String(), "subgraph=identity")
		})
	}
}

func TestASubgraphsErrorKeepsOnlyItsMessagePathAndCode(t *testing.T) {
	t.Parallel()
	f := start(t)

	for sent, shown := range map[string]string{
		"UNAUTHENTICATED": "UNAUTHENTICATED", "FORBIDDEN": "FORBIDDEN", "BAD_INPUT": "BAD_INPUT",
		"CONFLICT":       "CONFLICT",
		"SHARED_BROWSER": "SHARED_BROWSER", "NO_RULE": "NO_RULE", "LIMIT_EXCEEDED": "LIMIT_EXCEEDED",
		"UNAVAILABLE": "UNAVAILABLE", "INTERNAL": "INTERNAL", "TEAPOT": "INTERNAL", "": "INTERNAL",
	} {
		f.tracking.become(
			answering(http.StatusOK, `{"data":null,"extensions":{"trace":1},"errors":[{"message":"no","path":["leads"],
			"locations":[{"line":1,"column":2}],"stack":"x","extensions":{"code":"`+sent+`","sql":"select"}}]}`),
		)
		f.ask(leadNames, nil).
			is(`{"data":null,"errors":[{"message":"no","path":["leads"],"extensions":{"code":"` + shown + `"}}]}`)
	}
}

func TestAnEntitysErrorHasThePathOfTheClientsQuery(t *testing.T) {
	t.Parallel()
	f := start(t)
	f.institutional.become(answering(http.StatusOK, `{"data":{"_entities":[null]},
		"errors":[{"message":"no","path":["_entities",0,"origins"],"extensions":{"code":"FORBIDDEN"}}]}`))

	response := f.ask(`{ leads { nodes { id property { origins } } } }`, nil).fails(http.StatusOK, fault.Forbidden)

	require.Equal(t, []any{"leads", "nodes", "@", "property", "origins"}, response.Errors[0].Path)
	require.JSONEq(
		t,
		`{"leads":{"nodes":[{"id":"l1","property":null},{"id":"l2","property":null}]}}`,
		string(response.Data),
	)
}

func TestEveryFailureOfASubgraphGetsACode(t *testing.T) {
	t.Parallel()
	f := start(t)

	for _, c := range []struct {
		answer http.HandlerFunc
		code   fault.Kind
	}{
		{answering(http.StatusUnauthorized, `{"title":"Unauthorized"}`), fault.Unauthenticated},
		{answering(http.StatusRequestEntityTooLarge, ""), fault.LimitExceeded},
		{
			answering(http.StatusUnprocessableEntity,
				`{"errors":[{"message":"no","extensions":{"code":"BAD_INPUT"}}]}`),
			fault.BadInput,
		},
		{answering(http.StatusOK, "<html>"), "INTERNAL"},
		{answering(http.StatusOK, `{"data":{"leads":null}}`), "INTERNAL"},
	} {
		f.tracking.become(c.answer)
		f.ask(leadNames, nil).fails(http.StatusOK, c.code)
	}
}

func TestAShortListOfEntitiesPutsNoNameOnTheWrongRow(t *testing.T) {
	t.Parallel()
	f := start(t)
	f.identity.become(
		answering(http.StatusOK, `{"data":{"_entities":[{"__typename":"Person","displayName":"Bruno Lima"}]}}`),
	)

	response := f.ask(leadNames, nil).fails(http.StatusOK, "INTERNAL")

	require.NotContains(t, string(response.Data), "Bruno")
}

func TestAMutationIsNeverRetried(t *testing.T) {
	t.Parallel()
	f := start(t)
	// This leaves an idle connection, which is when net/http is willing to retry.
	f.ask(createKey, nil).is(`{"data":{"addCatalogEntry":{"label":"Curso"}}}`)
	f.institutional.become(droppingTheConnection)

	f.ask(createKey, nil).fails(http.StatusOK, fault.Unavailable)

	require.Len(t, f.institutional.requests(), 2)
}

func TestLogsHoldNothingOfQueriesVariablesOrAnswers(t *testing.T) {
	t.Parallel()
	f := start(t)
	const query = `query Segredo($ref: ID!) { segredo: revealPerson(ref: $ref, purpose: CRM) { name }
		lead(id: "segredo") { id } }`

	for _, answer := range []http.HandlerFunc{
		answering(http.StatusInternalServerError, "segredo"),
		answering(http.StatusOK, `{"data":{"segredo":{"name":["segredo"]}}}`),
		answering(http.StatusOK, `{"errors":[{"message":["segredo"]}]}`),
	} {
		f.identity.become(answer)
		f.ask(query, object{"ref": "segredo"})
	}

	require.Contains(t, f.logs.String(), "a subgraph is unavailable")
	require.Contains(t, f.logs.String(), "an operation failed")
	require.NotContains(t, f.logs.String(), "egredo")
	require.NotContains(t, f.logs.String(), "Bearer")
}
