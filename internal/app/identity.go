package app

import (
	"context"
	"time"

	"cortex/internal/facts"
	"cortex/internal/identity/directory"
	"cortex/internal/identity/exports"
	"cortex/internal/identity/intake"
	"cortex/internal/identity/people"
	"cortex/internal/identity/retention"
	"cortex/internal/identity/vault"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/jobs"
	"cortex/internal/shared/sealing"
	subgraph "cortex/subgraphs/identity"
)

func (s *service) identity(ctx context.Context) error {
	keys, err := vault.Open(s.settings.KeysDir)
	if err != nil {
		return err
	}
	var opener sealing.Opener
	if opener.Key, err = s.settings.KeysDir.Unsealer(); err != nil {
		return err
	}
	if opener.Connectors, err = s.settings.KeysDir.AttestationVerifier(); err != nil {
		return err
	}
	if err := s.open(ctx, facts.IdentityExchange); err != nil {
		return err
	}

	store := people.Store{DB: s.db, Outbox: s.outbox, Vault: keys, Holder: s.holder()}
	in := intake.Intake{People: store, Opener: opener}
	s.jobs.Schedule(store.Holder.SweepJob(in.Submissions()))
	s.every(time.Hour, "expiry", retention.Expire)
	s.jobs.Schedule(jobs.Periodic{Name: "old-submissions", Interval: 6 * time.Hour, Run: store.CheckOldSubmissions})
	jobs.Register(s.jobs, retention.RunWorker{Store: store}, 1)
	if err := s.startJobs(ctx); err != nil {
		return err
	}

	s.consume(ctx, facts.ListingsQueue, exports.Listings(s.db, directory.AllowedFor))
	s.consume(ctx, facts.SubmissionsQueue, in.Submissions())
	s.consume(ctx, facts.LeadsQueue, in.Leads()...)
	s.consume(ctx, facts.CommandsQueue, in.Commands()...)
	s.consumeConfirming(ctx, facts.ReferencesQueue, broker.Handle(store.LinkCard, facts.CardCreated))
	s.consumeConfirming(
		ctx,
		facts.EnrolmentsQueue,
		broker.Handle(store.RecordOrder, facts.OrderApproved, facts.OrderRefunded),
	)

	return s.serveSubgraph(
		ctx,
		subgraph.Schema(directory.Directory{DB: s.reads, Vault: keys, RevealBudget: s.settings.RevealBudget}),
	)
}
