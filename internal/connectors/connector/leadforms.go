package connector

import (
	"context"
	"time"

	"cortex/internal/connectors/inbound"
	"cortex/internal/facts"
)

// QuestionMapKey is the setting of a lead form's connector that says where its questions go.
const QuestionMapKey = "questions"

// LeadForms is how to get the leads of an ad platform's own forms.
type LeadForms struct {
	Channel facts.Channel

	// Fetch reads a lead that a notice of the kind [inbound.AdLeadNamed] gave only by its id. It returns an
	// *outbound.Error if the platform does not give it, and is then called again.
	Fetch func(ctx context.Context, account Account, leadID string) (inbound.Notice, error)
	// List returns a page of the leads that were made after a time. The cursor is empty for the first page, and the
	// last page has no more. It is nil if the platform gives no old leads.
	List func(ctx context.Context, account Account, since time.Time, cursor string) (Page, error)
	// KeptFor is how long the platform gives a lead to Fetch and List.
	KeptFor time.Duration
}
