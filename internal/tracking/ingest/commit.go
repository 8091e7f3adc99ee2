package ingest

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/postgres"
	"cortex/internal/tracking/discovery"
)

// committer stores the visits of one shard's queue, one transaction at a time.
type committer struct {
	Config

	sightings *discovery.Recorder
	// newLeads is signalled after a commit whose only facts are lead.created.
	newLeads chan<- struct{}
}

func (c committer) run(ctx context.Context, queue *queue) {
	for {
		batch := queue.next(ctx)
		if batch == nil {
			return
		}
		c.commitAndReply(ctx, batch)
	}
}

// commitAndReply gives every request of the batch its outcome.
func (c committer) commitAndReply(ctx context.Context, batch []*request) {
	visits := visitsOf(batch)
	receipts, err := c.commit(ctx, visits)
	if isVisitorKeyConflict(err) {
		receipts, err = c.commit(ctx, visits)
	}

	// One bad request must not fail its neighbours, so the batch is halved until that request stands alone.
	mayBeOneBadRequest := err != nil && fault.KindOf(err) != fault.Unavailable
	if mayBeOneBadRequest && len(batch) > 1 {
		half := len(batch) / 2
		c.commitAndReply(ctx, batch[:half])
		c.commitAndReply(ctx, batch[half:])
		return
	}
	for _, waiting := range batch {
		waiting.done <- outcome{receipt: receipts[waiting.visit], err: err}
	}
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
		receipts       = make(map[*Visit]*Receipt, len(visits))
		published      []broker.Fact
		hasSealedForms bool
	)
	err := transact(ctx, c.Pool, func(tx *transaction) error {
		for _, tenant := range slices.SortedFunc(maps.Keys(byTenant), ids.Compare) {
			writes, err := c.storeTenant(ctx, tx, tenant, byTenant[tenant], receipts)
			if err != nil {
				return err
			}
			published = append(published, writes.facts...)
			hasSealedForms = hasSealedForms || len(writes.inbox) > 0
		}
		return nil
	})
	if err != nil {
		c.sightings.RolledBack()
		return nil, postgres.MarkOutage(err)
	}

	c.sightings.Committed()
	c.wakeOutbox(published)
	if hasSealedForms {
		c.WakeInbox()
	}
	return receipts, nil
}

// storeTenant stores one tenant's visits, and adds their receipts to the map. However many visits there are, it reads
// in one round trip, or two if some lead has a person. It leaves its writes queued for the next round trip.
func (c committer) storeTenant(
	ctx context.Context, tx *transaction, tenant uuid.UUID, visits []*Visit, receipts map[*Visit]*Receipt,
) (*writeSet, error) {
	// Lock and read.
	postgres.QueueTenant(tx.Batch, tenant)
	claims := queueClaims(tx.Batch, visits)
	pairs := queueUnpairedReports(tx.Batch, visits)
	leads := queueKnownLeads(tx.Batch, visits)
	if err := tx.send(ctx); err != nil {
		return nil, fmt.Errorf("claim the events and load their leads: %w", err)
	}
	leads.queueClearPendingPersonIDs(tx.Batch)
	if tx.Len() > 0 {
		if err := tx.send(ctx); err != nil {
			return nil, fmt.Errorf("find the leads with unanswered forms: %w", err)
		}
	}

	// Decide, in memory.
	pairs.match(claims)
	writes := &writeSet{sightings: sightingWriter{recorder: c.sightings, now: time.Now()}}
	var fresh []*freshVisit
	for _, visit := range visits {
		events, receipt := claims.newEventsOf(visit)
		receipts[visit] = receipt
		if len(events) > 0 {
			fresh = append(fresh, &freshVisit{Visit: *visit, newEvents: events, receipt: receipt})
		} else if form := visit.form(); form != nil && form.IsEmpty() {
			writes.sightings.addRefusedFields(visit, uuid.Nil, &visit.Events[0])
		}
	}
	writes.keys = leads.assign(fresh)
	for _, visit := range fresh {
		writes.addVisit(visit)
		visit.receipt.LeadID = visit.lead.ID
		visit.receipt.Pseudonyms = writes.addPseudonyms(visit, c.Pepper)
	}
	for _, visit := range visits {
		writes.sightings.addCauses(visit, receipts[visit])
	}

	// Queue the writes.
	writes.queue(tx.Batch)
	pairs.queue(tx.Batch, receipts)
	if len(writes.facts) > 0 {
		if err := c.Outbox.Queue(tx.Batch, tenant, writes.facts...); err != nil {
			return nil, fmt.Errorf("queue the facts: %w", err)
		}
	}
	c.sightings.Queue(tx.Batch, tenant)
	return writes, nil
}

// wakeOutbox has the facts published at once, unless they are all about new leads: see [newLeadWakeInterval].
func (c committer) wakeOutbox(published []broker.Fact) {
	isUrgent := func(fact broker.Fact) bool { return fact.Type != string(facts.LeadCreated) }
	switch {
	case slices.ContainsFunc(published, isUrgent):
		c.Outbox.Wake()
	case len(published) > 0:
		select {
		case c.newLeads <- struct{}{}:
		default: // A signal is already waiting.
		}
	}
}
