package inbox

import (
	"time"

	"github.com/google/uuid"
)

const (
	// leastShare is the part of a window that a lane gets however many others there are.
	leastShare = 8
	// inFlightFor is how long an unanswered row takes up room, so that lost messages cannot stop their lane for good.
	inFlightFor = time.Minute
)

// Policy limits the load that an inbox puts on the services that read from it.
type Policy struct {
	// AnswerWait is the least time that a reader gets before a row is sent again.
	AnswerWait time.Duration
	// LiveWindow and ImportWindow are how many rows of each kind may be in flight: sent, and not yet answered.
	// A backlog then waits in the inbox, where a later row can pass it, and not in a queue, where none can.
	LiveWindow   int
	ImportWindow int
}

// lane is a series of rows that are sent in order, such as a tenant's forms, or the rows of one of its imports.
type lane struct {
	TenantID   uuid.UUID `json:"tenant_id"`
	IsImported bool      `json:"is_imported"`
	LaneID     uuid.UUID `json:"lane_id"`
	InFlight   int       `json:"-"`
	// Room is how many more of its rows may be sent now.
	Room int `json:"room"`
}

// withRoom takes the lanes that have a row due, and returns those that may send some. Each window is divided equally
// among the tenants that want it, and a tenant's part among its lanes. Only a lane's own rows count against its
// share, so a lane with nothing in flight never waits.
func (p Policy) withRoom(due []lane) []lane {
	type claimant struct {
		tenant     uuid.UUID
		isImported bool
	}
	lanesOf := map[claimant]int{}
	for _, l := range due {
		lanesOf[claimant{l.TenantID, l.IsImported}]++
	}
	tenantsOf := map[bool]int{}
	for c := range lanesOf {
		tenantsOf[c.isImported]++
	}

	var open []lane
	for _, l := range due {
		tenantShare := p.window(l.IsImported) / tenantsOf[l.IsImported]
		share := tenantShare / lanesOf[claimant{l.TenantID, l.IsImported}]
		l.Room = max(share, leastShare) - l.InFlight
		if l.Room > 0 {
			open = append(open, l)
		}
	}
	return open
}

func (p Policy) window(isImported bool) int {
	if isImported {
		return p.ImportWindow
	}
	return p.LiveWindow
}
