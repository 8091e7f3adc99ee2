package admission_test

import (
	"context"
	"testing"
	"testing/synctest"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/platform/admission"
)

var aurora, boreal = uuid.New(), uuid.New()

// line queues named waiters in order, and reports who has been served.
type line struct {
	semaphore *admission.Semaphore
	served    chan string
}

func newLine(capacity, share int64) line {
	return line{admission.NewSemaphore(capacity, share), make(chan string, 100)}
}

func (l line) join(ctx context.Context, name string, tenant uuid.UUID, amount int64) {
	go func() {
		if l.semaphore.Acquire(ctx, tenant, amount) == nil {
			l.served <- name
		}
	}()
	synctest.Wait()
}

// newlyServed returns those who have been served since it was last called.
func (l line) newlyServed() []string {
	synctest.Wait()
	var names []string
	for len(l.served) > 0 {
		names = append(names, <-l.served)
	}
	return names
}

func TestTenantsTakeTurnsHoweverManyEachHasWaiting(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		l := newLine(10, 10)
		require.True(t, l.semaphore.TryAcquire(aurora, 6))
		for _, name := range []string{"a1", "a2", "a3"} {
			l.join(t.Context(), name, aurora, 6)
		}
		l.join(t.Context(), "b1", boreal, 6)
		l.join(t.Context(), "b2", boreal, 6)

		holder := aurora
		for _, next := range []string{"a1", "b1", "a2", "b2", "a3"} {
			l.semaphore.Release(holder, 6)
			require.Equal(t, []string{next}, l.newlyServed())
			holder = map[byte]uuid.UUID{'a': aurora, 'b': boreal}[next[0]]
		}
	})
}

func TestATenantAtItsShareHoldsNobodyElseUp(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		l := newLine(10, 5)
		l.join(t.Context(), "a1", aurora, 5)
		l.join(t.Context(), "a2", aurora, 1)
		l.join(t.Context(), "b1", boreal, 5)

		require.Equal(t, []string{"a1", "b1"}, l.newlyServed())
	})
}

func TestSmallAmountsDoNotOvertakeALargeOneUntilItGivesUp(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		l := newLine(10, 10)
		require.True(t, l.semaphore.TryAcquire(aurora, 1))
		ctx, giveUp := context.WithCancel(t.Context())
		l.join(ctx, "large", boreal, 10)
		l.join(t.Context(), "small", aurora, 1)
		require.False(t, l.semaphore.TryAcquire(uuid.New(), 1))
		require.Empty(t, l.newlyServed())

		giveUp()

		require.Equal(t, []string{"small"}, l.newlyServed())
		require.True(t, l.semaphore.TryAcquire(boreal, 8), "the one who gave up holds nothing")
	})
}
