// Package cards remembers which CRM has whom: the submissions that each was sent, and the cards that it has made.
// Both belong to a submission, so they follow merges and unmerges. Begin with [HoldersOf].
package cards

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/connectors/connector"
	"cortex/internal/facts"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/configcopy"
)

// Sent is a submission that a CRM may have.
type Sent struct {
	bun.BaseModel `bun:"sent_submissions"`

	TenantID     uuid.UUID
	SubmissionID uuid.UUID
	ConnectorID  uuid.UUID
	// Reference is the id of its delivery.
	Reference uuid.UUID
	// SentAs is the person whose pseudonym it was first sent under.
	SentAs uuid.UUID
}

// Card is a CRM's card, and the submission that it is about.
type Card struct {
	bun.BaseModel `bun:"cards,alias:card"`

	TenantID     uuid.UUID
	ConnectorID  uuid.UUID
	Card         string
	SubmissionID uuid.UUID
	// Key stands for the card among the tombstones, once its person has been erased.
	Key uuid.UUID
	// ContactKey does so for the card's contact. It is zero if the card had none when it became known.
	ContactKey uuid.UUID `bun:",nullzero"`
	System     string
	CreatedAt  time.Time `bun:",nullzero"`
}

// Add stores a [Sent] or a [Card], unless it is stored already.
func Add[Row Sent | Card](ctx context.Context, tx *postgres.Tx, row Row) error {
	if _, err := tx.NewInsert().Model(&row).On("CONFLICT DO NOTHING").Returning("NULL").Exec(ctx); err != nil {
		return fmt.Errorf("store a %T: %w", row, err)
	}
	return nil
}

// SubmissionOfCard returns zero for a card that is not known.
func SubmissionOfCard(ctx context.Context, tx *postgres.Tx, connectorID uuid.UUID, card string) (uuid.UUID, error) {
	return findID(ctx, tx, `SELECT submission_id FROM cards WHERE connector_id = ? AND card = ?`, connectorID, card)
}

// SubmissionOfReference returns zero for a reference that no CRM was sent, or whose person has been erased.
func SubmissionOfReference(ctx context.Context, tx *postgres.Tx, reference uuid.UUID) (uuid.UUID, error) {
	return findID(ctx, tx, `SELECT submission_id FROM sent_submissions WHERE reference = ?`, reference)
}

// PersonOf returns zero for a submission that has no person.
func PersonOf(ctx context.Context, tx *postgres.Tx, submissionID uuid.UUID) (uuid.UUID, error) {
	return findID(ctx, tx, `SELECT person_id FROM senders WHERE submission_id = ?`, submissionID)
}

func findID(ctx context.Context, tx *postgres.Tx, query string, args ...any) (uuid.UUID, error) {
	var id uuid.UUID
	err := tx.NewRaw(query, args...).Scan(ctx, &id)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return uuid.Nil, fmt.Errorf("look up what a CRM has: %w", err)
	}
	return id, nil
}

// SubmissionsOf returns a person's submissions.
func SubmissionsOf(ctx context.Context, tx *postgres.Tx, personID uuid.UUID) ([]uuid.UUID, error) {
	var submissions []uuid.UUID
	err := tx.NewRaw(`SELECT submission_id FROM senders WHERE person_id = ?`, personID).Scan(ctx, &submissions)
	if err != nil {
		return nil, fmt.Errorf("find the person's submissions: %w", err)
	}
	return submissions, nil
}

// Holder is one CRM, with all that it has of one person.
type Holder struct {
	ConnectorID uuid.UUID
	PersonID    uuid.UUID
	Known       connector.Known
	// SubmissionID is the oldest of the person's submissions that the CRM has.
	SubmissionID uuid.UUID
	// SentAs are the people under whose pseudonyms it was sent them.
	SentAs []uuid.UUID
}

