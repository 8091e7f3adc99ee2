package inbox

import (
	"slices"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/platform/lists"
)

func TestAWindowIsDividedAmongTenantsAndThenAmongTheirLanes(t *testing.T) {
	t.Parallel()
	policy := Policy{LiveWindow: 400, ImportWindow: 200}
	school, college := uuid.New(), uuid.New()
	live := func(tenant uuid.UUID, inFlight int) lane { return lane{TenantID: tenant, InFlight: inFlight} }
	imported := func(tenant uuid.UUID, inFlight int) lane {
		return lane{TenantID: tenant, IsImported: true, LaneID: uuid.New(), InFlight: inFlight}
	}

	for _, test := range []struct {
		name     string
		due      []lane
		wantRoom []int
	}{
		{"a lane alone has the window", []lane{live(school, 0)}, []int{400}},
		{"rows in flight take up room", []lane{live(school, 399)}, []int{1}},
		{"a full lane waits", []lane{live(school, 400)}, []int{}},
		{"another tenant does not wait for it", []lane{live(school, 400), live(college, 0)}, []int{200}},
		{"a form does not wait for an import", []lane{imported(school, 200), live(school, 0)}, []int{400}},
		{"nor does another import", []lane{imported(school, 200), imported(school, 0)}, []int{100}},
		{
			"a second import takes nothing from another tenant",
			[]lane{imported(school, 0), imported(school, 0), imported(college, 0)},
			[]int{50, 50, 100},
		},
		{
			"every one of very many lanes moves",
			slices.Repeat([]lane{imported(school, 0)}, 300),
			slices.Repeat([]int{leastShare}, 300),
		},
	} {
		room := lists.Map(policy.withRoom(test.due), func(l lane) int { return l.Room })
		require.Equal(t, test.wantRoom, room, test.name)
	}
}
