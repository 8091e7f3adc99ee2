package adstest

import (
	"fmt"
	"net"
	"net/http"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

const (
	metaPixel  = "1029384756102938"
	metaAccess = "meta-stand-in"
)

var (
	metaSources = []string{
		"app",
		"business_messaging",
		"chat",
		"email",
		"other",
		"phone_call",
		"physical_store",
		"system_generated",
		"website",
	}
	metaLeadID = regexp.MustCompile(`^\d{15,17}$`)
	metaClick  = regexp.MustCompile(`^fb\.[0-2]\.\d{13}\.\S+$`)
)

// Meta starts a Conversions API, which refuses a whole batch for one bad event.
// An accepted event has its request's test_event_code merged in.
func Meta(t testing.TB) *Server {
	t.Helper()
	return start(t, map[string]string{"pixel_id": metaPixel}, map[string]string{"access_token": metaAccess},
		map[string]rules{"POST /{version}/{pixel}/events": metaRules})
}

func metaRules(r *http.Request, body gjson.Result) verdict {
	refuse := func(code int, message string) verdict {
		return verdict{
			status: http.StatusBadRequest,
			body:   fmt.Sprintf(`{"error":{"message":%q,"type":"OAuthException","code":%d}}`, message, code),
		}
	}
	events := body.Get("data").Array()
	switch {
	case r.URL.Query().Get("access_token") != metaAccess:
		return refuse(190, "the token is not valid")
	case r.PathValue("pixel") != metaPixel:
		const unknown = `{"error":{"type":"GraphMethodException","code":100,"error_subcode":33}}`
		return verdict{status: http.StatusBadRequest, body: unknown}
	case len(events) == 0 || len(events) > 1000:
		return refuse(100, "data takes 1 to 1000 events")
	}
	for i, event := range events {
		if flaw := metaFlaw(event); flaw != "" {
			return refuse(100, flaw)
		}
		events[i] = merged(event, body, "test_event_code")
	}
	return verdict{
		status:   http.StatusOK,
		body:     fmt.Sprintf(`{"events_received":%d,"messages":[]}`, len(events)),
		accepted: events,
	}
}

func metaFlaw(event gjson.Result) string {
	user, source := event.Get("user_data"), event.Get("action_source").Str
	userHas := func(key string) bool { return user.Get(key).Exists() }
	switch {
	case event.Get("event_name").Str == "":
		return "event_name is required"
	case !recent(time.Unix(event.Get("event_time").Int(), 0), 7*24*time.Hour):
		return "event_time is not in the last 7 days"
	case !slices.Contains(metaSources, source):
		return "action_source is unknown"
	case source == "website" && (user.Get("client_user_agent").Str == "" || event.Get("event_source_url").Str == ""):
		return "a website event needs a user agent and a URL"
	case !slices.ContainsFunc([]string{"em", "ph", "external_id", "fbc", "fbp", "lead_id"}, userHas):
		return "user_data identifies nobody"
	case !hashed(user, "em", "ph", "fn", "ln"):
		return "user_data is not hashed"
	case userHas("fbp") && !metaClick.MatchString(user.Get("fbp").Str):
		return "fbp is malformed"
	case userHas("client_ip_address") && net.ParseIP(user.Get("client_ip_address").Str) == nil:
		return "client_ip_address is not an address in clear"
	case sha256Hex.MatchString(user.Get("client_user_agent").Str):
		return "client_user_agent must not be hashed"
	case user.Get("fbc").Exists() && !metaClick.MatchString(user.Get("fbc").Str):
		return "fbc is malformed"
	case event.Get("event_name").Str == "Purchase" && !priced(event.Get("custom_data")):
		return "a purchase needs a value and a currency"
	}
	return metaCRMFlaw(event)
}

// metaCRMFlaw has the rules of the CRM integration for Lead Ads.
func metaCRMFlaw(event gjson.Result) string {
	leadID, custom := event.Get("user_data.lead_id"), event.Get("custom_data")
	switch {
	case leadID.Exists() && !metaLeadID.MatchString(leadID.Raw):
		return "lead_id is a number of 15 to 17 digits, and is not hashed"
	case !custom.Get("event_source").Exists() && !custom.Get("lead_event_source").Exists():
		return ""
	case custom.Get("event_source").Str != "crm" || custom.Get("lead_event_source").Str == "":
		return "a CRM event needs event_source=crm and a lead_event_source"
	case event.Get("action_source").Str != "system_generated":
		return "a CRM event is system_generated"
	}
	return ""
}
