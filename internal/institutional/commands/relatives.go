package commands

import (
	"context"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/token"
	"cortex/internal/shared/pii"
)

// maxRejections is a full page of candidates. The tenant's forms wait while identity applies them.
const maxRejections = 200

// RejectRelatives asks identity to reject these merge candidates, and no others.
func (s Sender) RejectRelatives(
	ctx context.Context, author token.Caller, reason pii.Text, candidates []uuid.UUID,
) (*Command, error) {
	if len(candidates) == 0 {
		return nil, fault.BadInput.Errorf("name at least one merge candidate")
	}
	if len(candidates) > maxRejections {
		return nil, fault.LimitExceeded.Errorf("at most %d merge candidates can be rejected at once", maxRejections)
	}
	return s.Send(ctx, author, reason, func(request facts.Request) broker.Fact {
		return facts.RelativesRejectionRequested.With(
			facts.RelativesRejection{Request: request, CandidateIDs: candidates},
		)
	})
}
