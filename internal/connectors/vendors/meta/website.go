package meta

import (
	"cmp"

	"cortex/internal/connectors/ads"
	"cortex/internal/shared/browserdetails"
)

// withBrowser adds what is known of the browser to an event. Meta requires the user agent and the page of a website
// event, so one that lacks either keeps its source.
func withBrowser(sent event, conversion ads.Conversion) event {
	browser := conversion.Browser
	sent.ID = cmp.Or(conversion.PageEventID, sent.ID)
	sent.User.Agent = browser[browserdetails.UserAgent].Expose()
	sent.User.Address = browser[browserdetails.IPAddress].Expose()
	sent.User.PixelCookie = browser[browserdetails.PixelCookie].Expose()
	if sent.User.Agent != "" && sent.URL != "" {
		sent.Source = "website"
	}
	return sent
}
