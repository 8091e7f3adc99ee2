package facts

import (
	"time"

	"github.com/google/uuid"
)

// StagesReached says how far a card has taken a lead that came from one of Meta's forms.
var StagesReached = define[LeadStages]("tracking.lead_stages.reached")

// LeadStages is all the states that one card has reached since a lead was sent, so a later fact repeats an earlier.
type LeadStages struct {
	LeadID       uuid.UUID    `json:"lead_id"`
	SubmissionID uuid.UUID    `json:"submission_id"`
	Stages       []FirstReach `json:"stages"`
}

// Subjects implements [Personal].
func (l LeadStages) Subjects() []uuid.UUID { return []uuid.UUID{l.SubmissionID} }

// FirstReach is when a card first came to a lane of a state.
type FirstReach struct {
	State LeadState `json:"state"`
	At    time.Time `json:"at"`
}
