package httpserver

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net/http"

	"cortex/internal/platform/fault"
)

// retryAfter is in seconds.
const retryAfter = "5"

var statuses = map[fault.Kind]int{
	fault.Unauthenticated: http.StatusUnauthorized,
	fault.Forbidden:       http.StatusForbidden,
	fault.BadInput:        http.StatusBadRequest,
	fault.Conflict:        http.StatusConflict,
	fault.SharedBrowser:   http.StatusConflict,
	fault.NoRule:          http.StatusConflict,
	fault.LimitExceeded:   http.StatusTooManyRequests,
	fault.Unavailable:     http.StatusServiceUnavailable,
}

// Handle is the one place where a REST handler's error becomes a response. The
// log gets the route's pattern and never its URL, which may hold a secret.
func Handle(log *slog.Logger, handle func(http.ResponseWriter, *http.Request) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		err := handle(w, r)
		if err == nil {
			return
		}
		problem := problemOf(err)
		if problem.Status == http.StatusServiceUnavailable || problem.Status == http.StatusTooManyRequests {
			w.Header().Set("Retry-After", cmp.Or(w.Header().Get("Retry-After"), retryAfter))
		}
		if problem.Status >= http.StatusInternalServerError && r.Context().Err() == nil {
			log.ErrorContext(r.Context(), "request failed", "route", r.Pattern, "error", err)
		}
		WriteJSON(w, problem.Status, problem)
	}
}

// problemOf shows the text of a refusal, and of no other error.
func problemOf(err error) Problem {
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		problem := NewProblem(statuses[refusal.Kind], refusal.Message)
		problem.Reason = refusal.Reason
		problem.Values = refusal.Values
		return problem
	}
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		detail := fmt.Sprintf("the body is larger than %d bytes", tooLarge.Limit)
		return NewProblem(http.StatusRequestEntityTooLarge, detail)
	}
	return NewProblem(http.StatusInternalServerError, "internal error")
}
