package records

import (
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
)

func TestOnlyANewRefusalOfABannerIsStored(t *testing.T) {
	t.Parallel()
	refusesAds := facts.Consent{Analytics: facts.Granted, Ads: facts.Denied}
	refusesBoth := facts.Consent{Analytics: facts.Denied, Ads: facts.Denied}

	require.Equal(t, []facts.ConsentPart{facts.Analytics, facts.Ads}, newlyRefused(facts.Unanswered, refusesBoth))
	require.Equal(t, []facts.ConsentPart{facts.Analytics}, newlyRefused(refusesAds, refusesBoth))
	require.Empty(t, newlyRefused(refusesBoth, refusesAds))
}
