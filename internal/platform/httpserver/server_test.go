package httpserver_test

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/platform/httpserver"
)

// closeNotifier tells when the server has stopped accepting.
type closeNotifier struct {
	net.Listener

	closed context.CancelFunc
}

func (l closeNotifier) Close() error {
	defer l.closed()
	return l.Listener.Close()
}

func TestARequestInFlightFinishesAfterShutdownBegins(t *testing.T) {
	t.Parallel()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	running, shutDown := context.WithCancel(t.Context())
	accepting, closed := context.WithCancel(t.Context())

	served := make(chan error, 1)
	go func() {
		served <- httpserver.Serve(running, closeNotifier{listener, closed},
			http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				shutDown()
				<-accepting.Done()
				if r.Context().Err() == nil {
					w.WriteHeader(http.StatusCreated)
				}
			}), slog.New(slog.DiscardHandler))
	}()

	request, err := http.NewRequestWithContext(
		t.Context(),
		http.MethodPost,
		"http://"+listener.Addr().String(),
		http.NoBody,
	)
	require.NoError(t, err)
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	require.Equal(t, http.StatusCreated, response.StatusCode)
	require.NoError(t, <-served)
}
