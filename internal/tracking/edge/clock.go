package edge

import (
	"time"

	"cortex/internal/tracking/partitions"
)

// clockOffset returns what to add to a sender's times to put them on the edge's clock.
// The request left at sentAt by the sender's clock, which is zero if it did not say.
//
// A request cannot arrive before it leaves, so a clock that seems fast is fast. One that seems slow
// may only have a slow network, whose delay differs from request to request. It is corrected by whole
// minutes, so that the delay does not reorder its events.
func clockOffset(sentAt, now time.Time) time.Duration {
	if sentAt.IsZero() {
		return 0
	}
	offset := now.Sub(sentAt)
	if offset > 0 {
		return offset.Truncate(time.Minute)
	}
	return offset
}

// occurredAt puts the time that a sender claims on the edge's clock, within the partitions.
func occurredAt(claimed, sentAt, now time.Time) time.Time {
	if claimed.IsZero() {
		return partitions.Clamp(now, now)
	}
	return partitions.Clamp(claimed.Add(clockOffset(sentAt, now)), now)
}
