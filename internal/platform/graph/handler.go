// Package graph is what every subgraph shares: the HTTP handler that verifies
// the caller, the @can directive, scalars, error codes and batched loading.
package graph

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"mime"
	"net/http"
	"strings"
	"time"

	"github.com/99designs/gqlgen/graphql"

	"cortex/internal/platform/admission"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/token"
)

const (
	maxBody = 4 << 20
	timeout = 20 * time.Second

	mediaJSON    = "application/json"
	mediaGraphQL = "application/graphql-response+json"
)

var errTimeout = fault.Unavailable.Errorf("the operation was stopped after %s", timeout)

// Handler serves a subgraph, as the gate has room. It verifies the bearer token
// itself, before it reads the body: nothing here trusts the gateway.
func Handler(
	schema graphql.ExecutableSchema,
	verifier *token.Verifier,
	gate *admission.Gate,
	log *slog.Logger,
) http.Handler {
	return &handler{operations: newOperations(schema, log), verifier: verifier, gate: gate, log: log}
}

type handler struct {
	operations *operations
	verifier   *token.Verifier
	gate       *admission.Gate
	log        *slog.Logger
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	caller, err := h.verifier.Verify(r.Header)
	if err != nil {
		w.Header().Set("WWW-Authenticate", "Bearer")
		send(w, r, http.StatusUnauthorized, refuse(err))
		return
	}
	r = r.WithContext(context.WithValue(r.Context(), callerKey{}, caller))
	if media, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); media != mediaJSON {
		send(w, r, http.StatusBadRequest, refuse(fault.BadInput.Errorf("Content-Type must be %s", mediaJSON)))
		return
	}
	request, err := h.gate.Enter(caller.Tenant)
	if err != nil {
		h.fail(w, r, err)
		return
	}
	defer request.Leave()

	status, response, err := h.answer(w, r, request)
	if err != nil {
		request.Shrink(0)
		h.fail(w, r, err)
		return
	}
	request.Shrink(int64(cap(response.Data)))
	send(w, r, status, response)
}

func (h *handler) answer(
	w http.ResponseWriter,
	r *http.Request,
	request *admission.Request,
) (int, *graphql.Response, error) {
	body, err := io.ReadAll(request.Body(http.MaxBytesReader(w, r.Body, maxBody)))
	switch {
	case errors.Is(err, admission.ErrBusy):
		return 0, nil, err
	case errors.As(err, new(*http.MaxBytesError)):
		refusal := fault.LimitExceeded.Errorf("the request is over the body limit of %d bytes", maxBody)
		return http.StatusRequestEntityTooLarge, refuse(refusal), nil
	case err != nil:
		return http.StatusBadRequest, refuse(fault.BadInput.Errorf("the body did not arrive whole")), nil
	}

	ctx, cancel := context.WithTimeoutCause(r.Context(), timeout, errTimeout)
	defer cancel()
	var (
		status   int
		response *graphql.Response
	)
	err = request.Run(ctx, baseBytes+int64(len(body))*bytesPerBodyByte, func(ctx context.Context) error {
		var err error
		if status, response, err = h.operations.run(ctx, body); err != nil {
			response = nil // a half-made answer must not stay in memory while the request waits to run again
		}
		return err
	})
	return status, response, err
}

// fail answers a whole operation with one error.
func (h *handler) fail(w http.ResponseWriter, r *http.Request, err error) {
	status := http.StatusOK
	if LogFailure(r.Context(), h.log.With("tenant_id", Caller(r.Context()).Tenant), err) {
		status = http.StatusInternalServerError
	}
	if errors.Is(err, admission.ErrBusy) {
		w.Header().Set("Retry-After", RetryAfter)
	}
	send(w, r, status, refuse(err))
}

func send(w http.ResponseWriter, r *http.Request, status int, response *graphql.Response) {
	media := mediaJSON
	if strings.Contains(r.Header.Get("Accept"), mediaGraphQL) {
		media = mediaGraphQL
		if status == http.StatusUnprocessableEntity {
			status = http.StatusBadRequest
		}
	}
	w.Header().Set("Content-Type", media)
	w.Header().Set("Cache-Control", "no-store")
	data := response.Data
	if data == nil {
		data = json.RawMessage("null")
	}
	WriteAnswer(w, status, response.Errors, data)
}
