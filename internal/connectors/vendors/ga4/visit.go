package ga4

import (
	"maps"
	"strings"

	"cortex/internal/connectors/ads"
	"cortex/internal/shared/browserdetails"
)

// engagementMillis is the least that makes GA4 show an event as activity. The tag has counted the visit's real time.
const engagementMillis = 1

// joinVisit gives a request the ids of Google's own tag, where the browser had them, and then its campaign.
func joinVisit(payload request, conversion ads.Conversion, measurementID string) request {
	client := conversion.Browser[browserdetails.GAClientID].Expose()
	session := conversion.Browser[browserdetails.GASessionID(measurementID)].Expose()
	isJoined := client != "" && session != ""
	if client != "" {
		payload.ClientID = client
	}

	// The tag knows a Google Ads click better than its UTMs do, and a campaign sent now could take the click's credit.
	leavesItToTheTag := isJoined && isFromGoogle(conversion)
	if params := campaignParams(conversion); len(params) > 0 && !leavesItToTheTag {
		payload.Events = append([]event{{Name: "campaign_details", Params: params}}, payload.Events...)
	}

	for _, sent := range payload.Events {
		sent.Params["engagement_time_msec"] = engagementMillis
		if isJoined {
			sent.Params["session_id"] = session
		}
	}
	return payload
}

func isFromGoogle(conversion ads.Conversion) bool {
	for _, param := range []string{"gclid", "gbraid", "wbraid"} {
		if conversion.Clicks[param].ID != "" {
			return true
		}
	}
	return strings.EqualFold(conversion.Campaign.Source, "google")
}

func campaignParams(conversion ads.Conversion) map[string]any {
	campaign := conversion.Campaign
	params := map[string]any{
		"source":      truncate(campaign.Source, maxValue),
		"medium":      truncate(campaign.Medium, maxValue),
		"campaign":    truncate(campaign.Name, maxValue),
		"campaign_id": truncate(campaign.ID, maxValue),
		"term":        truncate(campaign.Term, maxValue),
		"content":     truncate(campaign.Content, maxValue),
	}
	maps.DeleteFunc(params, func(_ string, value any) bool { return value == "" })
	return params
}
