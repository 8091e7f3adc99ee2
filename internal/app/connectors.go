package app

import (
	"context"
	"net"
	"net/http"
	"time"

	"cortex/internal/connectors/accounts"
	"cortex/internal/connectors/arrivals"
	"cortex/internal/connectors/deliveries"
	"cortex/internal/connectors/hooks"
	"cortex/internal/connectors/imports"
	"cortex/internal/connectors/outbound"
	"cortex/internal/connectors/people"
	"cortex/internal/connectors/privacy"
	"cortex/internal/facts"
	"cortex/internal/platform/httpclient"
	subgraph "cortex/subgraphs/connectors"
)

func (s *service) connectors(ctx context.Context) error {
	desk, err := arrivals.NewDesk(s.settings.KeysDir)
	if err != nil {
		return err
	}
	secrets, err := s.settings.KeysDir.SecretsOpener()
	if err != nil {
		return err
	}
	verifier, err := s.settings.KeysDir.Verifier()
	if err != nil {
		return err
	}
	if err := s.open(ctx, facts.ConnectorsExchange); err != nil {
		return err
	}
	if err := s.watchInbox(); err != nil {
		return err
	}
	inbox := arrivals.NewInbox(s.inboxConfig())
	s.work(ctx, inbox.Run)
	s.consume(ctx, facts.TrackingConfirmationsQueue, inbox.Confirmations(facts.Tracking))
	s.consume(ctx, facts.IdentityConfirmationsQueue, inbox.Confirmations(facts.Identity))
	desk.DB, desk.WakeInbox = s.db, inbox.Wake
	store := accounts.Store{DB: s.db, Key: secrets}

	outside, inside := outbound.NewClient(
		s.settings.Outbound.AllowedNetworks,
	), &http.Client{
		Timeout:   30 * time.Second,
		Transport: httpclient.Transport(net.Dialer{}),
	}
	s.onStop(outside.Close)
	s.onStop(inside.CloseIdleConnections)
	dispatcher := deliveries.NewDispatcher(deliveries.Config{
		Accounts: store, Client: outside, Hasher: desk.Hasher, Log: s.log,
		Services: people.Services{
			Institutional: s.settings.Institutional.BaseURL(),
			Tracking:      s.settings.Tracking.BaseURL(),
			Identity:      s.settings.Identity.BaseURL(),
			HTTP:          inside,
		},
		Bases: map[facts.ConnectorKind]string{
			facts.Meta:   s.settings.Outbound.MetaURL,
			facts.TikTok: s.settings.Outbound.TikTokURL,
			facts.GA4:    s.settings.Outbound.GA4URL,
		},
	})
	s.work(ctx, dispatcher.Run)

	queue, holder := deliveries.Queue{DB: s.db, Hasher: desk.Hasher, Wake: dispatcher.Wake}, s.holder()
	s.jobs.Schedule(holder.SweepJob())
	s.every(6*time.Hour, "expiry", privacy.Expire)
	if err := s.startJobs(ctx); err != nil {
		return err
	}
	s.consume(ctx, facts.ConnectorConfigQueue, store.Handlers(queue.CatchUp)...)
	s.consume(ctx, facts.MilestonesQueue, queue.Milestones()...)
	s.consume(ctx, facts.SalesQueue, queue.Sales().Then(inbox.ConfirmOwn))
	s.consume(ctx, facts.SendersQueue, append(privacy.Handlers(s.db, holder), queue.Sales())...)

	queue.DB = s.reads
	if err := s.serveSubgraph(ctx, subgraph.Schema(queue), imports.NewRoutes(desk, verifier, s.log).Mount); err != nil {
		return err
	}
	public := hooks.Hooks{
		Accounts:       store,
		Desk:           desk,
		Log:            s.log,
		RateLimit:      s.settings.Edge.RateLimit,
		TrustedProxies: s.settings.TrustedProxies,
	}
	return s.serve(ctx, "CORTEX_HOOKS_LISTEN", s.settings.HooksListen, public.Handler())
}
