package app

import (
	"context"
	"net/http"

	"cortex/gateway"
	webadmin "cortex/web-admin"
)

func (s *service) gateway(ctx context.Context) error {
	verifier, err := s.settings.KeysDir.Verifier()
	if err != nil {
		return err
	}
	if err := s.startTelemetry(ctx); err != nil {
		return err
	}
	if err := s.serveGatewayMetrics(ctx); err != nil {
		return err
	}
	subgraphs := map[string]string{}
	for name, service := range s.settings.Services() {
		subgraphs[name] = service.BaseURL()
	}

	life, end := context.WithCancel(context.WithoutCancel(ctx))
	s.onStop(end)
	handler, err := gateway.New(life, gateway.Config{
		Subgraphs:      subgraphs,
		Verifier:       verifier,
		Panel:          webadmin.Files(),
		Log:            s.log,
		Meter:          s.metrics,
		Tracer:         s.tracer,
		TrustedProxies: s.settings.TrustedProxies,
	})
	if err != nil {
		return err
	}
	return blame("CORTEX_GATEWAY_LISTEN", s.Listen(ctx, s.settings.GatewayListen, handler, s.log))
}

// serveGatewayMetrics uses a listener of their own, because the gateway's is open to the operators of every tenant.
func (s *service) serveGatewayMetrics(ctx context.Context) error {
	address := s.settings.GatewayMetricsListen
	if address == "" {
		return nil
	}
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", s.metrics)
	return blame("CORTEX_GATEWAY_METRICS_LISTEN", s.Listen(ctx, address, mux, s.log))
}
