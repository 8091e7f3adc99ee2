package attribution

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAPageOnAPlatformDoesNotMakeThePlatformTheTenants(t *testing.T) {
	t.Parallel()
	own := NewSites([]string{"https://sites.google.com", "https://vestibular.aurora.edu.br"})

	require.Equal(t, Origin{Source: "google", Medium: organicMedium}, own.referral("www.google.com"))
	require.Equal(t, Origin{Source: "gmail", Medium: emailMedium}, own.referral("mail.google.com"))
	require.Zero(t, own.referral("sites.google.com"))
	require.Zero(t, own.referral("www.aurora.edu.br"))
}
