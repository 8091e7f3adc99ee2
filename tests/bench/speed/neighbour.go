package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"cortex/internal/facts"
	"cortex/internal/platform/worker"
	"cortex/tests/bench/labelled"
	"cortex/tests/bench/rig"
)

// neighbourInterval is the time between two of the neighbour's forms.
const neighbourInterval = 200 * time.Millisecond

// neighbour is the second tenant, whose forms must not wait for the first one's.
type neighbour struct {
	system   *system
	client   *rig.Client
	tracking *pgx.Conn

	// waiting has the time at which each unanswered submission was due to be sent.
	waiting map[string]time.Time
	// took has the milliseconds from that time until tracking had the submission's person.
	took []float64
}

func newNeighbour(ctx context.Context, s *system) (*neighbour, error) {
	second := s.System
	second.Tenants = s.Tenants[1:]
	client, err := rig.SignIn(ctx, second)
	if err != nil {
		return nil, err
	}
	tracking, err := pgx.Connect(ctx, s.Databases[facts.Tracking])
	return &neighbour{system: s, client: client, tracking: tracking, waiting: map[string]time.Time{}}, err
}

// during sends forms for as long as work lasts, and waits for their people. A nil neighbour only calls work.
func (n *neighbour) during(ctx context.Context, work func() error) error {
	if n == nil {
		return work()
	}
	working, stop := context.WithCancel(ctx)
	sent := make(chan error, 1)
	go func() { sent <- n.sendWhile(ctx, working) }()
	err := work()
	stop()
	return errors.Join(err, <-sent)
}

// sendWhile keeps to its schedule however late the answers are, so that a long stall counts as many slow forms.
func (n *neighbour) sendWhile(ctx, working context.Context) error {
	defer n.client.Close()
	for due := time.Now(); worker.Sleep(working, pollInterval); {
		for ; due.Before(time.Now()) && working.Err() == nil; due = due.Add(neighbourInterval) {
			sender, err := n.system.newcomers(1)
			if err != nil {
				return err
			}
			submission, err := n.client.Submit(ctx, labelled.Stranger(sender))
			if err != nil {
				return fmt.Errorf("send the other tenant's form: %w", err)
			}
			n.waiting[submission] = due
		}
		if err := n.collectAnswers(ctx); err != nil {
			return err
		}
	}
	return rig.Await(ctx, "the other tenant's people", pollInterval, func() (bool, error) {
		err := n.collectAnswers(ctx)
		return len(n.waiting) == 0, err
	})
}

func (n *neighbour) collectAnswers(ctx context.Context) error {
	for submission, due := range n.waiting {
		var hasPerson bool
		err := n.tracking.QueryRow(ctx,
			`SELECT person_id IS NOT NULL FROM tracking.submissions WHERE tenant_id = $1 AND id = $2`,
			n.system.Tenants[1].ID, submission).Scan(&hasPerson)
		if err != nil {
			return fmt.Errorf("read the other tenant's form: %w", err)
		}
		if hasPerson {
			n.took = append(n.took, milliseconds(time.Since(due)))
			delete(n.waiting, submission)
		}
	}
	return nil
}

func (n *neighbour) row(during string) row {
	p95 := percentile(n.took, 95)
	return row{
		what:     "Another tenant's form, during that " + during,
		measured: text("p95 %.0f ms, and %.0f at most, of %d forms", p95, percentile(n.took, 100), len(n.took)),
		target:   "p95 under 1 s",
		holds:    p95 < 1000,
	}
}
