package app

import (
	"context"

	"cortex/gateway"
	webadmin "cortex/web-admin"
)

func (s *service) gateway(ctx context.Context) error {
	verifier, err := s.settings.KeysDir.Verifier()
	if err != nil {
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
		TrustedProxies: s.settings.TrustedProxies,
	})
	if err != nil {
		return err
	}
	return blame("CORTEX_GATEWAY_LISTEN", s.Listen(ctx, s.settings.GatewayListen, handler, s.log))
}
