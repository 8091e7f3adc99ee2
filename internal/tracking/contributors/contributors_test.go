package contributors_test

import (
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/tracking/contributors"
)

func TestASetRemembersItsContributorsUntilTheyAreTooMany(t *testing.T) {
	t.Parallel()
	ana, rui := uuid.New(), uuid.New()
	common := contributors.Common()
	var full contributors.Set
	for range contributors.Max {
		full = full.With(uuid.New())
	}
	require.Len(t, full, contributors.Max)

	for name, test := range map[string]struct{ got, want contributors.Set }{
		"a second contributor":        {contributors.Set{ana}.With(rui), contributors.Set{ana, rui}},
		"the same one again":          {full.With(full[0]), full},
		"an unknown sender":           {contributors.Set{ana}.With(uuid.Nil), contributors.Set{ana}},
		"one too many":                {full.With(ana), common},
		"a common text takes no more": {common.With(ana), common},
		"a union": {
			contributors.Set{ana}.Union(contributors.Set{rui, ana}),
			contributors.Set{ana, rui},
		},
		"a union with a common text":    {contributors.Set{ana}.Union(common), common},
		"one of two is erased":          {contributors.Set{ana, rui}.Without(ana), contributors.Set{rui}},
		"the last is erased":            {contributors.Set{ana}.Without(ana), contributors.Set{}},
		"nothing empties a common text": {common.Without(ana, uuid.Nil), common},
	} {
		require.Equal(t, test.want, test.got, name)
	}
}
