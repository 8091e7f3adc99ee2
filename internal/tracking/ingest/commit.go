package ingest

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/postgres"
	"cortex/internal/tracking/sightings"
)

// committer is one shard's goroutine.
type committer struct {
	Config

	seen   *sightings.Recorder
	births chan<- struct{}
}

// commit stores the visits in one transaction. Every writer takes its locks in
// one order (tenants, then event ids, contacts, leads and new visitor keys, each sorted),
// so writers cannot deadlock, in this process or across replicas.
func (c committer) commit(ctx context.Context, visits []*Visit) (map[*Visit]*Receipt, error) {
	ctx, cancel := context.WithTimeout(ctx, commitTimeout)
	defer cancel()

	byTenant := map[uuid.UUID][]*Visit{}
	for _, visit := range visits {
		byTenant[visit.Tenant] = append(byTenant[visit.Tenant], visit)
	}

	var (
		receipts  = make(map[*Visit]*Receipt, len(visits))
		published []broker.Fact
		hasSealed bool
	)
	err := transact(ctx, c.Pool, func(tx *transaction) error {
		for _, tenant := range slices.SortedFunc(maps.Keys(byTenant), ids.Compare) {
			written, err := c.store(ctx, tx, tenant, byTenant[tenant], receipts)
			if err != nil {
				return err
			}
			published, hasSealed = append(published, written.facts...), hasSealed || len(written.inbox) > 0
		}
		return nil
	})
	c.seen.End(err == nil)
	if err != nil {
		return nil, postgres.MarkOutage(err)
	}
	if slices.ContainsFunc(published, func(fact broker.Fact) bool { return fact.Type != string(facts.LeadCreated) }) {
		c.Outbox.Wake()
	} else if len(published) > 0 {
		select {
		case c.births <- struct{}{}:
		default: // one is already waiting
		}
	}
	if hasSealed {
		c.WakeInbox()
	}
	return receipts, nil
}

// store reads in one round trip, however many visits there are, and leaves its writes queued for the next.
func (c committer) store(
	ctx context.Context,
	tx *transaction,
	tenant uuid.UUID,
	visits []*Visit,
	receipts map[*Visit]*Receipt,
) (*rows, error) {
	postgres.QueueTenant(tx.Batch, tenant)
	claims := queueClaims(tx.Batch, visits)
	pairs := queuePairs(tx.Batch, visits)
	known := queueBrowsers(tx.Batch, visits)
	if err := tx.send(ctx); err != nil {
		return nil, err
	}
	if known.queueDoubts(tx.Batch); tx.Len() > 0 {
		if err := tx.send(ctx); err != nil {
			return nil, err
		}
	}

	pairs.match(claims)
	var arrivals []*arrival
	written := &rows{seen: c.seen, now: time.Now()}
	for _, visit := range visits {
		fresh, receipt := claims.take(visit)
		receipts[visit] = receipt
		if len(fresh) > 0 {
			arrivals = append(arrivals, &arrival{Visit: *visit, fresh: fresh, receipt: receipt})
		} else if len(visit.Events) == 1 && visit.Events[0].Form != nil && visit.Events[0].Form.IsEmpty() {
			written.noteRefusals(visit, uuid.Nil, &visit.Events[0])
		}
	}

	written.keys = known.recognise(arrivals)
	for _, arrival := range arrivals {
		written.add(arrival)
		arrival.receipt.LeadID, arrival.receipt.Pseudonyms = arrival.lead.ID, written.addPseudonyms(arrival, c.Pepper)
	}
	for _, visit := range visits {
		written.noteCauses(visit, receipts[visit])
	}

	written.queue(tx.Batch)
	pairs.queue(tx.Batch, receipts)
	if len(written.facts) > 0 {
		if err := c.Outbox.Queue(tx.Batch, tenant, written.facts...); err != nil {
			return nil, err
		}
	}
	c.seen.Queue(tx.Batch, tenant)
	return written, nil
}

// arrival is a visit that has something new to store.
type arrival struct {
	Visit // a copy, since a failed batch is tried again

	fresh []*Event // in the order in which they occurred
	lead  *lead
	// firstLead is that of the submission that its form completes, or nil.
	firstLead *lead
	receipt   *Receipt
}

// pgID is how pgx takes a UUID without a detour through text.
type pgID = [16]byte
