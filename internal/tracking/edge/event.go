package edge

import (
	"errors"
	"time"

	"github.com/google/uuid"

	"cortex/internal/platform/ids"
	"cortex/internal/shared/pii"
	"cortex/internal/tracking/ingest"
	"cortex/internal/tracking/scrub"
	"cortex/internal/tracking/webhookbody"
)

// readEvent reads the members that an event and a form share. Only a missing or malformed id costs the whole event,
// since without one a retry could not be told from a new event.
func (r *request) readEvent(given object, now time.Time) (event ingest.Event, hasID bool) {
	event.ID = ids.New()
	event.ClaimedAt = readTime(given, "occurred_at")
	event.OccurredAt = occurredAt(event.ClaimedAt, r.sentAt, now)

	r.location.read(given)
	event.Page = r.location.page
	event.Referrer = r.location.referrer
	event.SourceRef, event.Redactions = pii.Redact(given.text("source_ref", maxLabel))
	event.Redactions += event.Page.Redactions + r.location.referrerRedactions

	if !given.decodeRequired("client_event_id", &event.ClientID) {
		return event, false
	}
	if event.ClientID == uuid.Nil {
		given.refuse("client_event_id", invalid)
		return event, false
	}
	return event, true
}

// location is an event's page and referrer, scrubbed. Several events share its page, so do not change that.
type location struct {
	page               scrub.Page
	referrer           string
	referrerRedactions int

	// rawURL and rawReferrer are the JSON that was scrubbed. They are empty if any of it was refused, so that
	// the next event that has the same fault gets a refusal of its own.
	rawURL      string
	rawReferrer string
}

// read scrubs an event's addresses, unless they are those of the event before, as in most of a batch.
func (l *location) read(given object) {
	rawURL := given.members["url"]
	rawReferrer := given.members["referrer"]
	if rawURL != "" && rawURL == l.rawURL && rawReferrer == l.rawReferrer {
		given.ignore("url", "referrer")
		return
	}

	refusedBefore := len(*given.refused)
	*l = location{page: parsePage(given.text("url", maxBody), given)}
	l.referrer, l.referrerRedactions = scrub.Referrer(given.text("referrer", scrub.MaxURLBytes))
	if len(*given.refused) == refusedBefore {
		l.rawURL = rawURL
		l.rawReferrer = rawReferrer
	}
}

// readTime returns the zero time if the member is missing or refused.
func readTime(given object, member string) time.Time {
	text := given.text(member, maxLabel)
	if text == "" {
		return time.Time{}
	}
	at := webhookbody.Instant(text)
	if at.IsZero() {
		given.refuse(member, invalid)
	}
	return at
}

// parsePage scrubs a page's address, and lists in given what it refuses of it.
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
