package graph

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"strconv"

	"cortex/internal/platform/fault"
)

// RetryAfter is how many seconds a caller who found no room is asked to wait.
const RetryAfter = "2"

// WriteAnswer sends a GraphQL answer, and leaves out a member that is empty. The data is sent as it is: encoding it
// again would copy it twice, and could make it six times as long.
func WriteAnswer[E any](w http.ResponseWriter, status int, errs []E, data json.RawMessage) {
	head := []byte("{")
	if len(errs) > 0 {
		encoded, err := json.Marshal(errs)
		if err != nil {
			encoded = []byte(`[{"message":"internal error","extensions":{"code":"INTERNAL"}}]`)
		}
		head = append(append(head, `"errors":`...), encoded...)
	}
	if len(errs) > 0 && len(data) > 0 {
		head = append(head, ',')
	}
	if len(data) > 0 {
		head = append(head, `"data":`...)
	}
	tail := []byte("}\n")

	w.Header().Set("Content-Length", strconv.Itoa(len(head)+len(data)+len(tail)))
	w.WriteHeader(status)
	for _, part := range [][]byte{head, data, tail} {
		_, _ = w.Write(part) // the caller is gone, and there is nobody to tell
	}
}

// LogFailure logs why a whole operation gave no answer, unless that was the caller's own doing.
// It reports whether the cause is a fault in Cortex.
func LogFailure(ctx context.Context, log *slog.Logger, err error) (internal bool) {
	switch kind := fault.KindOf(err); {
	case errors.Is(err, context.Canceled):
		log.DebugContext(ctx, "an operation was stopped because its caller had gone")
	case kind == fault.Unavailable:
		log.WarnContext(ctx, "an operation was refused or stopped", "error", err)
	case kind == "":
		log.ErrorContext(ctx, "an operation failed", "error", err)
		return true
	}
	return false
}
