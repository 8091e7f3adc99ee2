// Package ads speaks to the ad platforms' conversion APIs. It decides nothing about
// consent: whatever it is given may be sent.
package ads

import (
	"context"
	"time"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/shared/pii"
)

// Kind is what happened.
type Kind string

// The kinds. A Test must never count as a conversion.
const (
	Lead     Kind = "lead"
	Purchase Kind = "purchase"
	Test     Kind = "test"
)

// Conversion is one event, before any platform's spelling.
type Conversion struct {
	// ID is the same on every attempt.
	ID   uuid.UUID
	Kind Kind
	At   time.Time
	// URL is the page, if it happened on one.
	URL      string
	Campaign facts.Campaign
	// Pseudonym is what this destination alone knows the person by: 32 hexadecimal digits.
	Pseudonym string

	// ForAds is false with consent to analytics alone. The rest of this group is then empty.
	ForAds bool
	Name   pii.Text
	// Emails are in lower case, and Phones in E.164. The best is first.
	Emails, Phones []pii.Text
	// Clicks are by parameter, such as fbclid.
	Clicks map[string]Click

	// Sale is zero unless it is a Purchase.
	Sale facts.Sale
}

// Click is an ad platform's id for a click, and when it was first seen.
type Click struct {
	ID string
	At time.Time
}

// Platform is one account at one platform.
type Platform interface {
	Limits() Limits
	// Send takes at most a batch, and delivers all of it or returns an *outbound.Error.
	Send(ctx context.Context, conversions []Conversion) error
}

// Limits are a platform's rules.
type Limits struct {
	Batch  int
	MaxAge time.Duration
	// Needs is the consent without which it gets nothing.
	Needs facts.ConsentPart
}
