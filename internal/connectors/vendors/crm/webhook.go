package crm

import (
	"context"
	"encoding/json"
	"strings"
	"time"
	"unicode"

	"github.com/google/uuid"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"cortex/internal/connectors/connector"
	"cortex/internal/connectors/inbound"
	"cortex/internal/platform/fault"
)

const maxLabelBytes = 200

// report is what a CRM says about one of its cards.
type report struct {
	Type      string
	Timestamp time.Time
	Data      struct {
		Card      label
		Stage     label
		Reference uuid.UUID
	}
}

// label is a card's id or a stage, which a CRM may give as a string or as a number.
type label string

func (l *label) UnmarshalJSON(raw []byte) error {
	var text string
	if json.Unmarshal(raw, &text) == nil {
		*l = label(strings.TrimSpace(text))
		return nil
	}
	return json.Unmarshal(raw, (*json.Number)(l))
}

func (l label) isOneShortLine() bool {
	return len(l) <= maxLabelBytes && !strings.ContainsFunc(string(l), unicode.IsControl)
}

func receive(_ context.Context, account connector.Account, request inbound.Request) ([]inbound.Notice, error) {
	if err := verify(account, request); err != nil {
		return nil, err
	}

	var reported report
	if err := json.Unmarshal(request.Body, &reported); err != nil {
		return nil, fault.BadInput.Errorf(
			"the body must be JSON, with a timestamp in RFC 3339 and a reference that is a UUID")
	}
	kind, err := reported.check()
	if err != nil {
		return nil, err
	}
	card := inbound.Card{
		ReportID:  request.Header.Get(standardwebhooks.HeaderWebhookID),
		System:    account.Settings[keySystem],
		ID:        string(reported.Data.Card),
		Stage:     string(reported.Data.Stage),
		Reference: reported.Data.Reference,
	}
	return []inbound.Notice{{Kind: kind, At: reported.Timestamp, Card: card}}, nil
}

// check returns the kind of a report that is complete.
func (r report) check() (inbound.Kind, error) {
	switch {
	case r.Data.Card == "" || !r.Data.Card.isOneShortLine() || !r.Data.Stage.isOneShortLine():
		return "", fault.BadInput.Errorf(
			"data.card is required, and it and data.stage are one line of at most %d bytes", maxLabelBytes)
	case r.Type == "card.created":
		return inbound.CardCreated, nil
	case r.Type == "card.moved" && r.Data.Stage != "":
		return inbound.CardMoved, nil
	default:
		return "", fault.BadInput.Errorf("type must be card.created, or card.moved with data.stage")
	}
}
