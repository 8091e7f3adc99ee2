package edge

import (
	"errors"
	"time"

	"github.com/google/uuid"

	"cortex/internal/platform/ids"
	"cortex/internal/shared/pii"
	"cortex/internal/tracking/ingest"
	"cortex/internal/tracking/scrub"
	"cortex/internal/tracking/senders"
)

// readEvent reads the members that an event and a form share. Only a missing or
// malformed id costs the whole event, since a retry could not be told from a new one.
func (r *request) readEvent(given object, now time.Time) (event ingest.Event, ok bool) {
	event = ingest.Event{ID: ids.New(), ClaimedAt: readTime(given, "occurred_at")}
	event.OccurredAt = occurredAt(event.ClaimedAt, r.sentAt, now)

	r.last.read(given)
	event.Page, event.Referrer = r.last.page, r.last.referrer
	event.SourceRef, event.Redactions = pii.Redact(given.text("source_ref", maxLabel))
	event.Redactions += event.Page.Redactions + r.last.inReferrer

	if given.require("client_event_id") && given.decode("client_event_id", &event.ClientID) {
		if ok = event.ClientID != uuid.Nil; !ok {
			given.refuse("client_event_id", invalid)
		}
	}
	return event, ok
}

// place is an event's page and referrer, scrubbed. Its page is shared: do not change it.
type place struct {
	sent       [2]string // as JSON, unless something of them was refused
	page       scrub.Page
	referrer   string
	inReferrer int
}

// read keeps what it has if the addresses are those of the event before, as in most of a batch.
func (p *place) read(given object) {
	sent := [2]string{given.members["url"], given.members["referrer"]}
	if sent == p.sent && sent[0] != "" {
		given.ignore("url", "referrer")
		return
	}
	refused := len(*given.refused)
	*p = place{page: parsePage(given.text("url", maxBody), given)}
	p.referrer, p.inReferrer = scrub.Referrer(given.text("referrer", scrub.MaxURLBytes))
	if len(*given.refused) == refused {
		p.sent = sent
	}
}

func readTime(given object, member string) time.Time {
	text := given.text(member, maxLabel)
	if text == "" {
		return time.Time{}
	}
	at := senders.Instant(text)
	if at.IsZero() {
		given.refuse(member, invalid)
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
