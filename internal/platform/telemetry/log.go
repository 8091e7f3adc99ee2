// Package telemetry says how a running service is observed.
package telemetry

import (
	"io"
	"log/slog"
)

// NewLogger writes one JSON line per record. Records refer to people by id only.
//
// A warning or an error that keeps repeating is written at a bounded rate, unless it is logged with [Always].
// Lines below a warning are never left out.
func NewLogger(w io.Writer, level slog.Level) *slog.Logger {
	return slog.New(limitRepeats(slog.NewJSONHandler(w, &slog.HandlerOptions{Level: level})))
}
