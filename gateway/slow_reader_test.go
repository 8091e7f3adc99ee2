package gateway

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestACallerWhoStopsReadingCostsAnotherTenantNoCostlyQuery(t *testing.T) {
	t.Parallel()
	f := start(t)
	server := httptest.NewServer(f.handler)
	defer server.Close()
	// One name is written in every row. The answer is more than the sockets hold, and than a costly query leaves free.
	f.tracking.become(answering(http.StatusOK, leadsAnswer(200)))
	f.institutional.become(answering(http.StatusOK,
		`{"data":{"_entities":[{"__typename":"DigitalProperty","name":"`+strings.Repeat("x", 320<<10)+`"}]}}`))
	body := strings.NewReader(encode(t, object{"query": `{ leads { nodes { id property { name } } } }`}))
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, server.URL+"/graphql", body)
	require.NoError(t, err)
	request.Header = http.Header{"Content-Type": {mediaJSON}, "Authorization": {f.admin}}
	unread, err := server.Client().Do(request)
	require.NoError(t, err)
	defer unread.Body.Close()
	require.Greater(t, unread.ContentLength, int64(32<<20))

	f.tracking.become(answering(http.StatusOK, leadsAnswer(0)))
	costlier := strings.Replace(costlyQuery, "id type", "id a: id b: id c: id type", 1)
	f.ask(costlier, nil, "Authorization", f.viewer).is(`{"data":{"leads":{"nodes":[]}}}`)

	_, err = io.Copy(io.Discard, unread.Body)
	require.ErrorIs(t, err, io.ErrUnexpectedEOF)
}
