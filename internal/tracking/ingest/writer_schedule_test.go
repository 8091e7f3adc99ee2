package ingest

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
)

var tenantA, tenantB = uuid.UUID{'a'}, uuid.UUID{'b'}

// waitingPayload has no visitor key if browser is "".
func waitingPayload(tenant uuid.UUID, browser string, channel facts.Channel, events []Event) *Payload {
	payload := &Payload{Tenant: tenant, Channel: channel, Events: events}
	if browser != "" {
		payload.KeyHash = []byte(tenant.String() + browser)
	}
	return payload
}

func views(tenant uuid.UUID, browser string, count int) *Payload {
	return waitingPayload(tenant, browser, facts.Web, make([]Event, count))
}

func form(tenant uuid.UUID, browser string, channel facts.Channel) *Payload {
	return waitingPayload(tenant, browser, channel, []Event{{Form: &Form{}}})
}

func copies(count int, payload *Payload) []*Payload { return slices.Repeat([]*Payload{payload}, count) }

// span returns the positions from first up to, but not including, end.
func span(first, end int) (positions []int) {
	for position := first; position < end; position++ {
		positions = append(positions, position)
	}
	return positions
}

func TestNextBatch(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		waiting      []*Payload
		lastWasForms bool
		want         []int
		wantForms    bool
	}{
		"all that fits goes together": {
			waiting: []*Payload{views(tenantA, "1", 1), views(tenantB, "1", 100), views(tenantA, "2", 0)},
			want:    []int{0, 1, 2},
		},
		"a lone tenant gets the whole transaction": {
			waiting: copies(50, views(tenantA, "", 100)),
			want:    span(0, 20),
		},
		"a tenant's page views do not wait behind another's": {
			waiting: append(copies(50, views(tenantA, "", 100)), views(tenantB, "", 100)),
			want:    append(span(0, 19), 50),
		},
		"two floods get equal numbers of events": {
			waiting: slices.Concat(copies(50, views(tenantA, "", 100)), copies(200, views(tenantB, "", 10))),
			want:    slices.Concat(span(0, 10), span(50, 150)),
		},
		"forms go first, and alone": {
			waiting: append(
				copies(50, views(tenantA, "", 100)),
				form(tenantA, "", facts.Web),
				form(tenantB, "", facts.Webhook),
			),
			want: []int{50, 51}, wantForms: true,
		},
		"page views get every other transaction": {
			waiting: []*Payload{form(tenantA, "", facts.Web), views(tenantB, "", 1)}, lastWasForms: true,
			want: []int{1},
		},
		"forms go again when nothing else waits": {
			waiting: []*Payload{form(tenantA, "", facts.Web)}, lastWasForms: true,
			want: []int{0}, wantForms: true,
		},
		"a flood of forms holds up no other tenant, webhook or contact": {
			waiting: append(copies(500, form(tenantA, "", facts.Web)),
				form(tenantB, "", facts.Web), form(tenantA, "", facts.Webhook), form(tenantA, "", facts.WhatsApp)),
			want: append(span(0, 197), 500, 501, 502), wantForms: true,
		},
		"a form brings its own browser's page views": {
			waiting: []*Payload{views(tenantA, "1", 1), views(tenantA, "2", 1), form(tenantA, "2", facts.Webhook)},
			want:    []int{1, 2}, wantForms: true,
		},
		"a flood that rides on a form gets only that form's turn": {
			waiting: append(
				copies(50, views(tenantA, "1", 100)),
				form(tenantA, "1", facts.Web),
				form(tenantB, "", facts.Web),
			),
			want: append(span(0, 20), 51), wantForms: true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			chosen, isForms := nextBatch(test.waiting, test.lastWasForms)
			require.Equal(t, test.want, chosen)
			require.Equal(t, test.wantForms, isForms)
		})
	}
}

func TestEveryPayloadIsTakenOnceAndInItsBrowsersOrder(t *testing.T) {
	t.Parallel()
	for seed := range uint64(200) {
		random, q := rand.New(rand.NewPCG(seed, 0)), newQueue()
		sent, taken := map[string][]*request{}, map[string][]*request{}
		take := func() {
			for _, r := range q.take() {
				taken[string(r.payload.KeyHash)] = append(taken[string(r.payload.KeyHash)], r)
			}
		}
		for range 60 {
			tenant, browser := []uuid.UUID{tenantA, tenantB}[random.IntN(2)], strconv.Itoa(random.IntN(3))
			kinds := []*Payload{
				views(tenant, browser, 1), views(tenant, browser, maxBatchWeight/3),
				form(tenant, browser, facts.Web), form(tenant, browser, facts.Webhook),
			}
			r := &request{payload: kinds[random.IntN(len(kinds))]}
			q.add(r)
			sent[string(r.payload.KeyHash)] = append(sent[string(r.payload.KeyHash)], r)
			if random.IntN(10) == 0 {
				take()
			}
		}
		for range q.len() {
			take()
		}

		for browser, inOrder := range sent {
			require.True(t, slices.Equal(inOrder, taken[browser]), "seed %d, browser %s", seed, browser)
		}
	}
}

func TestOnlyABusyCommitterWaitsForMoreRequestsAndNeverForAllItsCallers(t *testing.T) {
	t.Parallel()
	for callers, want := range map[int]int{1: 0, 7: 0, 8: 7, 16: 14, 32: 28, 1000: amplyShared} {
		require.Equal(t, want, worthGathering(callers), "after %d callers", callers)
	}
}
