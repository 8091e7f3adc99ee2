package crm

import (
	"time"

	"cortex/internal/facts"
	"cortex/internal/shared/pipelines"
)

// position is a stage, and when a card was reported to be at it.
type position struct {
	Stage string    `json:"stage"`
	At    time.Time `json:"at"`
}

// stay is a card's last time in the lanes that enrol. It is zero for a card that has never been in one.
type stay struct {
	EnteredAt time.Time
	// LeftAt is zero while the card is there.
	LeftAt time.Time
}

func (s stay) isOpen() bool { return !s.EnteredAt.IsZero() && s.LeftAt.IsZero() }

func (s stay) equal(other stay) bool {
	return s.EnteredAt.Equal(other.EnteredAt) && s.LeftAt.Equal(other.LeftAt)
}

// lastStay reads a card's history, oldest first, by the map as it is now. A move between two lanes that enrol does not
// begin another stay. told is what identity was last told: if the map no longer bears that out, the stay ends now.
func lastStay(history []position, lanes pipelines.Map, told stay, now time.Time) stay {
	var last stay
	for _, p := range history {
		lane := lanes.Translate(p.Stage)
		enrols := lane != nil && lane.State == facts.EnrolledState
		switch {
		case enrols && !last.isOpen():
			last = stay{EnteredAt: p.At}
		case !enrols && last.isOpen():
			last.LeftAt = p.At
		}
	}
	switch {
	case !last.EnteredAt.IsZero():
		return last
	case told.isOpen():
		return stay{EnteredAt: told.EnteredAt, LeftAt: now}
	default:
		return told
	}
}
