package notices

import (
	"cmp"
	"context"
	"fmt"

	"github.com/google/uuid"

	"cortex/internal/connectors/accounts"
	"cortex/internal/connectors/cards"
	"cortex/internal/connectors/inbound"
	"cortex/internal/connectors/intake"
	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/erasure"
	"cortex/internal/shared/sealing"
)

// cardKey is the id of a card's submission if it was born in the CRM, and its tombstone in any case.
func (r Recorder) cardKey(crm *accounts.Account, card string) uuid.UUID {
	return r.Intake.ID(crm.Tenant, crm.ID.String(), "card key", card)
}

// contactKey is the tombstone of a card's contact, or zero if it has none.
func (r Recorder) contactKey(crm *accounts.Account, card inbound.Card) uuid.UUID {
	if card.Contact == "" {
		return uuid.Nil
	}
	return r.cardKey(crm, card.Contact)
}

// recordFound takes a card that was not made from a delivery. It belongs to its parent's submission, or else becomes
// a submission if its person is given. A card of somebody who has been erased is never taken in again,
// and nor is a new card on their contact.
func (r Recorder) recordFound(ctx context.Context, crm *accounts.Account, notice inbound.Notice) error {
	card := notice.Card
	originKey := r.cardKey(crm, cmp.Or(card.Parent, card.ID))
	ownKey := r.cardKey(crm, card.ID)
	contactKey := r.contactKey(crm, card)
	return erasure.WithSharedLock(ctx, r.Intake.DB, crm.Tenant, func(tx *postgres.Tx) error {
		erased, err := erasure.Among(ctx, tx, []uuid.UUID{ownKey, originKey, contactKey})
		if err != nil {
			return err
		}
		known, err := cards.SubmissionOfCard(ctx, tx, crm.ID, card.ID)
		if err != nil {
			return err
		}
		if known != uuid.Nil || erased[ownKey] || erased[originKey] {
			return nil
		}

		submissionID, err := cards.SubmissionOfCard(ctx, tx, crm.ID, card.Parent)
		if err != nil {
			return err
		}
		if submissionID == uuid.Nil {
			if len(notice.Person) == 0 || erased[contactKey] {
				return nil
			}
			submissionID = originKey
			if err := r.acceptContact(ctx, tx, crm, submissionID, notice); err != nil {
				return err
			}
		}
		if err := cards.Add(ctx, tx, r.cardRow(crm, card, submissionID)); err != nil {
			return err
		}
		return r.AnnounceCards(ctx, tx, []uuid.UUID{submissionID})
	})
}

func (r Recorder) cardRow(crm *accounts.Account, card inbound.Card, submissionID uuid.UUID) cards.Card {
	return cards.Card{
		TenantID:     crm.Tenant,
		ConnectorID:  crm.ID,
		Card:         card.ID,
		SubmissionID: submissionID,
		Key:          r.cardKey(crm, card.ID),
		ContactKey:   r.contactKey(crm, card),
		System:       card.System,
	}
}

// acceptContact gives no consent, since nobody has asked the person. What staff typed counts as merely declared.
func (r Recorder) acceptContact(
	ctx context.Context,
	tx *postgres.Tx,
	crm *accounts.Account,
	submissionID uuid.UUID,
	notice inbound.Notice,
) error {
	contact := facts.Contact{
		SubmissionID: submissionID,
		Channel:      facts.CRM,
		OccurredAt:   notice.At,
		SourceRef:    notice.Card.System,
		Campaign:     notice.Campaign,
		Fields:       notice.Fields,
	}
	seal := func() ([]broker.Fact, error) {
		received, err := r.Intake.Contact(crm.Tenant, contact, sealing.Declared, notice.Person)
		if err != nil {
			return nil, err
		}
		return []broker.Fact{received}, nil
	}
	return r.Intake.AcceptIn(
		ctx,
		tx,
		crm.ID,
		[]intake.Item{{ID: submissionID, SubmissionID: submissionID, Facts: seal}},
	)
}

const selectIdentifiedCards = `
	SELECT cards.connector_id, cards.card, cards.system, cards.key, submission_id, senders.lead_id, senders.person_id,
		coalesce(
			(SELECT namespace FROM card_namespaces WHERE connector_id = cards.connector_id),
			cards.connector_id::text
		) AS namespace
	FROM cards
	JOIN senders USING (submission_id)
	WHERE submission_id = ANY (?) AND senders.lead_id IS NOT NULL
	ORDER BY cards.created_at`

// AnnounceCards publishes the cards of those of some submissions that have their lead and person. A card that was
// born in a CRM waits for that, so this is called both when a card is found and when such a submission is identified.
// It runs within [erasure.WithSharedLock].
func (r Recorder) AnnounceCards(ctx context.Context, tx *postgres.Tx, submissions []uuid.UUID) error {
	if len(submissions) == 0 {
		return nil
	}
	// Of those two callers, the lock makes the later see what the earlier stored.
	if err := tx.Lock(ctx, "found cards"); err != nil {
		return fmt.Errorf("lock the cards: %w", err)
	}
	var rows []struct {
		ConnectorID, Key, SubmissionID, LeadID, PersonID uuid.UUID
		Card, System, Namespace                          string
	}
	if err := tx.NewRaw(selectIdentifiedCards, postgres.Keys(submissions)).Scan(ctx, &rows); err != nil {
		return fmt.Errorf("load the cards to announce: %w", err)
	}
	for _, row := range rows {
		card := facts.Card{
			CardRef:      facts.CardRef{System: row.System, Namespace: row.Namespace, Card: row.Card},
			LeadID:       row.LeadID,
			SubmissionID: row.SubmissionID,
			PersonID:     row.PersonID,
		}
		item := intake.Item{
			ID:           r.Intake.ID(tx.Tenant, "found card", row.Key.String()),
			SubmissionID: row.SubmissionID,
			Facts:        only(facts.CardCreated.With(card)),
		}
		if err := r.Intake.AcceptIn(ctx, tx, row.ConnectorID, []intake.Item{item}); err != nil {
			return err
		}
	}
	return nil
}
