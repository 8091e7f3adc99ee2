package signin

import (
	"fmt"
	"net/http"
	"time"

	"cortex/internal/platform/fault"
	"cortex/internal/platform/httpserver"
)

// exchangeToken trades the request's bearer token for one that is for the outside service named in `audience`. The new
// token can do no more than the old, and nothing in Cortex, so the audience need not be looked up.
func (s Routes) exchangeToken(w http.ResponseWriter, r *http.Request) error {
	caller, expiry, err := s.Verifier.VerifyWithExpiry(r.Header)
	if err != nil {
		return err
	}
	audience := r.PostFormValue("audience")
	if audience == "" {
		return fault.BadInput.Errorf("send a form-encoded body with the service's name as audience")
	}
	now := time.Now()
	signed, err := s.Signer.SignFor(audience, caller, now, expiry)
	if err != nil {
		return fmt.Errorf("sign the token: %w", err)
	}
	lifetime := expiry.Sub(now).Truncate(time.Second)
	response := tokenResponse{AccessToken: signed, ExpiresIn: lifetime.Seconds(), TokenType: "Bearer"}
	httpserver.WriteJSON(w, http.StatusOK, response)
	return nil
}
