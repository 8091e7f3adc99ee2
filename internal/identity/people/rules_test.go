package people

import (
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
	"cortex/internal/identity/matching"
	"cortex/internal/shared/pii"
)

func TestAnOperatorsMergeConfirmsOnlyTheFormsOfASideThatHadNoFullName(t *testing.T) {
	t.Parallel()
	ana, bruno := uuid.UUID{1}, uuid.UUID{2}
	sent := func(second byte, home uuid.UUID) Submission {
		return Submission{ID: uuid.UUID{10, second}, HomeID: home, CreatedAt: time.Unix(int64(second), 0)}
	}
	named, guess, nameless, afterwards := sent(1, ana), sent(2, ana), sent(3, bruno), sent(5, bruno)
	merge := LineageStep{PersonID: ana, OtherID: bruno, CreatedAt: time.Unix(4, 0)}

	confirmed := confirmedBy(
		[]LineageStep{merge},
		[]Submission{named, guess, nameless, afterwards},
		map[uuid.UUID]matching.Profile{named.ID: {Names: []pii.Text{"Ana Lima"}}},
	)

	require.Equal(t, map[uuid.UUID]bool{nameless.ID: true}, confirmed)
}

func TestDroppingGrantsKeepsRefusalsAndOtherParts(t *testing.T) {
	t.Parallel()
	row := Submission{ConsentAnalytics: facts.Granted, ConsentAds: facts.Denied}

	row.DropGrants(facts.Ads)
	require.Equal(t, Submission{ConsentAnalytics: facts.Granted, ConsentAds: facts.Denied}, row)

	row.DropGrants(facts.Analytics, facts.Ads)
	require.Equal(t, Submission{ConsentAnalytics: facts.Absent, ConsentAds: facts.Denied}, row)
}
