package crm

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
	"cortex/internal/shared/pipelines"
)

func TestALeadReachesEachStateOnceAndOnlyAfterItWasSent(t *testing.T) {
	t.Parallel()
	march := func(day int) time.Time { return time.Date(2027, time.March, day, 0, 0, 0, 0, time.UTC) }
	lanes := pipelines.Map{{Lanes: []facts.Lane{
		{ExternalID: "NEW", State: facts.NewState},
		{ExternalID: "CALLED", State: facts.ContactedState},
		{ExternalID: "WROTE", State: facts.ContactedState},
		{ExternalID: "EXAM", State: facts.QualifiedState},
		{ExternalID: "WON", State: facts.EnrolledState},
		{ExternalID: "LOSE", State: facts.LostState},
	}}}
	var history []position
	for i, stage := range []string{"LOSE", "NEW", "CALLED", "unmapped", "EXAM", "WROTE", "WON"} {
		history = append(history, position{Stage: stage, At: march(i + 1)})
	}

	want := []facts.FirstReach{{State: facts.ContactedState, At: march(3)}, {State: facts.QualifiedState, At: march(5)}}
	require.Equal(t, want, statesReached(history, lanes, march(2)))
}
