package adstest

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

const (
	tikTokPixel = "CSTANDIN0PIXEL000000"
	// TikTokOfflineSet is the account's offline event set, which its Settings leave out.
	TikTokOfflineSet = "7654321098765432109"
	tikTokAccess     = "tiktok-stand-in"
)

// TikTok starts an Events API, which answers HTTP 200 and puts its refusals in the body.
// An accepted event has its request's test_event_code and event_source merged in.
func TikTok(t testing.TB) *Server {
	t.Helper()
	return start(t, map[string]string{"pixel_id": tikTokPixel}, map[string]string{"access_token": tikTokAccess},
		map[string]rules{"POST /open_api/v1.3/event/track/{$}": tikTokRules})
}

func tikTokRules(r *http.Request, body gjson.Result) verdict {
	answer := func(code int, message string, accepted ...gjson.Result) verdict {
		return verdict{
			status:   http.StatusOK,
			body:     fmt.Sprintf(`{"code":%d,"message":%q,"data":{}}`, code, message),
			accepted: accepted,
		}
	}
	events := body.Get("data").Array()
	sources := map[string]string{"web": tikTokPixel, "offline": TikTokOfflineSet}
	sourceID, isSource := sources[body.Get("event_source").Str]
	switch {
	case r.Header.Get("Access-Token") == "":
		return answer(40104, "the token is missing")
	case r.Header.Get("Access-Token") != tikTokAccess:
		return answer(40105, "the token is not valid")
	case !isSource || body.Get("event_source_id").Str != sourceID:
		return answer(40001, "the token is not for this event source")
	case len(events) == 0 || len(events) > 1000:
		return answer(40002, "data takes 1 to 1000 events")
	}
	for i, event := range events {
		if flaw := tikTokFlaw(event); flaw != "" {
			return answer(40002, flaw)
		}
		events[i] = merged(event, body, "test_event_code", "event_source")
	}
	return answer(0, "OK", events...)
}

func tikTokFlaw(event gjson.Result) string {
	at := event.Get("event_time")
	switch {
	case event.Get("event").Str == "":
		return "event is required"
	case at.Type != gjson.Number || at.Int() <= 0 || at.Int() > time.Now().Add(time.Minute).Unix():
		return "event_time is not a past time in seconds"
	case !hashed(event.Get("user"), "email", "phone", "external_id"):
		return "user is not hashed"
	case event.Get("page").Exists() && event.Get("page.url").Str == "":
		return "page needs a url"
	case event.Get("properties.value").Exists() && !priced(event.Get("properties")):
		return "a value is a number with a currency"
	}
	return ""
}
