package admission

import "time"

// recheckInterval is how often a slow answer looks for another tenant that is waiting.
const recheckInterval = 100 * time.Millisecond

// Send calls write, which sends the answer. A caller may read slowly for as long as that costs no other tenant
// anything. But one tenant can fill the large pool. So if a costly answer has taken half of Limits.Wait, and another
// tenant is waiting for that pool, Send calls abort, which must make write return. It never calls abort after it has
// returned.
func (r *Request) Send(write, abort func()) {
	if r.claim == nil || r.claim.pool != r.gate.large {
		write()
		return
	}
	written := make(chan struct{})
	watched := make(chan struct{})
	go func() {
		defer close(watched)
		if r.holdsUpAnotherTenant(written) {
			abort()
		}
	}()
	defer func() {
		close(written)
		<-watched
	}()
	write()
}

// holdsUpAnotherTenant returns true once the answer is both slow and in another tenant's way, or false once it is
// written.
func (r *Request) holdsUpAnotherTenant(written <-chan struct{}) bool {
	timer := time.NewTimer(r.gate.limits.Wait / 2)
	defer timer.Stop()
	for {
		select {
		case <-written:
			return false
		case <-timer.C:
		}
		if r.gate.large.hasWaiterBesides(r.tenant) {
			return true
		}
		timer.Reset(recheckInterval)
	}
}
