package gateway

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/munnerz/goautoneg"

	"cortex/gateway/engine"
	"cortex/gateway/operation"
	"cortex/internal/platform/admission"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/graph"
	"cortex/internal/platform/token"
)

const (
	mediaJSON    = "application/json"
	mediaGraphQL = "application/graphql-response+json"
)

// endpoint serves /graphql as the GraphQL over HTTP specification says.
type endpoint struct {
	schema   *operation.Schema
	engine   *engine.Engine
	gate     *admission.Gate
	verifier *token.Verifier
	accounts institutional
	log      *slog.Logger
}

func (e *endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	accept := cmp.Or(strings.Join(r.Header.Values("Accept"), ","), mediaJSON)
	media := goautoneg.Negotiate(strings.ToLower(accept), []string{mediaJSON, mediaGraphQL})
	w.Header().Set("Content-Type", cmp.Or(media, mediaJSON)+"; charset=utf-8")

	if r.Method != http.MethodGet && r.Method != http.MethodPost {
		w.Header().Set("Allow", "GET, POST")
		send(w, http.StatusMethodNotAllowed, badRequest("use POST, or GET for a query"))
		return
	}
	if err := checkOrigin(r); err != nil {
		send(w, statusOf(err), engine.Refusal(err))
		return
	}
	caller, authorization, err := e.authenticate(r)
	switch {
	case err != nil:
		send(w, statusOf(err), engine.Refusal(err))
	case media == "":
		send(w, http.StatusNotAcceptable, badRequest("Accept must allow "+mediaGraphQL+" or "+mediaJSON))
	case r.Method == http.MethodPost && !isJSON(r.Header.Get("Content-Type")):
		send(w, http.StatusUnsupportedMediaType, badRequest("Content-Type must be "+mediaJSON+", in UTF-8"))
	default:
		e.answer(w, r, call{tenant: caller.Tenant, authorization: authorization, media: media})
	}
}

// call is who sent a request, and in which media type they want the answer.
type call struct {
	tenant               uuid.UUID
	authorization, media string
}

var errMutationByGet = fault.BadInput.Errorf("a mutation must be sent by POST")

// answer reads and runs the request, as the gate has room.
func (e *endpoint) answer(w http.ResponseWriter, r *http.Request, c call) {
	admitted, err := e.gate.Enter(c.tenant)
	if err != nil {
		e.notRun(w, r, c, err)
		return
	}
	defer admitted.Leave()

	r.Body = io.NopCloser(admitted.Body(r.Body))
	request, err := readRequest(w, r)
	if errors.Is(err, admission.ErrBusy) {
		e.notRun(w, r, c, err)
		return
	} else if err != nil {
		send(w, statusOf(err), engine.Refusal(err))
		return
	}

	var response engine.Response
	err = admitted.Run(
		r.Context(),
		baseBytes+int64(len(request.Query))*bytesPerQueryByte,
		func(ctx context.Context) error {
			op, err := e.schema.Admit(ctx, request)
			if err != nil {
				return err
			}
			if op.Mutation && r.Method == http.MethodGet {
				return errMutationByGet
			}
			if err := admission.Reserve(ctx, baseBytes+op.Memory); err != nil {
				return err
			}
			if op.Mutation {
				if err := admission.NoRetry(ctx); err != nil {
					return err
				}
			}
			response, err = e.engine.Execute(ctx, op, c.authorization)
			return err
		},
	)
	admitted.Shrink(int64(cap(response.Data)))
	if err != nil {
		e.notRun(w, r, c, err)
		return
	}
	admitted.Send(func() { send(w, http.StatusOK, response) }, func() {
		e.log.WarnContext(r.Context(), "an answer was cut off: it was read slowly while another tenant waited",
			"tenant_id", c.tenant)
		_ = http.NewResponseController(w).SetWriteDeadline(time.Now()) // it fails only if the connection has gone
	})
}

func send(w http.ResponseWriter, status int, response engine.Response) {
	if status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	graph.WriteAnswer(w, status, response.Errors, response.Data)
}

// authenticate returns the caller, and the Authorization header that speaks for them. A
// bearer token that is not valid never falls back on the cookie.
func (e *endpoint) authenticate(r *http.Request) (token.Caller, string, error) {
	authorization := r.Header.Get("Authorization")
	scheme, _, _ := strings.Cut(authorization, " ")
	if session, err := r.Cookie(sessionCookie); err == nil && !strings.EqualFold(scheme, "Bearer") {
		bearer, err := e.accounts.token(r.Context(), session.Value)
		if err != nil {
			return token.Caller{}, "", err
		}
		authorization = "Bearer " + bearer
	}
	caller, err := e.verifier.Verify(http.Header{"Authorization": {authorization}})
	return caller, authorization, err
}

// notRun answers a well-formed request whose operation gave no data. Clients
// that ask for plain JSON read the errors only from a 200.
func (e *endpoint) notRun(w http.ResponseWriter, r *http.Request, c call, err error) {
	if errors.Is(err, admission.ErrBusy) {
		w.Header().Set("Retry-After", graph.RetryAfter)
	}
	internal := graph.LogFailure(r.Context(), e.log.With("tenant_id", c.tenant), err)

	status := http.StatusBadRequest
	switch {
	case internal:
		status = http.StatusInternalServerError
	case errors.Is(err, errMutationByGet):
		w.Header().Set("Allow", http.MethodPost)
		status = http.StatusMethodNotAllowed
	case c.media == mediaJSON:
		status = http.StatusOK
	case fault.KindOf(err) == fault.Unavailable:
		status = http.StatusServiceUnavailable
	}
	send(w, status, engine.Refusal(err))
}

func badRequest(message string) engine.Response {
	return engine.Refusal(fault.BadInput.Errorf("%s", message))
}

// statusOf returns the status for a request that was refused before its operation was read.
func statusOf(err error) int {
	return cmp.Or(map[fault.Kind]int{
		fault.Unauthenticated: http.StatusUnauthorized,
		fault.Forbidden:       http.StatusForbidden,
		fault.LimitExceeded:   http.StatusRequestEntityTooLarge,
		fault.Unavailable:     http.StatusServiceUnavailable,
	}[fault.KindOf(err)], http.StatusBadRequest)
}
