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

func (p position) enrols(lanes pipelines.Map) bool {
	lane := lanes.Translate(p.Stage)
	return lane != nil && lane.State == facts.EnrolledState
}

// withoutFirstStay is for a card that was made for a student. Cortex itself sends such a card to a lane that enrols, so
// its beginning there is no news of an enrolment.
func withoutFirstStay(history []position, lanes pipelines.Map) []position {
	for len(history) > 0 && history[0].enrols(lanes) {
		history = history[1:]
	}
	return history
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
		enrols := p.enrols(lanes)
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
