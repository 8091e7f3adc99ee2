package signin

import (
	"encoding/json"
	"errors"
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

// Routes is the HTTP side of signing in. The gateway forwards /auth to it, and
// calls /session/token for each request of the panel.
type Routes struct {
	DB     *postgres.DB
	Signer *token.Signer
	Hasher keyring.Hasher
	Log    *slog.Logger
	// PlainHTTP lets the session cookie travel without TLS. It is for loopback.
	PlainHTTP bool
}

func (s Routes) sessions() sessions { return sessions{s.DB, s.Hasher} }

// request holds the members of every route's body.
type request struct {
	Email       string    `json:"email"`
	Password    string    `json:"password"`
	NewPassword string    `json:"new_password"`
	Link        string    `json:"link"`
	Tenant      uuid.UUID `json:"tenant_id"`

	session string
}

// route returns the body of its answer.
type route func(http.ResponseWriter, *http.Request, request) (any, error)

// Mount adds the routes.
func (s Routes) Mount(router chi.Router) {
	router = router.With(middleware.RequestSize(maxBody))
	router.Post("/auth/token", httpserver.Handle(s.Log, s.clientToken))
	for path, handle := range map[string]route{
		"/auth/login": s.login, "/auth/logout": s.logout, "/auth/tenants": s.tenants, "/auth/switch": s.switchTenant,
		"/auth/link": s.link, "/auth/accept": s.accept, "/auth/password": s.password, "/session/token": s.sessionToken,
	} {
		router.Post(path, httpserver.Handle(s.Log, handle.serve))
	}
}

func (handle route) serve(w http.ResponseWriter, r *http.Request) error {
	var given request
	if err := json.NewDecoder(r.Body).Decode(&given); err != nil && !errors.Is(err, io.EOF) {
		return fault.BadInput.Errorf("the body must be a JSON object of texts")
	}
	if cookie, err := r.Cookie(cookieName); err == nil {
		given.session = cookie.Value
	}
	answer, err := handle(w, r, given)
	if errors.Is(err, errThrottled) {
		w.Header().Set("Retry-After", strconv.Itoa(int(guessWindow.Seconds())))
	}
	if err == nil {
		httpserver.WriteJSON(w, http.StatusOK, answer)
	}
	return err
}

type done struct{}

func (s Routes) login(w http.ResponseWriter, r *http.Request, given request) (any, error) {
	source := r.Header.Get("X-Forwarded-For") // The gateway writes it, whatever the client sent.
	secret, err := s.sessions().open(r.Context(), source, given.Email, given.Password)
	return s.setCookie(w, secret, sessionLifetime, err)
}

func (s Routes) logout(w http.ResponseWriter, r *http.Request, given request) (any, error) {
	return s.setCookie(w, "", -time.Second, s.sessions().close(r.Context(), given.session))
}

func (s Routes) tenants(_ http.ResponseWriter, r *http.Request, given request) (any, error) {
	_, seats, err := s.sessions().active(r.Context(), given.session)
	tenants := make([]map[string]any, len(seats))
	for i, seat := range seats {
		tenants[i] = map[string]any{"id": seat.TenantID, "name": seat.TenantName}
	}
	return map[string]any{"tenants": tenants}, err
}

func (s Routes) switchTenant(_ http.ResponseWriter, r *http.Request, given request) (any, error) {
	return done{}, s.sessions().activate(r.Context(), given.session, given.Tenant)
}

// link says whose a link is, so that its page can. It does not use it up.
func (s Routes) link(_ http.ResponseWriter, r *http.Request, given request) (any, error) {
	member, err := access.FindLink(r.Context(), s.DB, given.Link)
	if err != nil {
		return nil, err
	}
	return postgres.Get(r.Context(), s.DB, member.TenantID, func(tx *postgres.Tx) (any, error) {
		var tenant string
		err := tx.NewRaw(`SELECT name FROM tenants`).Scan(r.Context(), &tenant)
		return map[string]any{
			"email":      member.Email,
			"name":       member.Name,
			"tenant":     tenant,
			"invitation": member.PasswordHash == nil,
		}, err
	})
}

func (s Routes) accept(w http.ResponseWriter, r *http.Request, given request) (any, error) {
	secret, err := s.sessions().accept(r.Context(), given.Link, given.Password)
	return s.setCookie(w, secret, sessionLifetime, err)
}

func (s Routes) password(_ http.ResponseWriter, r *http.Request, given request) (any, error) {
	return done{}, s.sessions().changePassword(r.Context(), given.session, given.Password, given.NewPassword)
}

func (s Routes) sessionToken(_ http.ResponseWriter, r *http.Request, given request) (any, error) {
	caller, err := s.sessions().caller(r.Context(), given.session)
	if err != nil {
		return nil, err
	}
	return s.grant(caller)
}

// setCookie ends a route whose work has returned err.
func (s Routes) setCookie(w http.ResponseWriter, secret string, lifetime time.Duration, err error) (any, error) {
	if err == nil {
		http.SetCookie(w, &http.Cookie{ //nolint:gosec // it is Secure everywhere but on loopback
			Name: cookieName, Value: secret, Path: "/", MaxAge: int(lifetime.Seconds()),
			HttpOnly: true, Secure: !s.PlainHTTP, SameSite: http.SameSiteLaxMode,
		})
	}
	return done{}, err
}
