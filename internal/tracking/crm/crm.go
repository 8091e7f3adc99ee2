// Package crm records what a CRM says of a lead's cards. Tracking never calls the
// CRM, and finds a card's lead only through the link kept here.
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
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/words"
	"cortex/internal/shared/erasure"
)

// Handlers apply the facts of [facts.CardsQueue]. Each only stores what it is told,
// once, so any order and repetition of them reads as the same history.
func Handlers(db *postgres.DB) []broker.Handler {
	return []broker.Handler{
		broker.Handle(func(ctx context.Context, event broker.Event[facts.Card]) error {
			return addCard(ctx, db, event.Tenant, event.Data)
		}, facts.CardCreated),
		broker.Handle(func(ctx context.Context, event broker.Event[facts.Move]) error {
			return addMove(ctx, db, event.Tenant, event.Data)
		}, facts.CardMoved),
	}
}

// currentLead is the lead ?3 or, if a webhook made that one and its submission has since found its browser, the browser.
const currentLead = `coalesce(
	(SELECT s.lead_id FROM leads l JOIN submissions s ON s.id = l.moved_submission_id WHERE l.id = ?3), ?3)`

func addCard(ctx context.Context, db *postgres.DB, tenant uuid.UUID, card facts.Card) error {
	if card.Card == "" {
		return fault.BadInput.Errorf("the fact names no card")
	}
	about, erased := []uuid.UUID{card.Tombstone(), card.LeadID, cmp.Or(card.SubmissionID, card.PersonID)}, true
	err := erasure.SkipIfErased(ctx, db, tenant, about, func(tx *postgres.Tx) error {
		erased = false
		_, err := tx.ExecContext(ctx, `
			INSERT INTO crm_cards (tenant_id, namespace, system, card, lead_id, submission_id, first_stage)
			VALUES (current_tenant(), ?0, ?1, ?2, `+currentLead+`, nullif(?4::uuid, ?5), nullif(?6, ''))
			ON CONFLICT DO NOTHING`,
			card.NamespaceOrSystem(), card.System, card.Card, card.LeadID, card.SubmissionID, uuid.Nil,
			words.Clean(card.Stage))
		return err
	})
	switch {
	case postgres.Violates(err, "fk_crm_cards__lead") || postgres.Violates(err, "fk_crm_cards__submission"):
		return fmt.Errorf("%w: %w", broker.ErrCrossTenant, err)
	case err == nil && erased:
		return db.InTenant(ctx, tenant, func(tx *postgres.Tx) error { return forget(ctx, tx, card.CardRef, about) })
	}
	return err
}

// forget extends an erasure to a card that it overtook: the moves that waited for
// the card go, and no more are stored. One that the CRM also gave to somebody else stays theirs.
func forget(ctx context.Context, tx *postgres.Tx, card facts.CardRef, about []uuid.UUID) error {
	ofCard := bun.SafeQuery(`namespace = ? AND card = ?`, card.NamespaceOrSystem(), card.Card)
	if err := erasure.Lock(ctx, tx); err != nil {
		return err
	}
	if taken, err := tx.NewSelect().Table("crm_cards").Where("?", ofCard).Exists(ctx); err != nil || taken {
		return err
	}
	erasureID, err := erasure.Find(ctx, tx, about...)
	if err != nil {
		return err
	}
	if _, err := tx.ExecContext(ctx, `DELETE FROM crm_moves WHERE ?`, ofCard); err != nil {
		return err
	}
	return erasure.AddTombstones(ctx, tx, erasureID, []uuid.UUID{card.Tombstone()})
}

func addMove(ctx context.Context, db *postgres.DB, tenant uuid.UUID, move facts.Move) error {
	if move.Card == "" || move.Stage == "" || move.MoveID == uuid.Nil || move.MovedAt.IsZero() {
		return fault.BadInput.Errorf("a move needs a card, a stage, an id and a time")
	}
	return erasure.SkipIfErased(ctx, db, tenant, []uuid.UUID{move.Tombstone()}, func(tx *postgres.Tx) error {
		_, err := tx.ExecContext(ctx, `
			INSERT INTO crm_moves (tenant_id, id, namespace, system, card, stage, moved_at)
			VALUES (current_tenant(), ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`,
			move.MoveID, move.NamespaceOrSystem(), move.System, move.Card, words.Clean(move.Stage), move.MovedAt)
		return err
	})
}
