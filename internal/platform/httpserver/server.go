// Package httpserver runs an HTTP listener with timeouts, health checks and a
// graceful stop.
package httpserver

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"
)

// drainTimeout is how long requests in flight get to finish at shutdown.
const drainTimeout = 20 * time.Second

// Serve answers on the listener until ctx ends, then waits for the requests in
// flight. It closes the listener.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler, log *slog.Logger) error {
	server := &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       30 * time.Second,
		WriteTimeout:      60 * time.Second,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(log.Handler(), slog.LevelError),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	log.Info("listening", "address", listener.Addr().String())

	select {
	case err := <-failed:
		return fmt.Errorf("serve %s: %w", listener.Addr(), err)
	case <-ctx.Done():
	}

	drain, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTimeout)
	defer cancel()
	err := errors.Join(server.Shutdown(drain), server.Close())
	<-failed
	return err
}

// Allow gives one request longer than the server's timeouts to be read and answered.
func Allow(w http.ResponseWriter, timeout time.Duration) {
	controller := http.NewResponseController(w)
	deadline := time.Now().Add(timeout)
	// If these fail, the usual timeouts hold.
	_ = controller.SetReadDeadline(deadline)
	_ = controller.SetWriteDeadline(deadline)
}
