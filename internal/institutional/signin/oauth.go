package signin

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"cortex/internal/institutional/access"
	"cortex/internal/institutional/connectors"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/httpserver"
	"cortex/internal/platform/token"
)

// tokenResponse is a successful answer of RFC 6749.
type tokenResponse struct {
	AccessToken string  `json:"access_token"`
	ExpiresIn   float64 `json:"expires_in"`
	TokenType   string  `json:"token_type"`
}

// clientToken serves the client credentials grant of RFC 6749.
func (s Routes) clientToken(w http.ResponseWriter, r *http.Request) error {
	grantType := r.PostFormValue("grant_type")
	if grantType == "" {
		writeOAuthError(w, http.StatusBadRequest, "invalid_request",
			"send a form-encoded body with grant_type=client_credentials")
		return nil
	}
	if grantType != "client_credentials" {
		writeOAuthError(w, http.StatusBadRequest, "unsupported_grant_type", "the only grant is client_credentials")
		return nil
	}

	caller, err := s.authenticateClient(r.Context(), clientCredentials(r))
	if fault.KindOf(err) == fault.Unauthenticated {
		w.Header().Set("WWW-Authenticate", `Basic realm="cortex"`)
		writeOAuthError(w, http.StatusUnauthorized, "invalid_client", err.Error())
		return nil
	}
	if err != nil {
		return err
	}
	response, err := s.issueToken(caller)
	if err != nil {
		return err
	}
	httpserver.WriteJSON(w, http.StatusOK, response)
	return nil
}

// clientCredentials takes them from the Authorization header if it has them, and otherwise from the form.
func clientCredentials(r *http.Request) access.Client {
	if id, secret, ok := r.BasicAuth(); ok {
		return access.Client{ID: id, Secret: secret}
	}
	return access.Client{ID: r.PostFormValue("client_id"), Secret: r.PostFormValue("client_secret")}
}

// authenticateClient accepts the credentials of a service account or of a connector.
func (s Routes) authenticateClient(ctx context.Context, client access.Client) (token.Caller, error) {
	caller, err := access.ClientCaller(ctx, s.DB, client)
	if fault.KindOf(err) == fault.Unauthenticated {
		return connectors.Caller(ctx, s.DB, client.ID, client.Secret)
	}
	return caller, err
}

func (s Routes) issueToken(caller token.Caller) (tokenResponse, error) {
	signed, err := s.Signer.Sign(caller, time.Now())
	if err != nil {
		return tokenResponse{}, fmt.Errorf("sign the token: %w", err)
	}
	return tokenResponse{AccessToken: signed, ExpiresIn: token.Lifetime.Seconds(), TokenType: "Bearer"}, nil
}

// writeOAuthError answers in the shape that RFC 6749 requires, which differs from that of the other routes' errors.
func writeOAuthError(w http.ResponseWriter, status int, code, description string) {
	httpserver.WriteJSON(w, status, map[string]string{"error": code, "error_description": description})
}
