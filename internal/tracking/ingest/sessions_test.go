package ingest

import (
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
	"cortex/internal/tracking/scrub"
)

func TestWhatEndsASession(t *testing.T) {
	t.Parallel()
	start := time.Date(2027, 3, 14, 12, 0, 0, 0, time.UTC)
	event := func(after time.Duration, query string) *Event {
		page, err := scrub.ParsePage("https://example.com/" + query)
		require.NoError(t, err)
		return &Event{OccurredAt: start.Add(after), Page: page}
	}

	for name, c := range map[string]struct {
		visit Visit
		next  *Event
		ends  bool
	}{
		"thirty idle minutes":         {next: event(30*time.Minute, "")},
		"a second more":               {next: event(30*time.Minute+time.Second, ""), ends: true},
		"an event that was overtaken": {next: event(-time.Second, "")},
		"an event from yesterday":     {next: event(-24*time.Hour, ""), ends: true},
		"the same campaign":           {next: event(time.Minute, "?utm_source=meta&gclid=1")},
		"a parameter of the site":     {next: event(time.Minute, "?page=2")},
		"another campaign":            {next: event(time.Minute, "?utm_source=google"), ends: true},
		"another click":               {next: event(time.Minute, "?utm_source=meta&gclid=2"), ends: true},
		"another property":            {next: event(time.Minute, ""), visit: Visit{PropertyID: uuid.New()}, ends: true},
		"another key":                 {next: event(time.Minute, ""), visit: Visit{KeyID: uuid.New()}, ends: true},
		"consent to ads":              {next: event(time.Minute, ""), visit: Visit{Consent: facts.Consent{Ads: facts.Granted}}, ends: true},
	} {
		var browser lead
		first := browser.sessionFor(&Visit{}, event(0, "?utm_source=meta&gclid=1"))
		require.Equal(t, c.ends, browser.sessionFor(&c.visit, c.next) != first, name)
	}
}
