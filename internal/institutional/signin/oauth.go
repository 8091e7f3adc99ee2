package signin

import (
	"net/http"
	"time"

	"cortex/internal/institutional/access"
	"cortex/internal/institutional/connectors"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/httpserver"
	"cortex/internal/platform/token"
)

// clientToken is the client credentials grant of RFC 6749, whose errors have their own shape.
func (s Routes) clientToken(w http.ResponseWriter, r *http.Request) error {
	refuse := func(status int, code, description string) error {
		httpserver.WriteJSON(w, status, map[string]string{"error": code, "error_description": description})
		return nil
	}
	switch r.PostFormValue("grant_type") {
	case "client_credentials":
	case "":
		return refuse(
			http.StatusBadRequest,
			"invalid_request",
			"send a form-encoded body with grant_type=client_credentials",
		)
	default:
		return refuse(http.StatusBadRequest, "unsupported_grant_type", "the only grant is client_credentials")
	}

	client := access.Client{ID: r.PostFormValue("client_id"), Secret: r.PostFormValue("client_secret")}
	if id, secret, ok := r.BasicAuth(); ok {
		client = access.Client{ID: id, Secret: secret}
	}
	caller, err := access.ClientCaller(r.Context(), s.DB, client)
	if fault.KindOf(err) == fault.Unauthenticated {
		caller, err = connectors.Caller(r.Context(), s.DB, client.ID, client.Secret)
	}
	if fault.KindOf(err) == fault.Unauthenticated {
		w.Header().Set("WWW-Authenticate", `Basic realm="cortex"`)
		return refuse(http.StatusUnauthorized, "invalid_client", err.Error())
	}
	if err != nil {
		return err
	}
	granted, err := s.grant(caller)
	if err == nil {
		httpserver.WriteJSON(w, http.StatusOK, granted)
	}
	return err
}

func (s Routes) grant(caller token.Caller) (any, error) {
	signed, err := s.Signer.Sign(caller, time.Now())
	return map[string]any{"access_token": signed, "token_type": "Bearer", "expires_in": token.Lifetime.Seconds()}, err
}
