package admission_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/platform/admission"
)

func TestASlowReaderIsCutOffOnlyForAnotherTenant(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		reading, nextComesAfter time.Duration
		next                    uuid.UUID
		wantCut                 bool
		wantErr                 error
	}{
		"another tenant is waiting": {reading: time.Minute, next: boreal, wantCut: true},
		"another tenant comes later": {
			reading: time.Minute, nextComesAfter: 30 * time.Second, next: boreal,
			wantCut: true,
		},
		"only its own tenant waits":     {reading: time.Minute, next: aurora, wantErr: admission.ErrBusy},
		"the answer is read in time":    {reading: limits.Wait/2 - time.Second, next: boreal},
		"nobody waits while it is read": {reading: time.Minute, nextComesAfter: 2 * time.Minute, next: boreal},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			synctest.Test(t, func(t *testing.T) {
				gate := admission.NewGate(limits)
				slow, err := gate.Enter(aurora)
				require.NoError(t, err)
				require.NoError(t, slow.Run(t.Context(), limits.MaxLarge, lasting(0)))
				wasCut := make(chan bool, 1)
				go func() {
					defer slow.Leave()
					connection, cut := context.WithCancel(t.Context())
					defer cut()
					slow.Send(func() { wasCut <- lasting(test.reading)(connection) != nil }, cut)
				}()
				time.Sleep(test.nextComesAfter)

				require.ErrorIs(t, run(t.Context(), gate, test.next, limits.MaxLarge, lasting(0)), test.wantErr)
				require.Equal(t, test.wantCut, <-wasCut)
			})
		})
	}
}
