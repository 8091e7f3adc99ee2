// Package crm records what a CRM says of a lead's cards, for package journey to show. A card is the CRM's record of
// a lead, and a move is a report of its stage. Tracking never calls the CRM, and finds a card's lead only through the
// link kept here. It tells identity which cards are in a lane that enrols. Begin at [Handlers].
package crm

import (
	"cmp"
	"context"
	"fmt"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/outbox"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/words"
	"cortex/internal/shared/erasure"
)

// Handlers apply the facts of [facts.CardsQueue]. Each only stores what it is told,
// once, so any order and repetition of them reads as the same history.
func Handlers(db *postgres.DB, out *outbox.Outbox) []broker.Handler {
	return []broker.Handler{
		broker.Handle(func(ctx context.Context, event broker.Event[facts.Card]) error {
			return addCard(ctx, db, out, event.Tenant, event.Data)
		}, facts.CardCreated),
		broker.Handle(func(ctx context.Context, event broker.Event[facts.Move]) error {
			return addMove(ctx, db, out, event.Tenant, event.Data)
		}, facts.CardMoved),
	}
}

// insertCard stores a card once. If a webhook made its lead, and that lead's submission has since moved to a browser,
// the card goes to the browser.
const insertCard = `
	INSERT INTO crm_cards (
		tenant_id, namespace, system, card, lead_id, submission_id, submitted_at, first_stage, is_for_student)
	VALUES (
		current_tenant(), ?namespace, ?system, ?card,
		coalesce(
			(SELECT s.lead_id FROM leads l JOIN submissions s ON s.id = l.moved_submission_id WHERE l.id = ?lead_id),
			?lead_id
		),
		nullif(?submission_id::uuid, ?no_id),
		(SELECT submitted_at FROM submissions WHERE id = ?submission_id),
		nullif(?stage, ''),
		EXISTS (
			SELECT FROM submissions s
			JOIN person_enrolments p ON p.person_id = s.person_id, jsonb_array_elements(p.enrolments) AS enrolment
			WHERE s.id = ?submission_id AND enrolment -> 'cancelled_by' IS NULL
		)
	)
	ON CONFLICT DO NOTHING`

func addCard(ctx context.Context, db *postgres.DB, out *outbox.Outbox, tenant uuid.UUID, card facts.Card) error {
	if card.Card == "" {
		return fault.BadInput.Errorf("the fact names no card")
	}
	subjects := []uuid.UUID{card.Tombstone(), card.LeadID, cmp.Or(card.SubmissionID, card.PersonID)}
	isStored := false
	err := erasure.SkipIfErased(ctx, db, tenant, subjects, func(tx *postgres.Tx) error {
		isStored = true
		_, err := tx.ExecContext(ctx, insertCard, postgres.Args{
			"namespace":     card.NamespaceOrSystem(),
			"system":        card.System,
			"card":          card.Card,
			"lead_id":       card.LeadID,
			"submission_id": card.SubmissionID,
			"no_id":         uuid.Nil,
			"stage":         words.Clean(card.Stage),
		})
		if err != nil {
			return err
		}
		return refreshStage(ctx, tx, out, card.CardRef)
	})
	if postgres.Violates(err, "fk_crm_cards__lead") || postgres.Violates(err, "fk_crm_cards__submission") {
		return fmt.Errorf("%w: %w", broker.ErrCrossTenant, err)
	}
	if err != nil {
		return fmt.Errorf("store the card: %w", err)
	}
	if isStored {
		return nil
	}
	return db.InTenant(ctx, tenant, func(tx *postgres.Tx) error { return eraseCard(ctx, tx, card.CardRef, subjects) })
}

// eraseCard extends an erasure to a card whose fact came after it. The moves that waited for the card are deleted,
// and no more are stored. A card that the CRM also gave to somebody else stays theirs.
func eraseCard(ctx context.Context, tx *postgres.Tx, card facts.CardRef, subjects []uuid.UUID) error {
	if err := erasure.Lock(ctx, tx); err != nil {
		return err
	}
	ofCard := bun.SafeQuery(`namespace = ? AND card = ?`, card.NamespaceOrSystem(), card.Card)
	isSomebodyElses, err := tx.NewSelect().Table("crm_cards").Where("?", ofCard).Exists(ctx)
	if err != nil {
		return fmt.Errorf("look for the card: %w", err)
	}
	if isSomebodyElses {
		return nil
	}

	erasureID, err := erasure.Find(ctx, tx, subjects...)
	if err != nil {
		return err
	}
	if _, err := tx.ExecContext(ctx, `DELETE FROM crm_moves WHERE ?`, ofCard); err != nil {
		return fmt.Errorf("delete the card's moves: %w", err)
	}
	return erasure.AddTombstones(ctx, tx, erasureID, []uuid.UUID{card.Tombstone()})
}

const insertMove = `
	INSERT INTO crm_moves (tenant_id, id, namespace, system, card, stage, moved_at)
	VALUES (current_tenant(), ?id, ?namespace, ?system, ?card, ?stage, ?moved_at)
	ON CONFLICT DO NOTHING`

// addMove stores a move even if its card is not known yet.
func addMove(ctx context.Context, db *postgres.DB, out *outbox.Outbox, tenant uuid.UUID, move facts.Move) error {
	if move.Card == "" || move.Stage == "" || move.MoveID == uuid.Nil || move.MovedAt.IsZero() {
		return fault.BadInput.Errorf("a move needs a card, a stage, an id and a time")
	}
	return erasure.SkipIfErased(ctx, db, tenant, []uuid.UUID{move.Tombstone()}, func(tx *postgres.Tx) error {
		_, err := tx.ExecContext(ctx, insertMove, postgres.Args{
			"id":        move.MoveID,
			"namespace": move.NamespaceOrSystem(),
			"system":    move.System,
			"card":      move.Card,
			"stage":     words.Clean(move.Stage),
			"moved_at":  move.MovedAt,
		})
		if err != nil {
			return fmt.Errorf("store the move: %w", err)
		}
		return refreshStage(ctx, tx, out, move.CardRef)
	})
}

const updateStage = `
	UPDATE crm_cards
	SET stage = coalesce((
		SELECT stage FROM crm_moves
		WHERE namespace = ?namespace AND card = ?card
		ORDER BY moved_at DESC, id DESC
		LIMIT 1
	), first_stage)
	WHERE namespace = ?namespace AND card = ?card`

// refreshStage puts a card at its last move, or where it was made. Of two transactions about one card, the lock makes
// the later see what the earlier stored.
func refreshStage(ctx context.Context, tx *postgres.Tx, out *outbox.Outbox, card facts.CardRef) error {
	if err := tx.LockShared(ctx, scanLock); err != nil {
		return fmt.Errorf("wait for the scan of the cards: %w", err)
	}
	if err := tx.Lock(ctx, "card "+card.Tombstone().String()); err != nil {
		return fmt.Errorf("lock the card: %w", err)
	}
	_, err := tx.ExecContext(ctx, updateStage, postgres.Args{"namespace": card.NamespaceOrSystem(), "card": card.Card})
	if err != nil {
		return fmt.Errorf("update the card's stage: %w", err)
	}
	return announce(ctx, tx, out, card)
}
