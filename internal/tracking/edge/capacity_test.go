package edge

import (
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"
)

func TestBudgetAdmits(t *testing.T) {
	t.Parallel()
	limit := budget{shared: 120, reserved: 5}
	for _, test := range []struct {
		name              string
		held, total, more int
		want              bool
	}{
		{"a lone tenant reaches half", 59, 59, 1, true},
		{"and stops there", 60, 60, 1, false},
		{"a second one reaches what is left free", 29, 89, 1, true},
		{"and stops there too", 30, 90, 1, false},
		{"the larger of two is refused first", 50, 80, 1, false},
		{"while the smaller goes on", 30, 80, 1, true},
		{"a large request needs more room", 30, 80, 10, false},
		{"the reserve holds when nothing is free", 4, 500, 1, true},
		{"whatever the request's size", 0, 500, 200, true},
		{"but nothing beyond it does", 5, 500, 1, false},
	} {
		require.Equal(t, test.want, limit.admits(test.held, test.total, test.more), test.name)
	}
}

func TestNoNumberOfFloodsTakesATenantsReserveAndAllRoomComesBack(t *testing.T) {
	t.Parallel()
	const tenants = 50
	room := newCapacity(formsBudget, "forms")
	var releases []func()
	fill := func(tenant uuid.UUID) (admitted int) {
		for ; ; admitted++ {
			release, err := room.admit(tenant, 0)
			if err != nil {
				return admitted
			}
			releases = append(releases, release)
		}
	}

	first := uuid.New()
	alone := fill(first)
	for range tenants {
		require.GreaterOrEqual(t, fill(uuid.New()), formsBudget.reserved/requestOverhead)
	}
	require.LessOrEqual(t, len(releases)*requestOverhead, formsBudget.shared+tenants*formsBudget.reserved)

	for _, release := range releases {
		release()
	}
	require.Equal(t, alone, fill(first))
}
