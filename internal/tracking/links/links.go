// Package links records what identity has decided about leads and submissions.
// Tracking never decides who somebody is, and never rewrites an event.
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
	"cortex/internal/tracking/totals"
)

// SharingState says whether a lead's browsing can be put down to one person.
type SharingState string

// The sharing states.
const (
	Single SharingState = "single"
	Shared SharingState = "shared"
)

// Handlers apply the facts of [facts.PeopleQueue].
func Handlers(db *postgres.DB, out *outbox.Outbox, forms sealedforms.Inbox) []broker.Handler {
	return []broker.Handler{
		broker.Handle(func(ctx context.Context, event broker.Event[facts.Identification]) error {
			return erasure.WithSharedLock(ctx, db, event.Tenant, func(tx *postgres.Tx) error {
				// First, because it may wait for the inbox's worker, and must not hold up the edge's writers meanwhile.
				if err := forms.MarkDelivered(ctx, tx, event.Data.DeliveryID); err != nil {
					return err
				}
				answer := change{Links: event.Data.Links, tx: tx, outbox: out, eventID: event.ID, factType: event.Type}
				if err := answer.apply(ctx); err != nil {
					return err
				}
				_, err := tx.ExecContext(ctx, `
					UPDATE submissions s SET processed = true WHERE id = ? AND NOT processed
					AND NOT EXISTS (SELECT FROM capture_inbox WHERE submission_id = s.id AND status <> 'delivered')`, event.Data.SubmissionID)
				if err != nil || event.Data.DeliveryID == event.Data.SubmissionID {
					return err
				}
				return answer.announceCompleted(ctx, event.Data.DeliveryID)
			})
		}, facts.PersonIdentified),
		broker.Handle(func(ctx context.Context, event broker.Event[facts.Regrouping]) error {
			return db.InTenant(ctx, event.Tenant, func(tx *postgres.Tx) error {
				return change{
					Links:    event.Data.Links,
					tx:       tx,
					outbox:   out,
					eventID:  event.ID,
					factType: event.Type,
				}.apply(
					ctx,
				)
			})
		}, facts.PersonMerged, facts.PersonUnmerged),
	}
}

// ApplyToLeads records the state of leads that a fact of another kind carries.
func ApplyToLeads(ctx context.Context, tx *postgres.Tx, eventID uuid.UUID, factType string, links facts.Links) error {
	links.Submissions = nil
	return change{Links: links, tx: tx, eventID: eventID, factType: factType}.apply(ctx)
}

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
	// Leads first and in order, as the edge's writers lock them.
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

func (c change) linkSubmission(ctx context.Context, link facts.SubmissionLink) error {
	if newer, err := c.isNewer(ctx, "submissions", link.SubmissionID); err != nil || !newer {
		return err
	}
	var row struct {
		facts.Milestone

		HadPerson bool
	}
	err := c.tx.NewRaw(`
		UPDATE submissions s SET person_id = ?, identity_version = ?, updated_at = now()
		FROM submissions before WHERE s.id = ? AND before.id = s.id
		RETURNING before.person_id IS NOT NULL AS had_person, `+milestoneColumns,
		link.PersonID, c.Version, link.SubmissionID).Scan(ctx, &row)
	if err == nil {
		_, err = c.tx.ExecContext(ctx, totals.Recount+`id = ?`, link.SubmissionID)
	}
	if err != nil || row.HadPerson {
		return err
	}
	return c.outbox.Add(ctx, c.tx, facts.SubmissionIdentified.With(row.Milestone))
}

// milestoneColumns are those of a [facts.Milestone], for a submission s.
const milestoneColumns = `s.id AS event_id, s.id AS submission_id, s.lead_id, s.person_id, s.session_id,
	s.property_id, s.submitted_at AS occurred_at, s.consent, s.consent->>'analytics' AS consent_state,
	s.url, s.source_ref, s.campaign, s.business_fields AS fields, (SELECT birth_source FROM leads WHERE id = s.lead_id) AS channel`

// announceCompleted tells of a submission again, if identity's answer is to a second report that brought a consent
// or a browser that the first lacked. A conversion that was held back for want of consent can then go.
func (c change) announceCompleted(ctx context.Context, delivery uuid.UUID) error {
	var milestone facts.Milestone
	err := c.tx.NewRaw(`
		SELECT `+milestoneColumns+`, true AS is_completed
		FROM capture_inbox second JOIN submissions s ON s.id = second.submission_id
		JOIN capture_inbox first ON first.id = s.id
		WHERE second.id = ? AND s.person_id IS NOT NULL AND (first.consent, first.lead_id) <> (second.consent, second.lead_id)`,
		delivery).Scan(ctx, &milestone)
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("load the completed submission: %w", err)
	}
	return c.outbox.Add(ctx, c.tx, facts.SubmissionIdentified.With(milestone))
}

func (c change) linkLead(ctx context.Context, link facts.LeadLink) error {
	if newer, err := c.isNewer(ctx, "leads", link.LeadID); err != nil || !newer {
		return err
	}
	state, person := Single, uuid.NullUUID{}
	switch {
	case link.Shared || len(link.People) > 1:
		state = Shared
	case len(link.People) == 1:
		person = uuid.NullUUID{UUID: link.People[0].PersonID, Valid: true}
	}
	_, err := c.tx.ExecContext(
		ctx,
		totals.Recount+`lead_id = (SELECT id FROM leads WHERE id = ?0 AND sharing_state <> ?1);
		UPDATE leads SET sharing_state = ?1, person_id = ?2, identity_version = ?3, updated_at = now() WHERE id = ?0;

		WITH bindings AS (
			SELECT * FROM jsonb_to_recordset(?4) AS (person_id uuid, submission_id uuid, bound_at timestamptz)
		), gone AS (
			DELETE FROM lead_identities WHERE lead_id = ?0 AND person_id NOT IN (SELECT person_id FROM bindings)
		)
		INSERT INTO lead_identities AS i (tenant_id, lead_id, person_id, bound_at, bound_session_id)
		SELECT current_tenant(), ?0, b.person_id, b.bound_at, (SELECT session_id FROM submissions WHERE id = b.submission_id)
		FROM bindings b
		ON CONFLICT (tenant_id, lead_id, person_id) DO UPDATE SET bound_at = excluded.bound_at, bound_session_id = excluded.bound_session_id
			WHERE i.bound_at <> excluded.bound_at;

		INSERT INTO lead_identity_journal (tenant_id, lead_id, source_event_id, fact_type, version, people)
		VALUES (current_tenant(), ?0, ?5, ?6, ?3, jsonb_array_length(?4))`,
		link.LeadID,
		state,
		person,
		c.Version,
		append([]facts.Binding{}, link.People...),
		c.eventID,
		c.factType,
	)
	return err
}

// isNewer locks a row, and reports whether this change is newer than it. Nothing is newer than an erasure.
func (c change) isNewer(ctx context.Context, table string, id uuid.UUID) (bool, error) {
	var version int64
	err := c.tx.NewSelect().
		Table(table).
		Column("identity_version").
		Where("id = ?", id).
		For("NO KEY UPDATE").
		Scan(ctx, &version)
	if errors.Is(err, sql.ErrNoRows) {
		if erasureID, err := erasure.Find(ctx, c.tx, id); err != nil || erasureID != uuid.Nil {
			return false, err
		}
		return false, fmt.Errorf("%w: %s is not among its %s", broker.ErrCrossTenant, id, table)
	}
	return c.Version > version, err
}
