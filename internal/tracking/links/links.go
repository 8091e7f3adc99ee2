// Package links records what identity has decided: which person each submission belongs to, and which people have
// used each lead. Tracking never decides who somebody is, and never rewrites an event.
//
// Begin at [Handlers]. It is the last step of a form's path through tracking, and publishes the fact that sends the
// form on to a CRM.
package links

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/outbox"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/erasure"
	"cortex/internal/tracking/sealedforms"
)

// Handlers apply identity's answers, merges and unmerges from [facts.PeopleQueue].
func Handlers(db *postgres.DB, out *outbox.Outbox, forms sealedforms.Inbox) []broker.Handler {
	h := handler{db: db, outbox: out, forms: forms}
	return []broker.Handler{
		broker.Handle(h.applyIdentification, facts.PersonIdentified),
		broker.Handle(h.applyRegrouping, facts.PersonMerged, facts.PersonUnmerged),
	}
}

type handler struct {
	db     *postgres.DB
	outbox *outbox.Outbox
	forms  sealedforms.Inbox
}

// applyIdentification records identity's answer to one sealed form.
func (h handler) applyIdentification(ctx context.Context, event broker.Event[facts.Identification]) error {
	answer := event.Data
	return erasure.WithSharedLock(ctx, h.db, event.Tenant, func(tx *postgres.Tx) error {
		// This may wait for the inbox's worker, so it comes before any lock that the edge's writers need.
		if err := h.forms.MarkDelivered(ctx, tx, answer.InboxID); err != nil {
			return err
		}
		linking := change{Links: answer.Links, tx: tx, outbox: h.outbox, eventID: event.ID, factType: event.Type}
		if err := linking.apply(ctx); err != nil {
			return err
		}
		if err := markProcessed(ctx, tx, answer.SubmissionID); err != nil {
			return err
		}
		isFirstReport := answer.InboxID == answer.SubmissionID
		if isFirstReport {
			return nil
		}
		return linking.publishCompleted(ctx, answer.InboxID)
	})
}

// applyRegrouping records a merge or an unmerge.
func (h handler) applyRegrouping(ctx context.Context, event broker.Event[facts.Regrouping]) error {
	return h.db.InTenant(ctx, event.Tenant, func(tx *postgres.Tx) error {
		linking := change{Links: event.Data.Links, tx: tx, outbox: h.outbox, eventID: event.ID, factType: event.Type}
		return linking.apply(ctx)
	})
}

// ApplyToLeads records the state of leads that a fact of another kind carries, such as an erasure.
func ApplyToLeads(ctx context.Context, tx *postgres.Tx, eventID uuid.UUID, factType string, links facts.Links) error {
	links.Submissions = nil
	return change{Links: links, tx: tx, eventID: eventID, factType: factType}.apply(ctx)
}

// change is the links of one fact, and the transaction that records them.
type change struct {
	facts.Links

	tx       *postgres.Tx
	outbox   *outbox.Outbox
	eventID  uuid.UUID
	factType string
}

// apply keeps the highest version of each lead and submission, so any order and
// repetition of facts ends in the same state.
func (c change) apply(ctx context.Context) error {
	// The edge's writers lock leads first and in order of id. Doing the same here rules out a deadlock.
	slices.SortFunc(c.Leads, func(a, b facts.LeadLink) int { return ids.Compare(a.LeadID, b.LeadID) })
	for _, link := range c.Leads {
		if err := c.linkLead(ctx, link); err != nil {
			return err
		}
	}
	for _, link := range c.Submissions {
		if err := c.linkSubmission(ctx, link); err != nil {
			return err
		}
	}
	return nil
}

// lockIfNewer locks a row, and reports whether this change is newer than it. Nothing is newer than an erasure.
func (c change) lockIfNewer(ctx context.Context, table string, id uuid.UUID) (bool, error) {
	var version int64
	err := c.tx.NewSelect().
		Table(table).
		Column("identity_version").
		Where("id = ?", id).
		For("NO KEY UPDATE").
		Scan(ctx, &version)
	if errors.Is(err, sql.ErrNoRows) {
		return false, c.checkErased(ctx, table, id)
	}
	if err != nil {
		return false, fmt.Errorf("lock a row of %s: %w", table, err)
	}
	return c.Version > version, nil
}

// checkErased fails unless a missing row has a tombstone. Otherwise the fact names another tenant's row.
func (c change) checkErased(ctx context.Context, table string, id uuid.UUID) error {
	erasureID, err := erasure.Find(ctx, c.tx, id)
	if err != nil {
		return err
	}
	if erasureID == uuid.Nil {
		return fmt.Errorf("%w: %s is not among its %s", broker.ErrCrossTenant, id, table)
	}
	return nil
}
