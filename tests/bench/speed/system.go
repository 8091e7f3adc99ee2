package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/jackc/pgx/v5"

	"cortex/internal/app"
	"cortex/internal/demo"
	"cortex/internal/devstack"
	"cortex/internal/facts"
	"cortex/tests/bench/rig"
)

// system is cortex serve all, with a PostgreSQL and a RabbitMQ of its own.
type system struct {
	demo.System
	*rig.Client

	settings app.Settings
	server   *process
	tenant   demo.Tenant
	// tracking and identity are the superuser's connections.
	tracking, identity *pgx.Conn
	// leads is how many were generated.
	leads int
}

// withSystem calls fn with an idle system whose data is in dir.
func (b *bench) withSystem(
	ctx context.Context,
	dir string,
	servers devstack.Options,
	fn func(*system) error,
) (err error) {
	stack, err := devstack.Start(ctx, dir, servers)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, stack.Stop()) }()

	options, err := rig.Options(ctx, dir)
	if err != nil {
		return err
	}
	s := &system{}
	if s.settings, err = demo.Install(ctx, options, stack.Endpoints()); err != nil {
		return err
	}
	if s.server, err = b.serve(ctx, s.settings, "all"); err != nil {
		return err
	}
	defer s.server.stop()

	if s.System, err = demo.Describe(s.settings, stack.Endpoints()); err != nil {
		return err
	}
	if s.Tenants, err = demo.OpenTenants(ctx, options, s.settings, s.Edge); err != nil {
		return err
	}
	s.tenant = s.Tenants[0]
	if s.Client, err = rig.SignIn(ctx, s.System); err != nil {
		return err
	}
	defer s.Close()

	// Stopping the stack ends these connections.
	if s.tracking, err = pgx.Connect(ctx, s.Databases[facts.Tracking]); err != nil {
		return err
	}
	if s.identity, err = pgx.Connect(ctx, s.Databases[facts.Identity]); err != nil {
		return err
	}
	return fn(s)
}

// withEmpty calls fn with a new system, and leaves nothing of it.
func (b *bench) withEmpty(ctx context.Context, fn func(*system) error) error {
	dir := filepath.Join(b.data, "empty")
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	return errors.Join(b.withSystem(ctx, dir, devstack.Options{}, fn), os.RemoveAll(dir))
}

// withLeads calls fn with an idle system that has a year of leads, which it generates the first time.
func (b *bench) withLeads(ctx context.Context, leads int, fn func(*system) error) error {
	dir := filepath.Join(b.data, fmt.Sprint(leads, "-leads"))
	if err := b.generateOnce(ctx, dir, leads); err != nil {
		return err
	}
	return b.withSystem(ctx, dir, devstack.Options{}, func(s *system) error {
		s.leads = leads
		if err := s.settle(ctx); err != nil {
			return err
		}
		return fn(s)
	})
}

// withPair calls fn with the large data set and the small one.
func (b *bench) withPair(ctx context.Context, fn func(large, small *system) error) error {
	return b.withLeads(ctx, b.leads, func(large *system) error {
		return b.withLeads(ctx, b.leads/10, func(small *system) error { return fn(large, small) })
	})
}

// settle waits until the services have caught up and gone quiet, so that no turn pays for the one before.
func (s *system) settle(ctx context.Context) error {
	const quietPolls = 5
	quiet := 0
	return rig.Await(ctx, "the services to go idle", 100*time.Millisecond, func() (bool, error) {
		var busy bool
		err := s.tracking.QueryRow(ctx, `
			SELECT EXISTS (SELECT FROM tracking.outbox) OR EXISTS (SELECT FROM tracking.sessions
			WHERE is_uncounted) OR EXISTS (
				SELECT FROM pg_stat_activity WHERE backend_type = 'client backend' AND state <> 'idle'
				AND pid <> pg_backend_pid())`).Scan(&busy)
		if quiet++; busy {
			quiet = 0
		}
		return quiet == quietPolls, err
	})
}
