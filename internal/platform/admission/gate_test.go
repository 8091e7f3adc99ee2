package admission_test

import (
	"context"
	"io"
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"cortex/internal/platform/admission"
	"cortex/internal/platform/fault"
)

// The tests run on synctest's clock, so their waits take no time and always end in the same order.
var limits = admission.Limits{
	Requests: 16 << 20, Small: 40, MaxSmall: 10, Large: 100, MaxLarge: 100, Wait: 10 * time.Second,
}

func run(
	ctx context.Context,
	gate *admission.Gate,
	tenant uuid.UUID,
	size int64,
	work func(context.Context) error,
) error {
	request, err := gate.Enter(tenant)
	if err != nil {
		return err
	}
	defer request.Leave()
	return request.Run(ctx, size, work)
}

func lasting(d time.Duration) func(context.Context) error {
	return func(ctx context.Context) error {
		select {
		case <-time.After(d):
		case <-ctx.Done():
		}
		return ctx.Err()
	}
}

// occupy keeps a claim for a while, or until the test ends.
func occupy(ctx context.Context, gate *admission.Gate, size int64, d time.Duration) {
	go func() { _ = run(ctx, gate, aurora, size, lasting(d)) }()
	synctest.Wait()
}

func TestAnOrdinaryRequestNeverWaitsForAnotherTenant(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		gate := admission.NewGate(limits)
		for range 20 {
			occupy(t.Context(), gate, limits.MaxLarge, time.Hour)
			occupy(t.Context(), gate, limits.MaxSmall, time.Hour)
		}
		began := time.Now()

		require.NoError(t, run(t.Context(), gate, boreal, limits.MaxSmall, lasting(0)))
		require.Zero(t, time.Since(began))
	})
}

func TestARequestThatFindsNoRoomIsRefusedAfterTheWait(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		gate := admission.NewGate(limits)
		occupy(t.Context(), gate, 60, time.Hour)
		began := time.Now()

		require.ErrorIs(t, run(t.Context(), gate, aurora, 60, lasting(0)), admission.ErrBusy)
		require.Equal(t, limits.Wait, time.Since(began))
	})
}

func TestATenantWithTooMuchWaitingIsRefusedAtOnce(t *testing.T) {
	t.Parallel()
	gate := admission.NewGate(limits)
	request, err := gate.Enter(aurora)
	require.NoError(t, err)

	_, err = io.ReadAll(request.Body(strings.NewReader(strings.Repeat("x", int(limits.Requests/2)))))
	require.ErrorIs(t, err, admission.ErrBusy)
	_, err = gate.Enter(boreal)
	require.NoError(t, err)

	request.Leave()
	request, err = gate.Enter(aurora)
	require.NoError(t, err)
	_, err = io.ReadAll(request.Body(strings.NewReader(strings.Repeat("x", int(limits.Requests/3)))))
	require.NoError(t, err)
}

func TestWorkThatNeedsMoreThanItClaimed(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		occupied, uses int64
		changes        bool
		runs           int
		reason         string
	}{
		"grows if there is room":            {uses: 90, runs: 1},
		"runs again once there is room":     {occupied: 60, uses: 90, runs: 2},
		"is refused past the limit":         {uses: 101, runs: 1, reason: "too_large"},
		"never runs twice if it is a write": {occupied: 60, uses: 90, changes: true, runs: 1, reason: "answer_lost"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			synctest.Test(t, func(t *testing.T) {
				gate := admission.NewGate(limits)
				occupy(t.Context(), gate, c.occupied, time.Second)

				runs := 0
				err := run(t.Context(), gate, boreal, 1, func(ctx context.Context) error {
					runs++
					if c.changes {
						require.NoError(t, admission.NoRetry(ctx))
					}
					refusal := admission.Use(ctx, c.uses)
					require.Equal(t, refusal != nil, ctx.Err() != nil, "a refusal stops all of the work")
					return nil // the claim's refusal counts even if the work ignores it
				})

				require.Equal(t, c.runs, runs)
				if c.reason == "" {
					require.NoError(t, err)
					return
				}
				var refusal *fault.Error
				require.ErrorAs(t, err, &refusal)
				require.Equal(t, c.reason, refusal.Reason)
			})
		})
	}
}

func TestAnAnswerThatIsBeingSentHoldsOnlyItsOwnSize(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		gate := admission.NewGate(limits)
		slow, err := gate.Enter(aurora)
		require.NoError(t, err)
		require.NoError(t, slow.Run(t.Context(), 100, lasting(0)))

		slow.Shrink(20)

		require.NoError(t, run(t.Context(), gate, boreal, 80, lasting(0)))
		require.ErrorIs(t, run(t.Context(), gate, boreal, 81, lasting(0)), admission.ErrBusy)
	})
}

// Each request holds a claim at one gate while it runs at another, as the gateway does with a subgraph. It guesses
// both sizes wrongly, and its first claim grows only while the second is held. A deadlock would end in ErrBusy.
func TestTwoGatesInARowNeitherDeadlockNorOverfill(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		patient := limits
		patient.Wait = time.Hour
		gateway, subgraph := admission.NewGate(patient), admission.NewGate(patient)
		random := rand.New(rand.NewPCG(1, 2))

		var (
			all   sync.WaitGroup
			inUse atomic.Int64
		)
		for i := range 200 {
			tenant := []uuid.UUID{aurora, boreal}[i%2]
			guess, size := 1+random.Int64N(20), 1+random.Int64N(100)
			all.Go(func() {
				assert.NoError(t, run(t.Context(), gateway, tenant, guess, func(outer context.Context) error {
					return run(outer, subgraph, tenant, guess, func(inner context.Context) error {
						if err := admission.Use(inner, size); err != nil {
							return err
						}
						assert.LessOrEqual(t, inUse.Add(size), limits.Small+limits.Large)
						defer inUse.Add(-size)
						time.Sleep(time.Second)
						return admission.Use(outer, size)
					})
				}))
			})
		}
		all.Wait()

		require.NoError(t, run(t.Context(), gateway, aurora, limits.Large, lasting(0)), "everything was given back")
	})
}
