package app

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"cortex/internal/facts"
	"cortex/internal/platform/jobs"
	"cortex/internal/platform/keyring"
	"cortex/internal/platform/postgres"
	"cortex/internal/tracking/channels"
	"cortex/internal/tracking/config"
	"cortex/internal/tracking/crm"
	"cortex/internal/tracking/edge"
	"cortex/internal/tracking/ingest"
	"cortex/internal/tracking/links"
	"cortex/internal/tracking/listing"
	"cortex/internal/tracking/orders"
	"cortex/internal/tracking/pairing"
	"cortex/internal/tracking/partitions"
	"cortex/internal/tracking/privacy"
	"cortex/internal/tracking/retention"
	"cortex/internal/tracking/sealedforms"
	"cortex/internal/tracking/totals"
	"cortex/sdk"
	subgraph "cortex/subgraphs/tracking"
)

func (s *service) tracking(ctx context.Context) error {
	keys, limits := s.settings.KeysDir, s.settings.Edge
	public := &edge.Edge{
		SDK:            sdk.Files(),
		Log:            s.log,
		RateLimit:      limits.RateLimit,
		TrustedProxies: s.settings.TrustedProxies,
	}
	var (
		pepper keyring.Hasher
		errs   [4]error
	)
	public.Cookies, errs[0] = keys.CookieMAC()
	public.Hasher, errs[1] = keys.VisitorHasher()
	public.Sealer, errs[2] = keys.Sealer()
	pepper, errs[3] = keys.PseudonymHasher()
	if err := cmp.Or(errs[:]...); err != nil {
		return err
	}
	if err := s.open(ctx, facts.TrackingExchange); err != nil {
		return err
	}

	if err := errors.Join(s.watchInbox(), s.watchPartitions()); err != nil {
		return err
	}
	public.Tracer, public.Meter = s.tracer, s.metrics
	if err := partitions.Make(ctx, s.db, time.Now()); err != nil {
		return err
	}
	s.every(time.Hour, "partitions", partitions.Make)
	s.every(6*time.Hour, "retention", retention.Expire)
	s.every(5*time.Minute, "fingerprints", pairing.Expire)
	s.every(time.Hour, "sightings", limits.Sightings.Expire)
	jobs.Register(s.jobs, listing.Worker{DB: s.db, Outbox: s.outbox}, listing.ListsAtOnce)

	counter := totals.Counter{DB: s.db, Log: s.log.With("worker", "totals"), Limits: limits.Labels}
	s.work(ctx, counter.Run)

	delivery := sealedforms.NewInbox(s.inboxConfig())
	s.work(ctx, delivery.Run)

	pool, err := postgres.OpenPool(ctx, s.own().DatabaseURL, s.name)
	if err != nil {
		return err
	}
	s.onStop(pool.Close)
	public.Writer = ingest.NewWriter(
		ingest.Config{Pool: pool, Outbox: s.outbox, WakeInbox: delivery.Wake, Pepper: pepper, Limits: limits.Sightings},
	)
	s.work(ctx, public.Writer.Run)

	// Keys are looked up on connections of their own, so that no form waits behind the workers for one.
	lookups, err := postgres.Open(ctx, s.own().DatabaseURL, s.name)
	if err != nil {
		return err
	}
	s.onStop(lookups.Close)
	public.Sources = config.NewSources(lookups)
	s.consume(ctx, facts.CaptureConfigQueue, public.Sources.Handlers(s.db)...)
	holder, contacts := s.holder(), channels.Intake{DB: s.db, Writer: public.Writer, Hasher: public.Hasher}.Handler()
	s.jobs.Schedule(holder.SweepJob(contacts))
	if err := s.startJobs(ctx); err != nil {
		return err
	}
	aboutPeople := slices.Concat(links.Handlers(s.db, s.outbox, delivery), privacy.Handlers(s.db, holder, counter))
	s.consume(ctx, facts.PeopleQueue, append(aboutPeople, orders.Handler(s.db))...)
	s.consume(ctx, facts.ExportsQueue, listing.Handler(s.db))
	s.consumeConfirming(ctx, facts.CardsQueue, crm.Handlers(s.db)...)
	s.consumeConfirming(ctx, facts.ContactsQueue, contacts)
	s.consumeConfirming(ctx, facts.ImportsQueue, contacts)
	s.consumeConfirming(ctx, facts.OrdersQueue, orders.Handler(s.db))

	if err := s.serveSubgraph(ctx, subgraph.Schema(s.reads)); err != nil {
		return err
	}
	s.log.InfoContext(ctx, "limits in force", "edge", public.Limits(), "per_tenant", limits.Sightings,
		"new_labels_per_day", limits.Labels.NewPerDay)
	return s.serve(ctx, "CORTEX_EDGE_LISTEN", s.settings.EdgeListen, public.Handler())
}
