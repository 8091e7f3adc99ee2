package journey

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"cortex/internal/platform/postgres"
)

// recentForms is few enough that a new banner shows in the share within days, and the install check can poll it.
const recentForms = 200

// ConsentShare counts a property's latest forms by the consent that they came with.
type ConsentShare struct {
	Forms int
	// Answered have a yes or a no to either part.
	Answered   int
	GrantedAds int
}

const selectConsentShare = `
	SELECT count(*) AS forms,
		count(*) FILTER (WHERE consent->>'analytics' <> 'absent' OR consent->>'ads' <> 'absent') AS answered,
		count(*) FILTER (WHERE consent->>'ads' = 'granted') AS granted_ads
	FROM (
		SELECT consent FROM submissions
		WHERE property_id = owner.id
		ORDER BY submitted_at DESC
		LIMIT ?
	) latest`

// ConsentShares returns one row for each property.
func (r Reader) ConsentShares(ctx context.Context, properties []uuid.UUID) (map[uuid.UUID][]ConsentShare, error) {
	shares, err := postgres.PerOwner[ConsentShare](ctx, r.DB, r.Tenant, properties, selectConsentShare, recentForms)
	if err != nil {
		return nil, fmt.Errorf("count the forms by consent: %w", err)
	}
	return shares, nil
}
