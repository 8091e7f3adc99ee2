package ingest

import (
	"context"
	"hash/maphash"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"cortex/internal/platform/fault"
	"cortex/internal/platform/keyring"
	"cortex/internal/platform/outbox"
	"cortex/internal/platform/worker"
	"cortex/internal/tracking/sightings"
)

const (
	shards        = 2
	commitTimeout = 10 * time.Second
	// birthPause is the least time between two wakes of the relay for new leads alone. Nobody
	// waits for those facts, and they cost the broker and identity far less together.
	birthPause = 200 * time.Millisecond
)

// Config is what a [Writer] works with.
type Config struct {
	Pool   *pgxpool.Pool
	Outbox *outbox.Outbox
	// WakeInbox is called after a sealed form is committed.
	WakeInbox func()
	// Pepper is the key of the pseudonyms.
	Pepper keyring.Hasher
	Limits sightings.Limits
}

// Writer stores visits by group commit.
type Writer struct {
	config Config

	seed   maphash.Seed
	queues [shards]*queue
}

// NewWriter returns a writer that is not yet running.
func NewWriter(config Config) *Writer {
	w := &Writer{config: config, seed: maphash.MakeSeed()}
	for i := range w.queues {
		w.queues[i] = newQueue()
	}
	return w
}

// Append returns once the visit is committed. Concurrent callers share one transaction, so it
// costs one fsync however many are waiting. Tenants take turns, and forms do not wait behind
// other browsers' page views: see [nextBatch].
//
// It never refuses a visit for want of room, so each caller must bound how many calls it has in
// progress. If ctx ends first, the visit leaves the queue, unless its transaction has begun.
func (w *Writer) Append(ctx context.Context, visit *Visit) (*Receipt, error) {
	queue := w.queues[w.shard(visit)]
	waiting := &request{visit: visit, done: make(chan outcome, 1)}
	queue.add(waiting)
	select {
	case result := <-waiting.done:
		return result.receipt, result.err
	case <-ctx.Done():
		queue.remove(waiting)
		return nil, fault.Unavailable.Errorf("the request was not stored in time")
	}
}

// Waiting returns how many visits are queued, and not yet in a transaction.
func (w *Writer) Waiting() int {
	count := 0
	for _, queue := range w.queues {
		count += queue.len()
	}
	return count
}

// Run commits visits until ctx ends. End it only after the edge has drained.
func (w *Writer) Run(ctx context.Context) {
	var writers sync.WaitGroup
	births := make(chan struct{}, 1)
	writers.Go(func() { w.announce(ctx, births) })
	for _, queue := range w.queues {
		writers.Go(func() {
			c := committer{Config: w.config, seen: sightings.NewRecorder(w.config.Limits), births: births}
			for batch := queue.next(ctx); batch != nil; batch = queue.next(ctx) {
				c.flush(ctx, batch)
			}
		})
	}
	writers.Wait()
}

// announce wakes the relay after a birth, but never twice within [birthPause].
func (w *Writer) announce(ctx context.Context, births <-chan struct{}) {
	for {
		select {
		case <-births:
			w.config.Outbox.Wake()
			worker.Sleep(ctx, birthPause)
		case <-ctx.Done():
			return
		}
	}
}

// shard keeps a visitor with one writer, so that writers seldom wait for each
// other's locks. Correctness does not depend on it.
func (w *Writer) shard(visit *Visit) uint64 {
	visitor := visit.KeyHash
	if visitor == nil && len(visit.Events) > 0 {
		visitor = visit.Events[0].ClientID[:]
	}
	return maphash.Bytes(w.seed, visitor) % shards
}

func (c committer) flush(ctx context.Context, batch []*request) {
	visits := visitsOf(batch)
	receipts, err := c.commit(ctx, visits)
	if lostKey(err) {
		receipts, err = c.commit(ctx, visits)
	}

	// One bad request must not fail its neighbours: halve the batch until it stands alone.
	if err != nil && len(batch) > 1 && fault.KindOf(err) != fault.Unavailable {
		c.flush(ctx, batch[:len(batch)/2])
		c.flush(ctx, batch[len(batch)/2:])
		return
	}
	for _, waiting := range batch {
		waiting.done <- outcome{receipts[waiting.visit], err}
	}
}
