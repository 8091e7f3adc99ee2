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

	consenting := Payload{Consent: facts.Consent{Ads: facts.Granted}}

	for name, c := range map[string]struct {
		payload Payload
		next    *Event
		ends    bool

		keepsVisit bool
	}{
		"thirty idle minutes":         {next: event(30*time.Minute, "")},
		"a second more":               {next: event(30*time.Minute+time.Second, ""), ends: true},
		"an event that was overtaken": {next: event(-time.Second, "")},
		"an event from yesterday":     {next: event(-24*time.Hour, ""), ends: true},
		"the same campaign":           {next: event(time.Minute, "?utm_source=meta&gclid=1")},
		"a parameter of the site":     {next: event(time.Minute, "?page=2")},
		"another campaign":            {next: event(time.Minute, "?utm_source=google"), ends: true},
		"another click":               {next: event(time.Minute, "?utm_source=meta&gclid=2"), ends: true},
		"another property": {
			next: event(time.Minute, ""), payload: Payload{PropertyID: uuid.New()},
			ends: true,
		},
		"another key": {next: event(time.Minute, ""), payload: Payload{KeyID: uuid.New()}, ends: true},
		"consent to ads": {
			next: event(time.Minute, ""), payload: consenting,
			ends: true, keepsVisit: true,
		},
		"consent that was overtaken": {
			next: event(-time.Second, ""), payload: consenting,
			ends: true, keepsVisit: true,
		},
		"consent after a pause": {next: event(time.Hour, ""), payload: consenting, ends: true},
		"consent and another campaign": {
			next: event(time.Minute, "?utm_source=google"), payload: consenting,
			ends: true,
		},
	} {
		var browser lead
		first := browser.sessionFor(&Payload{}, event(0, "?utm_source=meta&gclid=1"))
		next := browser.sessionFor(&c.payload, c.next)
		require.Equal(t, c.ends, next != first, name)
		require.Equal(t, c.ends && !c.keepsVisit, next.VisitID != first.VisitID, name)
	}
}

func TestWhichCampaignANewSessionHas(t *testing.T) {
	t.Parallel()
	start := time.Date(2027, 3, 14, 12, 0, 0, 0, time.UTC)
	meta := facts.Campaign{Source: "meta", Name: "mba"}
	google := facts.Campaign{Source: "google"}

	for _, test := range []struct {
		name    string
		channel facts.Channel
		after   time.Duration
		given   facts.Campaign
		want    facts.Campaign
	}{
		{name: "an answer to the banner keeps the campaign", after: time.Minute, want: meta},
		{name: "a return after a pause is direct", after: time.Hour},
		{name: "another campaign replaces it", after: time.Minute, given: google, want: google},
		{name: "a webhook has only part", channel: facts.Webhook, given: facts.Campaign{Name: "mba"}, want: meta},
	} {
		var browser lead
		first := browser.sessionFor(&Payload{}, &Event{OccurredAt: start, Page: scrub.Page{Campaign: meta}})

		consenting := &Payload{Channel: test.channel, Consent: facts.Consent{Ads: facts.Granted}}
		event := &Event{OccurredAt: start.Add(test.after), Page: scrub.Page{Campaign: test.given}}
		second := browser.sessionFor(consenting, event)
		require.NotSame(t, first, second, test.name)
		require.Equal(t, test.want, second.Campaign, test.name)
	}
}
