package main

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"sync"

	"cortex/internal/facts"
	"cortex/internal/platform/outbox"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/telemetry"
	"cortex/internal/tracking/config"
	"cortex/internal/tracking/edge"
	"cortex/internal/tracking/ingest"
)

// withUngroupedEdge calls fn with the address of a second edge on the system's database,
// which makes a transaction for each request. It is the product's own code: each
// request borrows an edge with a writer to itself, which so has nothing to group.
func (b *bench) withUngroupedEdge(ctx context.Context, s *system, fn func(address string) error) error {
	keys, url := s.settings.KeysDir, s.settings.Tracking.DatabaseURL
	cookies, noCookies := keys.CookieMAC()
	hasher, noHasher := keys.VisitorHasher()
	pepper, noPepper := keys.PseudonymHasher()
	if err := errors.Join(noCookies, noHasher, noPepper); err != nil {
		return err
	}
	db, err := postgres.Open(ctx, url, facts.Tracking)
	if err != nil {
		return err
	}
	defer db.Close()
	pool, err := postgres.OpenPool(ctx, url, facts.Tracking)
	if err != nil {
		return err
	}
	defer pool.Close()

	var writers sync.WaitGroup
	defer writers.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()

	free := make(chan http.Handler, browsers)
	sources := config.NewSources(db)
	log := telemetry.NewLogger(b.log, slog.LevelWarn)
	for range browsers {
		writer := ingest.NewWriter(
			ingest.Config{
				Pool:   pool,
				Outbox: outbox.New(db, facts.TrackingExchange),
				Pepper: pepper,
				Limits: s.settings.Edge.Sightings,
			},
		)
		writers.Go(func() { writer.Run(ctx) })
		free <- (&edge.Edge{Sources: sources, Writer: writer, Cookies: cookies, Hasher: hasher, Log: log}).Handler()
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		borrowed := <-free
		defer func() { free <- borrowed }()
		borrowed.ServeHTTP(w, r)
	}))
	defer server.Close()
	return fn(server.Listener.Addr().String())
}
