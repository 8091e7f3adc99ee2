// Package hooks is the connectors' public listener. It finds the connector that a call is for, has its vendor
// authenticate and read the call, and commits the notices before it answers.
package hooks

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/netip"

	"github.com/go-chi/chi/v5"
	"github.com/google/uuid"

	"cortex/internal/connectors/accounts"
	"cortex/internal/connectors/health"
	"cortex/internal/connectors/inbound"
	"cortex/internal/connectors/notices"
	"cortex/internal/connectors/polling"
	"cortex/internal/facts"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/httpserver"
	"cortex/internal/platform/lists"
)

// Hooks answers the outside systems.
type Hooks struct {
	Accounts accounts.Store
	Recorder notices.Recorder
	Log      *slog.Logger

	// RateLimit is the calls a minute from one address to one connector. Zero turns it off.
	RateLimit      int
	TrustedProxies []netip.Prefix

	limits *limits
}

// Handler serves /hooks/KIND/ID.
func (h Hooks) Handler() http.Handler {
	h.limits = newLimits(h.RateLimit)
	router := chi.NewRouter()
	router.Use(httpserver.FindSource(h.TrustedProxies))
	router.Post("/hooks/{kind}/{id}", httpserver.Handle(h.Log, h.receiveOrDefer))
	for _, vendor := range h.Accounts.Vendors {
		if vendor.Challenge != nil {
			router.Get("/hooks/{kind:"+string(vendor.Kind)+"}/{id}", httpserver.Handle(h.Log, h.challenge))
		}
	}
	return router
}

// receiveOrDefer asks a vendor that drops whatever is refused to call again, unless the call was not its own.
func (h Hooks) receiveOrDefer(w http.ResponseWriter, r *http.Request) error {
	err := h.receive(w, r)
	vendor := h.Accounts.Vendors.Find(facts.ConnectorKind(chi.URLParam(r, "kind")))
	if err == nil || !vendor.DropsRefusals {
		return err
	}
	if errors.As(err, new(*http.MaxBytesError)) {
		return fault.Unavailable.Errorf("the body is larger than %d bytes", maxBody)
	}
	if refusal, ok := errors.AsType[*fault.Error](err); ok && refusal.Kind != fault.Unauthenticated {
		return fault.Unavailable.Errorf("%s", refusal.Message)
	}
	return err
}

func (h Hooks) receive(w http.ResponseWriter, r *http.Request) error {
	account, err := h.findAccount(w, r)
	if err != nil {
		return err
	}
	return h.limits.withBody(w, r, func(body []byte) error {
		received, err := account.Vendor.Receive(r.Context(), account.ForVendor, inbound.Request{Request: r, Body: body})
		h.recordHealth(r.Context(), account, err)
		if err != nil {
			return err
		}
		if err := h.apply(r.Context(), account, received); err != nil {
			return err
		}
		answer := account.Vendor.Acknowledgement
		if answer == nil {
			answer = map[string]int{"accepted": len(received)}
		}
		httpserver.WriteJSON(w, http.StatusOK, answer)
		return nil
	})
}

// recordHealth shows on the connector's page whether a call was refused. The answer does not depend on it.
func (h Hooks) recordHealth(ctx context.Context, account *accounts.Account, refusal error) {
	if err := health.Record(ctx, h.Accounts.DB, account, health.Webhook, refusal); err != nil {
		h.Log.WarnContext(ctx, "a webhook's health was not recorded", "connector_id", account.ID, "error", err)
	}
}

func (h Hooks) apply(ctx context.Context, account *accounts.Account, received []inbound.Notice) error {
	wakeUps, rest := lists.Partition(
		received,
		func(notice inbound.Notice) bool { return notice.Kind == inbound.Changed },
	)
	if err := h.Recorder.Record(ctx, account, rest...); err != nil {
		return err
	}
	if len(wakeUps) == 0 {
		return nil
	}
	return polling.Wake(ctx, h.Accounts.DB, account)
}

func (h Hooks) challenge(w http.ResponseWriter, r *http.Request) error {
	account, err := h.findAccount(w, r)
	if err != nil {
		return err
	}
	answer, err := account.Vendor.Challenge(account.ForVendor, r)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	_, err = io.WriteString(w, answer)
	return err
}

// findAccount applies the rate limit, and returns the connector in the call's address if it takes calls.
func (h Hooks) findAccount(w http.ResponseWriter, r *http.Request) (*accounts.Account, error) {
	id, _ := uuid.Parse(chi.URLParam(r, "id")) // A malformed id is an unknown one.
	if err := h.limits.admit(w, r, id); err != nil {
		return nil, err
	}
	account, err := h.Accounts.Find(r.Context(), id)
	if err != nil {
		return nil, err
	}
	if !hasWebhook(account, facts.ConnectorKind(chi.URLParam(r, "kind"))) {
		return nil, fault.Unauthenticated.Errorf("no connector has this address")
	}
	if !account.Enabled && !account.Vendor.DropsRefusals {
		return nil, fault.Forbidden.Errorf("this connector is turned off")
	}
	h.limits.known.Store(id, true)
	return account, nil
}

func hasWebhook(account *accounts.Account, kind facts.ConnectorKind) bool {
	return account != nil && !account.Deleted && account.Vendor.Kind == kind && account.Vendor.Receive != nil
}
