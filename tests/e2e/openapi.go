package e2e

import (
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/legacy"
	"github.com/stretchr/testify/require"

	"cortex/schema"
)

var edgeRoutes = sync.OnceValues(func() (routers.Router, error) {
	description, err := openapi3.NewLoader().LoadFromData(schema.Edge)
	if err != nil {
		return nil, err
	}
	return legacy.NewRouter(description)
})

// checkAgainstOpenAPI fails the test if an answer of the edge, in any test, is not one that its description allows.
func checkAgainstOpenAPI(t testing.TB, request *http.Request, response Response) {
	t.Helper()
	if path := request.URL.Path; request.Method == http.MethodOptions ||
		path != "/collect" && path != "/forms" && !strings.HasPrefix(path, "/hooks/forms/") {
		return
	}
	router, err := edgeRoutes()
	require.NoError(t, err)
	request.URL.Path = strings.TrimSuffix(request.URL.Path, "/")
	route, params, err := router.FindRoute(request)
	require.NoError(t, err)
	require.NoError(t, openapi3filter.ValidateResponse(t.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: &openapi3filter.RequestValidationInput{
			Request:    request,
			Route:      route,
			PathParams: params,
		},
		Status:  response.Status,
		Header:  response.Header,
		Body:    io.NopCloser(strings.NewReader(response.Body)),
		Options: &openapi3filter.Options{IncludeResponseStatus: true},
	}), "%d %s", response.Status, response.Body)
}
