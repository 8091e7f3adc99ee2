package attribution

import (
	"time"

	"github.com/google/uuid"
)

// Touchpoint is a time when somebody came from somewhere. It is stored as JSON.
type Touchpoint struct {
	Origin Origin    `json:"campaign"`
	At     time.Time `json:"at"`
	// Lead is the browser of a visit. It is zero if the origin came with a submission.
	Lead uuid.UUID `json:"lead,omitzero"`
	// IsUntagged says that the link had no UTMs and was no ad's: it was a search result, a post or another site.
	IsUntagged bool `json:"untagged,omitempty"`
}

// FirstAndLast chooses among a person's touchpoints, which are oldest first, up to and including a time.
//
// Tagged ones get the credit if there are any, and untagged ones otherwise. With neither, both are zero: direct.
func FirstAndLast(touchpoints []Touchpoint, upTo time.Time) (first, last Touchpoint) {
	for _, touchpoint := range touchpoints {
		if touchpoint.At.After(upTo) {
			break
		}
		switch {
		case touchpoint.Origin.IsDirect():
		case first.Origin.IsDirect(), first.IsUntagged && !touchpoint.IsUntagged:
			first, last = touchpoint, touchpoint
		case first.IsUntagged == touchpoint.IsUntagged:
			last = touchpoint
		}
	}
	return first, last
}