const selectHeld = `
	SELECT held.connector_id, held.submission_id, held.reference, held.sent_as, held.card,
		coalesce((SELECT person_id FROM senders WHERE submission_id = held.submission_id), held.sent_as) AS person_id
	FROM (
		SELECT connector_id, submission_id, created_at, reference, sent_as, '' AS card
		FROM sent_submissions
		WHERE submission_id = ANY (?submission_ids)
		UNION ALL
		SELECT connector_id, submission_id, created_at, NULL, NULL, card
		FROM cards
		WHERE submission_id = ANY (?submission_ids)
	) held
	ORDER BY held.created_at, held.reference`

// HoldersOf returns a [Holder] for each CRM and person among some submissions.
func HoldersOf(ctx context.Context, tx *postgres.Tx, submissions []uuid.UUID) ([]*Holder, error) {
	var rows []struct {
		ConnectorID, SubmissionID, Reference, SentAs, PersonID uuid.UUID
		Card                                                   string
	}
	args := postgres.Args{"submission_ids": postgres.Keys(submissions)}
	if err := tx.NewRaw(selectHeld, args).Scan(ctx, &rows); err != nil {
		return nil, fmt.Errorf("find the CRMs that have the submissions: %w", err)
	}

	var holders []*Holder
	byKey := map[[2]uuid.UUID]*Holder{}
	for _, row := range rows {
		key := [2]uuid.UUID{row.ConnectorID, row.PersonID}
		holder := byKey[key]
		if holder == nil {
			holder = &Holder{ConnectorID: row.ConnectorID, PersonID: row.PersonID, SubmissionID: row.SubmissionID}
			byKey[key] = holder
			holders = append(holders, holder)
		}
		if row.Card != "" {
			holder.Known.Cards = append(holder.Known.Cards, row.Card)
			continue
		}
		holder.Known.References = append(holder.Known.References, row.Reference)
		if !slices.Contains(holder.SentAs, row.SentAs) {
			holder.SentAs = append(holder.SentAs, row.SentAs)
		}
	}
	return holders, nil
}

// HoldersOfPerson is [HoldersOf] all of a person's submissions.
func HoldersOfPerson(ctx context.Context, tx *postgres.Tx, personID uuid.UUID) ([]*Holder, error) {
	submissions, err := SubmissionsOf(ctx, tx, personID)
	if err != nil {
		return nil, err
	}
	return HoldersOf(ctx, tx, submissions)
}

// KnownTo returns what one CRM has of a person.
func KnownTo(ctx context.Context, tx *postgres.Tx, connectorID, personID uuid.UUID) (connector.Known, error) {
	holders, err := HoldersOfPerson(ctx, tx, personID)
	if err != nil {
		return connector.Known{}, err
	}
	for _, holder := range holders {
		if holder.ConnectorID == connectorID {
			return holder.Known, nil
		}
	}
	return connector.Known{}, nil
}

// Link is a card as an operator sees it.
type Link struct {
	Card

	ConnectorName string
	// URL is empty if the CRM's address for the card is not known.
	URL string
}

// maxLinks bounds the answer for somebody who has very many cards.
const maxLinks = 100

// Links returns a person's latest cards, newest first. It leaves out those of a deleted connector.
func Links(ctx context.Context, tx *postgres.Tx, vendors connector.Table, personID uuid.UUID) ([]Link, error) {
	submissions, err := SubmissionsOf(ctx, tx, personID)
	if err != nil {
		return nil, err
	}
	var own []Card
	err = tx.NewSelect().Model(&own).
		Where("submission_id = ANY (?)", postgres.Keys(submissions)).
		Order("created_at DESC").
		Limit(maxLinks).
		Scan(ctx)
	if err != nil {
		return nil, fmt.Errorf("load the person's cards: %w", err)
	}
	connectors, err := configcopy.All(ctx, tx, facts.ConnectorConfig)
	if err != nil {
		return nil, fmt.Errorf("load the connectors: %w", err)
	}

	var links []Link
	for _, card := range own {
		for _, row := range connectors {
			if row.ID != card.ConnectorID {
				continue
			}
			link := Link{Card: card, ConnectorName: row.Config.Name}
			if crm := vendors.Find(row.Config.Kind).CRM; crm != nil && crm.CardURL != nil {
				link.URL = crm.CardURL(row.Config.Settings, card.Card)
			}
			links = append(links, link)
		}
	}
	return links, nil
}
