package partitions

import "cortex/internal/facts"

// Tier is the table that holds the monthly partitions of one kind of consent. Package retention says how long each
// is kept.
type Tier string

// The tiers.
const (
	Base      Tier = "events_base"
	Consented Tier = "events_consented"
)

// TierOf returns the tier of the events that came with a consent. Only a grant of analytics earns the longer one.
func TierOf(consent facts.Consent) Tier {
	if consent.Analytics == facts.Granted {
		return Consented
	}
	return Base
}
