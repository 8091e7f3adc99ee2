package directory

import (
	"context"
	"fmt"
	"slices"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/facts"
	"cortex/internal/identity/accesslog"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/postgres"
)

var errNoAdsConsent = fault.Forbidden.Because("no_ads_consent",
	"that person has not granted consent to ads, so their data cannot be read for advertising")

// AllowedFor returns, in the same order, those of the people whose data may be read for the purpose. Advertising needs
// their consent as it stands now, and not having been asked is no consent. Every read that names a purpose calls it.
func AllowedFor(
	ctx context.Context, tx *postgres.Tx, purpose accesslog.Purpose, people []uuid.UUID,
) ([]uuid.UUID, error) {
	if purpose != accesslog.Advertising || len(people) == 0 {
		return people, nil
	}
	consents, err := postgres.PerOwnerIn[facts.Consent](ctx, tx, people, bun.Safe(consentQuery))
	if err != nil {
		return nil, fmt.Errorf("read consent to ads: %w", err)
	}
	return slices.DeleteFunc(slices.Clone(people), func(person uuid.UUID) bool {
		return !consents[person][0].Grants(facts.Ads)
	}), nil
}
