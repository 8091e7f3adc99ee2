package signin

import (
	"encoding/json"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/platform/token"
)

func TestAnExchangedTokenIsForOneServiceAndUselessInCortex(t *testing.T) {
	t.Parallel()
	keys := jose.JSONWebKeySet{Keys: []jose.JSONWebKey{token.NewKey()}}
	signer, err := token.NewSigner(keys)
	require.NoError(t, err)
	public := token.NewVerifier(keys).PublicKeys()
	verifier := token.NewVerifier(public)
	router := chi.NewRouter()
	Routes{Signer: signer, Verifier: verifier, Log: slog.New(slog.DiscardHandler)}.Mount(router)
	exchange := func(bearer, form string) *httptest.ResponseRecorder {
		request := httptest.NewRequestWithContext(
			t.Context(),
			http.MethodPost,
			"/token/exchange",
			strings.NewReader(form),
		)
		request.Header.Set("Authorization", "Bearer "+bearer)
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		recorder := httptest.NewRecorder()
		router.ServeHTTP(recorder, request)
		return recorder
	}
	caller := token.Caller{ID: uuid.New(), Name: "Ana", Tenant: uuid.New(), Permissions: []string{"leads.list.read"}}
	issued := time.Now().Add(-2 * time.Second)
	original, err := signer.Sign(caller, issued)
	require.NoError(t, err)

	var grant tokenResponse
	require.NoError(t, json.Unmarshal(exchange(original, "audience=scores").Body.Bytes(), &grant))

	parsed, err := jwt.ParseSigned(grant.AccessToken, []jose.SignatureAlgorithm{jose.EdDSA})
	require.NoError(t, err)
	var (
		named  token.Caller
		claims jwt.Claims
	)
	require.NoError(t, parsed.Claims(public, &named, &claims))
	require.Equal(t, caller, named)
	require.Equal(t, jwt.Audience{"scores"}, claims.Audience)
	require.Equal(t, issued.Add(token.Lifetime).Unix(), claims.Expiry.Time().Unix())

	_, err = verifier.Verify(http.Header{"Authorization": {"Bearer " + grant.AccessToken}})
	require.ErrorContains(t, err, "made for an outside service")
	require.Equal(t, http.StatusUnauthorized, exchange(grant.AccessToken, "audience=orders").Code)
	require.Equal(t, http.StatusUnauthorized, exchange("forged", "audience=scores").Code)
	require.Equal(t, http.StatusBadRequest, exchange(original, "").Code)
}
