// Package inbound authenticates and reads the webhooks of WhatsApp and the checkouts. It stores nothing.
package inbound

import (
	"net/http"
	"time"

	"cortex/internal/facts"
	"cortex/internal/shared/pii"
)

// Request is a webhook's call, with its whole body.
type Request struct {
	*http.Request

	Body []byte
}

// Reader returns what a call says, which may be nothing that Cortex keeps. It
// returns a fault.Unauthenticated unless the call proves itself with the connector's
// secrets, and a fault.BadInput that names the cause if it cannot be read.
type Reader func(request Request, secrets map[string]string) ([]Notice, error)

// Kind is what a notice tells of.
type Kind string

// The kinds.
const (
	Message  Kind = "message"
	Approval Kind = "approval"
	Refund   Kind = "refund"
)

// Notice is one thing that happened outside.
type Notice struct {
	Kind Kind
	// At is by the sender's clock, or zero.
	At     time.Time
	Person []pii.Field
	// Campaign and Params say which ad or link brought the person, where the sender knows.
	Campaign facts.Campaign
	Params   map[string]string
	// Sale is zero for a Message. Its OrderID is the same in an approval, its repeats and its refund.
	Sale facts.Sale
}
