package main

import (
	"context"
	"fmt"
	"time"

	"cortex/internal/platform/worker"
	"cortex/tests/bench/labelled"
	"cortex/tests/bench/rig"
)

// matching compares how many submissions a second find their person, among many people and among few.
func (b *bench) matching(ctx context.Context) (row, error) {
	var many, few float64
	err := b.withPair(ctx, func(large, small *system) (err error) {
		many, few, err = b.compare(b.submitting(ctx, large), b.submitting(ctx, small))
		return err
	})
	return row{
		what: fmt.Sprintf(
			"Matching among %d people",
			b.leads/2,
		),
		measured: fmt.Sprintf("%.0f submissions/s", many),
		beside:   fmt.Sprintf("%.0f at a tenth", few),
		ratio:    many / few,
		target:   "at least 0.8×",
		holds:    many/few >= 0.8,
	}, err
}

// submitting sends forms faster than they are matched, and stops the clock when tracking
// has the last answer. One in three is from somebody already known, on a new browser.
func (b *bench) submitting(ctx context.Context, s *system) side {
	const formsPerSecond = 80 // of a turn: enough for a backlog to form
	return func() (float64, error) {
		newcomer, err := s.newcomer(ctx)
		if err != nil {
			return 0, err
		}
		forms, started := int(b.turn.Seconds()*formsPerSecond), time.Now()
		for i := range forms {
			sender := newcomer + i
			if i%3 == 0 {
				sender = s.anybody()
			}
			if _, err := s.Submit(ctx, labelled.Stranger(sender)); err != nil {
				return 0, err
			}
		}
		err = rig.Await(ctx, "every answer", pollInterval, func() (done bool, err error) {
			err = s.tracking.QueryRow(ctx, `SELECT NOT EXISTS (SELECT FROM tracking.submissions WHERE NOT processed)`).
				Scan(&done)
			return done, err
		})
		if err != nil {
			return 0, err
		}
		rate := float64(forms) / time.Since(started).Seconds()
		return rate, s.settle(ctx)
	}
}

// latency times forms, one at a time and with a rest between, from the edge's answer until the graph names their
// sender.
func (b *bench) latency(ctx context.Context) (row, error) {
	const forms, rest = 100, 100 * time.Millisecond
	var took []float64
	err := b.withLeads(ctx, b.leads, func(s *system) error {
		newcomer, err := s.newcomer(ctx)
		for i := 0; i < forms && err == nil; i++ {
			var shown time.Duration
			shown, err = s.awaitPerson(ctx, newcomer+i)
			took = append(took, milliseconds(shown))
			worker.Sleep(ctx, rest)
		}
		return err
	})
	if err != nil {
		return row{}, err
	}
	p95 := percentile(took, 95)
	return row{
		what:     "From a form's 200 to its person",
		measured: fmt.Sprintf("p95 %.0f ms", p95),
		target:   "under 250 ms",
		holds:    p95 < 250,
	}, nil
}

func (s *system) awaitPerson(ctx context.Context, sender int) (time.Duration, error) {
	id, err := s.Submit(ctx, labelled.Stranger(sender))
	if err != nil {
		return 0, err
	}
	answered := time.Now()
	err = rig.Await(ctx, "the person", 2*time.Millisecond, func() (bool, error) {
		data, err := s.Query(
			ctx,
			`query($id: ID!) { submission(id: $id) { person { displayName } } }`,
			rig.Object{"id": id},
		)
		return data.Get("submission.person.displayName").String() != "", err
	})
	return time.Since(answered), err
}

// newcomer returns the number of a stranger from whom, and after whom, nobody has sent a form.
func (s *system) newcomer(ctx context.Context) (int, error) {
	var sent int
	err := s.tracking.QueryRow(ctx, `SELECT count(*) FROM tracking.submissions`).Scan(&sent)
	return s.leads + sent, err
}
