package e2e_test

import (
	"encoding/json"
	"net/http"
	"testing"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
	"github.com/stretchr/testify/require"

	"cortex/tests/e2e"
)

func TestAnOutsideServicesTokenVerifiesByThePublicKeysAndOpensNothingInCortex(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	header := cortex.Client.Header()
	header.Set("Content-Type", "application/x-www-form-urlencoded")
	exchanged := e2e.Post(t, cortex.Settings.Institutional.BaseURL()+"/token/exchange", header, "audience=scores")
	bearer := exchanged.Get("access_token").String()

	var keys jose.JSONWebKeySet
	published := e2e.Send(t, http.MethodGet, cortex.System.Gateway+"/.well-known/jwks.json", nil, nil)
	require.NoError(t, json.Unmarshal([]byte(published.Body), &keys))
	parsed, err := jwt.ParseSigned(bearer, []jose.SignatureAlgorithm{jose.EdDSA})
	require.NoError(t, err)
	var claims jwt.Claims
	require.NoError(t, parsed.Claims(keys, &claims))
	require.Equal(t, jwt.Audience{"scores"}, claims.Audience)

	outsider := cortex.Bearer(bearer)
	require.Equal(t, http.StatusUnauthorized, outsider.Try("{ __typename }").Status)
	for name, service := range cortex.Settings.Services() {
		refused := outsider.At(service.BaseURL() + "/graphql").Try("{ __typename }")
		require.Equal(t, http.StatusUnauthorized, refused.Status, name)
	}
}
