package edge

import (
	"errors"
	"time"

	"github.com/google/uuid"

	"cortex/internal/platform/ids"
	"cortex/internal/platform/pii"
	"cortex/internal/tracking/ingest"
	"cortex/internal/tracking/partitions"
	"cortex/internal/tracking/scrub"
	"cortex/internal/tracking/senders"
)

// readEvent reads the members that an event and a form share. Only a missing or
// malformed id costs the whole event, since a retry could not be told from a new one.
func readEvent(given object, now time.Time) (event ingest.Event, ok bool) {
	event = ingest.Event{ID: ids.New(), ClaimedAt: readTime(given), Page: parsePage(given.text("url", maxBody), given)}
	event.OccurredAt = partitions.Clamp(event.ClaimedAt, now)

	var inReferrer, inSourceRef int
	event.Referrer, inReferrer = scrub.Referrer(given.text("referrer", scrub.MaxURLBytes))
	event.SourceRef, inSourceRef = pii.Redact(given.text("source_ref", maxLabel))
	event.Redactions = event.Page.Redactions + inReferrer + inSourceRef

	if given.require("client_event_id") && given.decode("client_event_id", &event.ClientID) {
		if ok = event.ClientID != uuid.Nil; !ok {
			given.refuse("client_event_id", invalid)
		}
	}
	return event, ok
}

func readTime(given object) time.Time {
	text := given.text("occurred_at", maxLabel)
	if text == "" {
		return time.Time{}
	}
	at := senders.Instant(text)
	if at.IsZero() {
		given.refuse("occurred_at", invalid)
	}
	return at
}

func parsePage(address string, given object) scrub.Page {
	page, err := scrub.ParsePage(address)
	if errors.Is(err, scrub.ErrURLTooLong) {
		given.refuse("url", tooLong)
	} else if err != nil {
		given.refuse("url", invalid)
	}
	given.refuseTooLong(page.TooLong)
	return page
}
