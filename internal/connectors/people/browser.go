package people

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"cortex/internal/connectors/people/identityapi"
	"cortex/internal/facts"
	"cortex/internal/shared/browserdetails"
)

// BrowserDetails reads what came with a submission, or with a lead's latest form, under one part of consent.
// Identity checks that consent again, and records the read in the access log.
func (r *Reader) BrowserDetails(
	ctx context.Context, ref uuid.UUID, part facts.ConsentPart,
) (browserdetails.Details, error) {
	purpose := identityapi.PurposeAnalytics
	if part == facts.Ads {
		purpose = ForAdvertising
	}
	answer, err := identityapi.RevealBrowser(ctx, r.identity, ref, purpose)
	if err != nil {
		return nil, fmt.Errorf("read the browser's details: %w", err)
	}
	details := browserdetails.Details{}
	for _, detail := range answer.RevealBrowser {
		details[browserdetails.Name(detail.Name)] = detail.Value
	}
	return details, nil
}
