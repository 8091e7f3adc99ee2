package main

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
)

// crm is a local server that keeps its latest delivery.
type crm struct {
	server    *httptest.Server
	connector string
	latest    atomic.Pointer[[]byte]
}

func (c *crm) ServeHTTP(_ http.ResponseWriter, r *http.Request) {
	if body, err := io.ReadAll(r.Body); err == nil {
		c.latest.Store(&body)
	}
}

func (c *crm) has(text string) bool {
	latest := c.latest.Load()
	return latest != nil && bytes.Contains(*latest, []byte(text))
}

func (s *system) connectCRM(ctx context.Context) (err error) {
	s.crm = &crm{}
	s.crm.server = httptest.NewServer(s.crm)
	s.crm.connector, err = s.mutate(ctx, `createConnector(kind: CRM, input: {
		name: "Benchmark"
		settings: [{key: "url", value: %q}, {key: "system", value: "benchmark"}]
	})`, s.crm.server.URL)
	if err != nil {
		return err
	}
	return s.settle(ctx)
}

// disconnectCRM removes the connector, if there is one, since it would slow the next run on the same data.
func (s *system) disconnectCRM(ctx context.Context) error {
	if s.crm == nil {
		return nil
	}
	defer s.crm.server.Close()
	_, err := s.mutate(context.WithoutCancel(ctx), `deleteConnector(id: %q, version: 1)`, s.crm.connector)
	return err
}
