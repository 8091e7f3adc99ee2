package hooks

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"errors"
	"strings"
	"time"
	"unicode"

	"github.com/google/uuid"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"cortex/internal/connectors/accounts"
	"cortex/internal/connectors/arrivals"
	"cortex/internal/connectors/inbound"
	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/postgres"
)

const maxWord = 200

// word is an id or a stage, which a CRM may give as a text or as a number.
type word string

func (w *word) UnmarshalJSON(raw []byte) error {
	if json.Unmarshal(raw, (*string)(w)) != nil {
		return json.Unmarshal(raw, (*json.Number)(w))
	}
	*w = word(strings.TrimSpace(string(*w)))
	return nil
}

// readCard takes a CRM's report, signed by Standard Webhooks with the secret of its deliveries.
func (h Hooks) readCard(account *accounts.Account, request inbound.Request) ([]arrivals.Arrival, error) {
	verifier, err := standardwebhooks.NewWebhook(account.Secrets[facts.SigningSecret])
	if err != nil {
		return nil, err
	}
	if err := verifier.Verify(request.Body, request.Header); err != nil {
		return nil, fault.Unauthenticated.Errorf(
			"the webhook-id, webhook-timestamp and webhook-signature headers do not prove this call",
		)
	}
	var report struct {
		Type      string
		Timestamp time.Time
		Data      struct {
			Card, Stage word
			Reference   uuid.UUID
		}
	}
	if json.Unmarshal(request.Body, &report) != nil {
		return nil, fault.BadInput.Errorf(
			"the body must be JSON, with a timestamp in RFC 3339 and a reference that is a UUID",
		)
	}
	card, stage := facts.CardRef{
		System: account.Settings["system"],
		Card:   string(report.Data.Card),
	}, string(
		report.Data.Stage,
	)
	if card.Card == "" || max(len(card.Card), len(stage)) > maxWord ||
		strings.ContainsFunc(card.Card+stage, unicode.IsControl) {
		return nil, fault.BadInput.Errorf(
			"data.card is required, and it and data.stage are one line of at most %d bytes",
			maxWord,
		)
	}

	if card.Namespace, err = h.Accounts.CardNamespace(request.Context(), account); err != nil {
		return nil, err
	}
	arrival := arrivals.Arrival{
		ID: h.Desk.ID(account.Tenant, account.ID.String(), request.Header.Get(standardwebhooks.HeaderWebhookID)),
	}
	var fact broker.Fact
	switch {
	case report.Type == "card.created":
		created := facts.Card{CardRef: card, Stage: stage}
		if err := h.findSubject(request, account, report.Data.Reference, &created); err != nil {
			return nil, err
		}
		fact, arrival.SubmissionID = facts.CardCreated.With(created), created.SubmissionID
	case report.Type == "card.moved" && stage != "":
		at := cmp.Or(report.Timestamp, time.Now())
		if at.After(time.Now()) { // or it would stay the latest, whatever came after
			at = time.Now()
		}
		fact = facts.CardMoved.With(facts.Move{CardRef: card, MoveID: arrival.ID, MovedAt: at, Stage: stage})
	default:
		return nil, fault.BadInput.Errorf("type must be card.created, or card.moved with data.stage")
	}
	arrival.Facts = func() ([]broker.Fact, error) { return []broker.Fact{fact}, nil }
	return []arrivals.Arrival{arrival}, nil
}

// findSubject is the only way from a card to its lead: the delivery that the card was made from.
func (h Hooks) findSubject(
	request inbound.Request,
	account *accounts.Account,
	reference uuid.UUID,
	card *facts.Card,
) error {
	err := h.Desk.DB.InTenant(request.Context(), account.Tenant, func(tx *postgres.Tx) error {
		return tx.NewRaw(`SELECT d.lead_id, submission_id, person_id FROM deliveries d JOIN senders USING (submission_id) WHERE id = ? AND connector_id = ?`,
			reference, account.ID).
			Scan(request.Context(), &card.LeadID, &card.SubmissionID, &card.PersonID)
	})
	if errors.Is(err, sql.ErrNoRows) {
		return fault.BadInput.Errorf(
			"data.reference is not that of a submission that this CRM was sent in the last 90 days",
		)
	}
	return err
}
