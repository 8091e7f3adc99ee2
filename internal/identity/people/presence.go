package people

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/fault"
	"cortex/internal/shared/erasure"
)

// LinkCard records a person's card in a CRM. The card of a lead that is still anonymous is known to tracking alone.
func (s Store) LinkCard(ctx context.Context, event broker.Event[facts.Card]) error {
	card := event.Data
	if card.PersonID == uuid.Nil {
		return nil
	}
	if err := s.RequireOwn(ctx, event.Tenant, card.PersonID); err != nil {
		return err
	}
	ref := reference{
		service:   facts.CRMExchange.Name,
		namespace: card.NamespaceOrSystem(),
		system:    card.System,
		id:        card.Card,
		subject:   cmp.Or(card.SubmissionID, card.PersonID),
		at:        event.Time,
	}
	return s.changeSubject(ctx, event.Tenant, event.ID, ref, func(l *Ledger) error { return l.addPresence(ctx, ref) })
}

// reference is what an outside system knows a person, or the sender of a submission, by.
type reference struct {
	service string
	// namespace and id identify it. system is only shown.
	namespace, system, id string
	subject               uuid.UUID
	at                    time.Time
}

// changeSubject is [Store.Change] for a fact about a reference. It does nothing if the subject has been erased.
func (s Store) changeSubject(
	ctx context.Context,
	tenant, cause uuid.UUID,
	ref reference,
	fn func(*Ledger) error,
) error {
	if ref.subject == uuid.Nil || ref.id == "" {
		return fault.BadInput.Errorf("the fact needs an outside id, and a person or a submission")
	}
	if err := s.RequireOwn(ctx, tenant, ref.subject); err != nil {
		return err
	}
	return s.Change(ctx, tenant, cause, func(l *Ledger) error {
		if erasureID, err := erasure.Find(ctx, l.Tx, ref.subject); err != nil || erasureID != uuid.Nil {
			return err
		}
		return fn(l)
	})
}

func (l *Ledger) addReference(ctx context.Context, ref reference) error {
	err := l.exec(ctx, `
		INSERT INTO external_refs (tenant_id, namespace, system, external_id, subject_id, linked_at)
		VALUES (current_tenant(), ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`,
		ref.namespace, ref.system, ref.id, ref.subject, ref.at)
	if err != nil {
		return fmt.Errorf("add the outside id: %w", err)
	}
	return nil
}

// addPresence stores a reference, notes that its subject has passed through its service, and updates their status.
func (l *Ledger) addPresence(ctx context.Context, ref reference) error {
	if err := l.addReference(ctx, ref); err != nil {
		return err
	}
	err := l.exec(ctx, `
		INSERT INTO presences AS p (tenant_id, subject_id, service, first_seen_at, last_seen_at)
		VALUES (current_tenant(), ?0, ?1, ?2, ?2)
		ON CONFLICT (subject_id, tenant_id, service) DO UPDATE
		SET first_seen_at = least(p.first_seen_at, ?2), last_seen_at = greatest(p.last_seen_at, ?2)`,
		ref.subject, ref.service, ref.at)
	if err != nil {
		return fmt.Errorf("add the presence: %w", err)
	}

	var person uuid.UUID // zero while the submission has yet to arrive, which then settles it
	err = l.NewRaw(`SELECT coalesce(survivor(?0), (SELECT person_id FROM submissions WHERE id = ?0))`, ref.subject).
		Scan(ctx, &person)
	if err != nil {
		return fmt.Errorf("find the subject's person: %w", err)
	}
	return l.settle(ctx, person)
}
