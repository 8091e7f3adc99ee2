package app

import (
	"context"
	"time"

	"cortex/internal/facts"
	"cortex/internal/institutional/commands"
	"cortex/internal/institutional/erasures"
	"cortex/internal/institutional/prompts"
	"cortex/internal/institutional/retention"
	"cortex/internal/institutional/signin"
	"cortex/internal/institutional/versioned"
	"cortex/internal/platform/jobs"
	subgraph "cortex/subgraphs/institutional"
)

func (s *service) institutional(ctx context.Context) error {
	signer, err := s.settings.KeysDir.Signer()
	if err != nil {
		return err
	}
	sealer, err := s.settings.KeysDir.Sealer()
	if err != nil {
		return err
	}
	secrets, err := s.settings.KeysDir.SecretsSealer()
	if err != nil {
		return err
	}
	hasher, err := s.settings.KeysDir.SignInHasher()
	if err != nil {
		return err
	}
	journalKey, err := s.settings.KeysDir.ErasureLogHasher()
	if err != nil {
		return err
	}
	if err := s.open(ctx, facts.InstitutionalExchange); err != nil {
		return err
	}
	s.consume(
		ctx,
		facts.OutcomesQueue,
		commands.Outcomes(s.db),
		erasures.Journal(s.log, journalKey),
		erasures.Reports(s.db, facts.Identity),
	)
	s.consume(ctx, facts.TrackingReportsQueue, erasures.Reports(s.db, facts.Tracking))
	s.consume(ctx, facts.ConnectorsReportsQueue, erasures.Reports(s.db, facts.Connectors))

	desk := commands.Desk{DB: s.reads, Outbox: s.outbox, Sealer: sealer}
	s.every(time.Hour, "sessions", signin.Sweep)
	s.jobs.Schedule(jobs.Periodic{
		Name:     "retention",
		Interval: time.Hour,
		Run:      func(ctx context.Context, now time.Time) error { return retention.ApplyDue(ctx, desk, now) },
	})
	reviews := prompts.ReviewWorker{Store: versioned.Store{DB: s.db, Outbox: s.outbox}, Reviewer: s.settings.Reviewer}
	jobs.Register(s.jobs, reviews, prompts.ReviewsAtOnce)
	if err := s.startJobs(ctx); err != nil {
		return err
	}

	routes := signin.Routes{DB: s.db, Signer: signer, Hasher: hasher, Log: s.log, PlainHTTP: s.settings.PlainHTTP}
	return s.serveSubgraph(ctx, subgraph.Schema(subgraph.Config{
		Store: versioned.Store{DB: s.reads, Outbox: s.outbox}, Desk: desk, Secrets: secrets,
		EdgeURL: s.settings.EdgeAddress(), HooksURL: s.settings.HooksAddress(),
	}), routes.Mount)
}
