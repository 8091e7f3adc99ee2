package signin

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"strconv"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
	"github.com/google/uuid"

	"cortex/internal/institutional/access"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/httpserver"
	"cortex/internal/platform/keyring"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/token"
)

const (
	cookieName = "cortex_session"
	maxBody    = 16 << 10
)

// Routes is the HTTP side of signing in. The gateway forwards /auth to it, calls /session/token for each request of the
// panel, and calls /token/exchange for each operation that reaches an outside subgraph.
type Routes struct {
	DB       *postgres.DB
	Signer   *token.Signer
	Verifier *token.Verifier
	Hasher   keyring.Hasher
	Log      *slog.Logger
	// PlainHTTP lets the session cookie travel without TLS. It is for loopback.
	PlainHTTP bool
}

// Mount adds the routes.
func (s Routes) Mount(router chi.Router) {
	router = router.With(middleware.RequestSize(maxBody))
	router.Post("/auth/token", httpserver.Handle(s.Log, s.clientToken))
	router.Post("/token/exchange", httpserver.Handle(s.Log, s.exchangeToken))

	post := func(path string, handler jsonHandler) { router.Post(path, httpserver.Handle(s.Log, handler.serve)) }
	post("/auth/login", s.login)
	post("/auth/logout", s.logout)
	post("/auth/tenants", s.listTenants)
	post("/auth/switch", s.switchTenant)
	post("/auth/link", s.describeLink)
	post("/auth/accept", s.acceptLink)
	post("/auth/password", s.changePassword)
	post("/session/token", s.sessionToken)
}

func (s Routes) sessions() sessionStore { return sessionStore{db: s.DB, hasher: s.Hasher} }

// input is what a request gives: the fields of its body, of which each route uses a few, and its session cookie.
type input struct {
	Email       string    `json:"email"`
	Password    string    `json:"password"`
	NewPassword string    `json:"new_password"`
	Link        string    `json:"link"`
	Tenant      uuid.UUID `json:"tenant_id"`

	sessionSecret string
}

// jsonHandler returns the body of its response.
type jsonHandler func(http.ResponseWriter, *http.Request, input) (any, error)

// emptyResponse is the body of a route that has nothing to say but that it succeeded.
type emptyResponse struct{}

func (handle jsonHandler) serve(w http.ResponseWriter, r *http.Request) error {
	var in input
	err := json.NewDecoder(r.Body).Decode(&in)
	if err != nil && !errors.Is(err, io.EOF) { // A request may have no body.
		return fault.BadInput.Errorf("the body must be a JSON object of texts")
	}
	if cookie, err := r.Cookie(cookieName); err == nil {
		in.sessionSecret = cookie.Value
	}

	response, err := handle(w, r, in)
	if errors.Is(err, errThrottled) {
		w.Header().Set("Retry-After", strconv.Itoa(int(guessWindow.Seconds())))
	}
	if err != nil {
		return err
	}
	httpserver.WriteJSON(w, http.StatusOK, response)
	return nil
}

func (s Routes) login(w http.ResponseWriter, r *http.Request, in input) (any, error) {
	source := r.Header.Get("X-Forwarded-For") // The gateway writes it, whatever the client sent.
	secret, err := s.sessions().signIn(r.Context(), source, in.Email, in.Password)
	if err != nil {
		return nil, err
	}
	s.setCookie(w, secret, sessionLifetime)
	return emptyResponse{}, nil
}

func (s Routes) logout(w http.ResponseWriter, r *http.Request, in input) (any, error) {
	if err := s.sessions().signOut(r.Context(), in.sessionSecret); err != nil {
		return nil, err
	}
	s.setCookie(w, "", -time.Second)
	return emptyResponse{}, nil
}

func (s Routes) listTenants(_ http.ResponseWriter, r *http.Request, in input) (any, error) {
	live, err := s.sessions().find(r.Context(), in.sessionSecret)
	if err != nil {
		return nil, err
	}
	tenants := make([]map[string]any, len(live.memberships))
	for i, membership := range live.memberships {
		tenants[i] = map[string]any{"id": membership.TenantID, "name": membership.TenantName}
	}
	return map[string]any{"tenants": tenants}, nil
}

func (s Routes) switchTenant(_ http.ResponseWriter, r *http.Request, in input) (any, error) {
	return emptyResponse{}, s.sessions().switchTenant(r.Context(), in.sessionSecret, in.Tenant)
}

// describeLink says whom a link is for, so that the panel can greet them. It does not use the link up.
func (s Routes) describeLink(_ http.ResponseWriter, r *http.Request, in input) (any, error) {
	member, err := access.FindLink(r.Context(), s.DB, in.Link)
	if err != nil {
		return nil, err
	}
	var tenantName string
	err = s.DB.InTenant(r.Context(), member.TenantID, func(tx *postgres.Tx) error {
		return tx.NewRaw(`SELECT name FROM tenants`).Scan(r.Context(), &tenantName)
	})
	if err != nil {
		return nil, fmt.Errorf("load the tenant's name: %w", err)
	}
	return map[string]any{
		"email":      member.Email,
		"name":       member.Name,
		"tenant":     tenantName,
		"invitation": !member.HasPassword(),
	}, nil
}

func (s Routes) acceptLink(w http.ResponseWriter, r *http.Request, in input) (any, error) {
	secret, err := s.sessions().acceptLink(r.Context(), in.Link, in.Password)
	if err != nil {
		return nil, err
	}
	s.setCookie(w, secret, sessionLifetime)
	return emptyResponse{}, nil
}

func (s Routes) changePassword(_ http.ResponseWriter, r *http.Request, in input) (any, error) {
	return emptyResponse{}, s.sessions().changePassword(r.Context(), in.sessionSecret, in.Password, in.NewPassword)
}

func (s Routes) sessionToken(_ http.ResponseWriter, r *http.Request, in input) (any, error) {
	caller, err := s.sessions().caller(r.Context(), in.sessionSecret)
	if err != nil {
		return nil, err
	}
	return s.issueToken(caller)
}

// setCookie sets the session cookie. A negative lifetime deletes it.
func (s Routes) setCookie(w http.ResponseWriter, secret string, lifetime time.Duration) {
	http.SetCookie(w, &http.Cookie{ //nolint:gosec // it is Secure everywhere but on loopback
		Name:     cookieName,
		Value:    secret,
		Path:     "/",
		MaxAge:   int(lifetime.Seconds()),
		HttpOnly: true,
		Secure:   !s.PlainHTTP,
		SameSite: http.SameSiteLaxMode,
	})
}
