package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"cortex/internal/devstack"
	"cortex/internal/platform/worker"
	"cortex/tests/bench/rig"
)

// latency is what a slow wire adds each way.
const latency = 100 * time.Millisecond

// confirmations are how each server says that work is kept: the tag of a finished
// commit, and the class and method of basic.ack. Losing any earlier answer would only stop the work.
var confirmations = map[string]string{postgres: "COMMIT\x00", rabbitMQ: "\x00\x3c\x00\x50"}

// strike returns once the fault has come and gone.
func (r *run) strike(ctx context.Context, f fault) error {
	if f.kind == empty {
		return r.emptyQueues(ctx, f)
	}
	if f.kind == crash {
		server := map[string]*devstack.Server{postgres: r.stack.Postgres, rabbitMQ: r.stack.RabbitMQ}[f.target]
		if err := server.Crash(ctx); err != nil {
			return err
		}
		worker.Sleep(ctx, f.lasts)
		return server.Start(ctx)
	}
	var group errgroup.Group
	for _, i := range f.sides {
		group.Go(func() error { return r.sides[i].strike(ctx, f) })
	}
	return group.Wait()
}

func (s *side) strike(ctx context.Context, f fault) (err error) {
	service, w := s.services[f.target], s.wires[f.target]
	var undo func() error
	switch f.kind {
	case kill:
		err, undo = service.Crash(ctx), func() error { return restart(ctx, service) }
	case terminate:
		err, undo = service.Stop(), func() error { return restart(ctx, service) }
	case cut:
		w.cut()
		undo = w.mend
	case slow:
		w.slow(latency)
		undo = func() error { w.slow(0); return nil }
	case deafen:
		w.answers.cue.Store(new(confirmations[f.target]))
		undo = func() error {
			w.cut()
			w.answers.cue.Store(nil)
			return w.mend()
		}
	default:
		err = fmt.Errorf("%s is not for one side", f.kind)
	}
	if err != nil {
		return err
	}
	worker.Sleep(ctx, f.lasts)
	return undo()
}

// restart keeps trying, as a supervisor does: a service exits if it starts while its database is away.
func restart(ctx context.Context, service *devstack.Server) error {
	return persist(ctx, "a service to start", func() error { return service.Start(ctx) })
}

// persist tries until it succeeds. If it has to give up, it says what last went wrong.
func persist(ctx context.Context, what string, try func() error) error {
	var last error
	err := rig.Await(ctx, what, 250*time.Millisecond, func() (bool, error) {
		last = try()
		return last == nil, nil
	})
	if err != nil {
		return errors.Join(err, last)
	}
	return nil
}

// blackHole silences every open connection to both servers for good, as a firewall does when it forgets them.
func (c *cluster) blackHole() {
	for _, s := range c.sides {
		for _, w := range s.wires {
			w.requests.silence()
			w.answers.silence()
		}
	}
}
