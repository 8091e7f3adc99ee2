package ingest

import (
	"cmp"
	"slices"
	"time"

	"github.com/google/uuid"

	"cortex/internal/facts"
)

const (
	// maxBatchWeight is how much one transaction holds, in plain events.
	maxBatchWeight = 2000
	// formWeight is about how many plain events cost the database as much as one form.
	formWeight = 10

	// busyCallers is how many callers at once make a committer busy.
	busyCallers = 8
	// amplyShared is how many requests make a transaction's own cost a small part of theirs.
	amplyShared = 32
	// maxGathering is the longest that a busy committer waits for more requests.
	maxGathering = 5 * time.Millisecond
)

// worthGathering returns how many requests to wait for after a commit, given how many callers were in it or behind it.
//
// A transaction costs about as much as five requests, whatever it holds. So a busy committer lets most of its callers
// come back, and not all, since some never will. One that is not busy waits for nobody.
func worthGathering(callers int) int {
	if callers < busyCallers {
		return 0
	}
	return min(callers*7/8, amplyShared)
}

// flow is a series of payloads that are stored in the order in which they arrived.
// Flows take turns, so a long one does not hold up a short one.
type flow struct {
	tenant  uuid.UUID
	channel facts.Channel
	forms   bool
}

// nextBatch chooses which of the waiting payloads the next transaction stores. It is given
// them in the order of their arrival, and returns the positions of the chosen ones, ascending.
//
//   - A transaction holds either flows of forms or flows of page views, so a form never fails
//     or waits because of the page views beside it. When both are waiting, they alternate.
//   - The flows of that kind get equal parts of the transaction.
//   - No payload is stored before an earlier one of the same browser.
func nextBatch(waiting []*Payload, lastWasForms bool) (chosen []int, isForms bool) {
	flows := flowsOf(waiting)
	hasForms := slices.ContainsFunc(flows, func(f flow) bool { return f.forms })
	hasPageViews := slices.ContainsFunc(flows, func(f flow) bool { return !f.forms })
	isForms = hasForms && (!hasPageViews || !lastWasForms)

	type candidate struct {
		position int
		// ahead is the weight of the earlier payloads of its own flow.
		ahead int
	}
	var candidates []candidate
	flowWeights := map[flow]int{}
	for position, own := range flows {
		if own.forms == isForms && flowWeights[own] < maxBatchWeight {
			candidates = append(candidates, candidate{position: position, ahead: flowWeights[own]})
			flowWeights[own] += waiting[position].weight()
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.ahead, b.ahead) })

	batchWeight := 0
	for _, next := range candidates {
		if batchWeight >= maxBatchWeight {
			break
		}
		chosen = append(chosen, next.position)
		batchWeight += waiting[next.position].weight()
	}
	slices.Sort(chosen)
	return chosen, isForms
}

// flowsOf returns the flow of each payload. When a browser has a form waiting, all of its payloads
// join that form's flow. The form then follows the page view that gave it its campaign, and
// does not wait for the page views of other browsers.
func flowsOf(waiting []*Payload) []flow {
	formFlows := map[string]flow{} // by the visitor key's hash, which is different in each tenant
	for _, payload := range waiting {
		if payload.hasForm() && payload.KeyHash != nil {
			formFlows[string(payload.KeyHash)] = flow{tenant: payload.Tenant, channel: payload.Channel, forms: true}
		}
	}

	flows := make([]flow, len(waiting))
	for i, payload := range waiting {
		own, found := formFlows[string(payload.KeyHash)]
		if !found {
			own = flow{tenant: payload.Tenant, channel: payload.Channel, forms: payload.hasForm()}
		}
		flows[i] = own
	}
	return flows
}

func (v *Payload) hasForm() bool { return v.form() != nil }

// weight is the part of a transaction that the payload takes. One that only records a refusal counts as one event.
func (v *Payload) weight() int {
	if v.hasForm() {
		return formWeight
	}
	return max(len(v.Events), 1)
}
