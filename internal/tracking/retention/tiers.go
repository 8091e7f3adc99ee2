package retention

import (
	"time"

	"cortex/internal/tracking/partitions"
)

// monthsKept is how many whole calendar months each tier is kept, after the one in which something happened.
var monthsKept = map[partitions.Tier]time.Month{
	partitions.Base:      6,
	partitions.Consented: 24,
}

// dedupDays is how long an event's client id is kept. It is longer than the 30 days by which an event may be late.
const dedupDays = 35

// cutoffs are the instants before which things have expired.
type cutoffs struct {
	// base is for behaviour without consent to analytics, and for whatever belongs to no person.
	base time.Time
	// consented is for behaviour with that consent, unless the browser has since refused.
	consented time.Time
	// dedup is for the client ids by which a retry is recognised.
	dedup time.Time
}

// cutoffsAt supplies the parameters of every statement in this package.
func cutoffsAt(now time.Time) cutoffs {
	return cutoffs{
		base:      tierCutoff(partitions.Base, now),
		consented: tierCutoff(partitions.Consented, now),
		dedup:     now.AddDate(0, 0, -dedupDays),
	}
}

// tierCutoff is always the start of a month in UTC, so that nearly everything expires by dropping a partition.
func tierCutoff(tier partitions.Tier, now time.Time) time.Time {
	year, month, _ := now.UTC().Date()
	return time.Date(year, month-monthsKept[tier], 1, 0, 0, 0, 0, time.UTC)
}
