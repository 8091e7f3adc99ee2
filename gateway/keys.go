package gateway

import (
	"net/http"

	"cortex/internal/platform/httpserver"
	"cortex/internal/platform/token"
)

// publicKeys serves the keys with which an outside service verifies its tokens.
func publicKeys(verifier *token.Verifier) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		httpserver.WriteJSON(w, http.StatusOK, verifier.PublicKeys())
	}
}
