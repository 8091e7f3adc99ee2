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
	"cortex/gateway/observe"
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
	graphs   *graphFollower
	engine   *engine.Engine
	gate     *admission.Gate
	verifier *token.Verifier
	signIn   signInClient
	observer *observe.Observer
	log      *slog.Logger
}

func (e *endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	accept := cmp.Or(strings.Join(r.Header.Values("Accept"), ","), mediaJSON)
	media := goautoneg.Negotiate(strings.ToLower(accept), []string{mediaJSON, mediaGraphQL})
	w.Header().Set("Content-Type", cmp.Or(media, mediaJSON)+"; charset=utf-8")

	if r.Method != http.MethodGet && r.Method != http.MethodPost {
		w.Header().Set("Allow", "GET, POST")
		writeResponse(w, http.StatusMethodNotAllowed, badRequest("use POST, or GET for a query"))
		return
	}
	caller, authorization, err := e.authenticate(r)
	switch {
	case err != nil:
		writeResponse(w, statusOf(err), engine.Refusal(err))
	case media == "":
		writeResponse(w, http.StatusNotAcceptable, badRequest("Accept must allow "+mediaGraphQL+" or "+mediaJSON))
	case r.Method == http.MethodPost && !isJSON(r.Header.Get("Content-Type")):
		writeResponse(w, http.StatusUnsupportedMediaType, badRequest("Content-Type must be "+mediaJSON+", in UTF-8"))
	default:
		e.serveOperation(w, r, client{tenant: caller.Tenant, authorization: authorization, media: media})
	}
}

// client is who sent a request, and in which media type they want the response.
type client struct {
	tenant               uuid.UUID
	authorization, media string
}

var errMutationByGet = fault.BadInput.Errorf("a mutation must be sent by POST")

// serveOperation reads, runs and answers a request. Each step waits until the gate has the memory for it.
func (e *endpoint) serveOperation(w http.ResponseWriter, r *http.Request, from client) {
	ctx, observed := e.observer.StartOperation(r.Context())
	admitted, err := e.gate.Enter(from.tenant)
	if err != nil {
		observed.Finish(ctx, err)
		e.writeFailure(w, r, from, err)
		return
	}
	defer admitted.Leave()

	r.Body = io.NopCloser(admitted.Body(r.Body))
	request, err := readRequest(w, r)
	if err != nil {
		observed.Finish(ctx, err)
	}
	if errors.Is(err, admission.ErrBusy) {
		e.writeFailure(w, r, from, err)
		return
	}
	if err != nil {
		writeResponse(w, statusOf(err), engine.Refusal(err))
		return
	}

	var response engine.Response
	parsingBytes := baseBytes + int64(len(request.Query))*bytesPerQueryByte
	err = admitted.Run(ctx, parsingBytes, func(ctx context.Context) (err error) {
		response, err = e.execute(ctx, observed, request, r.Method, from.authorization)
		return err
	})
	observed.Finish(ctx, cmp.Or(err, response.FirstFailure()))
	admitted.Shrink(int64(cap(response.Data))) // From here on, only the response takes memory.
	if err != nil {
		e.writeFailure(w, r, from, err)
		return
	}

	write := func() { writeResponse(w, http.StatusOK, response) }
	cutOff := func() {
		e.log.WarnContext(r.Context(), "an answer was cut off: it was read slowly while another tenant waited",
			"tenant_id", from.tenant)
		_ = http.NewResponseController(w).SetWriteDeadline(time.Now()) // It fails only if the connection has gone.
	}
	admitted.Send(write, cutOff)
}

// execute validates and runs an operation. The gate may start it again with more memory, until a mutation begins.
func (e *endpoint) execute(
	ctx context.Context,
	observed *observe.Operation,
	request operation.Request,
	method, authorization string,
) (engine.Response, error) {
	current := e.graphs.current.Load()
	op, err := current.schema.Admit(ctx, request)
	if err != nil {
		return engine.Response{}, err
	}
	observed.Identify(op.Name, op.Mutation)
	if op.Mutation && method == http.MethodGet {
		return engine.Response{}, errMutationByGet
	}
	if err := admission.Reserve(ctx, baseBytes+op.Memory); err != nil {
		return engine.Response{}, err
	}
	if op.Mutation {
		if err := admission.NoRetry(ctx); err != nil {
			return engine.Response{}, err
		}
	}
	return e.engine.Execute(ctx, current.planner, op, authorization)
}

// authenticate refuses a request from another origin. Otherwise it returns the caller, and the Authorization header to
// send to the services for them. A bearer token that is not valid never falls back on the session cookie.
func (e *endpoint) authenticate(r *http.Request) (token.Caller, string, error) {
	if err := checkOrigin(r); err != nil {
		return token.Caller{}, "", err
	}
	authorization := r.Header.Get("Authorization")
	scheme, _, _ := strings.Cut(authorization, " ")
	session, err := r.Cookie(sessionCookie)
	hasSession := err == nil
	if hasSession && !strings.EqualFold(scheme, "Bearer") {
		bearer, err := e.signIn.token(r.Context(), session.Value)
		if err != nil {
			return token.Caller{}, "", err
		}
		authorization = "Bearer " + bearer
	}
	caller, err := e.verifier.Verify(http.Header{"Authorization": {authorization}})
	return caller, authorization, err
}

func writeResponse(w http.ResponseWriter, status int, response engine.Response) {
	if status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	graph.WriteAnswer(w, status, response.Errors, response.Data)
}

// writeFailure answers a well-formed request whose operation gave no data.
func (e *endpoint) writeFailure(w http.ResponseWriter, r *http.Request, from client, err error) {
	if errors.Is(err, admission.ErrBusy) {
		w.Header().Set("Retry-After", graph.RetryAfter)
	}
	isInternal := graph.LogFailure(r.Context(), e.log.With("tenant_id", from.tenant), err)

	status := http.StatusBadRequest
	switch {
	case isInternal:
		status = http.StatusInternalServerError
	case errors.Is(err, errMutationByGet):
		w.Header().Set("Allow", http.MethodPost)
		status = http.StatusMethodNotAllowed
	case from.media == mediaJSON: // Clients that ask for plain JSON read the errors only from a 200.
		status = http.StatusOK
	case fault.KindOf(err) == fault.Unavailable:
		status = http.StatusServiceUnavailable
	}
	writeResponse(w, status, engine.Refusal(err))
}

func badRequest(message string) engine.Response {
	return engine.Refusal(fault.BadInput.Errorf("%s", message))
}

// statusOf returns the status for a request that was refused before its operation was read.
func statusOf(err error) int {
	switch fault.KindOf(err) {
	case fault.Unauthenticated:
		return http.StatusUnauthorized
	case fault.Forbidden:
		return http.StatusForbidden
	case fault.LimitExceeded:
		return http.StatusRequestEntityTooLarge
	case fault.Unavailable:
		return http.StatusServiceUnavailable
	default:
		return http.StatusBadRequest
	}
}
