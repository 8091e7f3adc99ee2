package googleads

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"cortex/internal/connectors/ads"
	"cortex/internal/connectors/connector"
)

// clickDelay is how long Google may take to know a click.
const clickDelay = 6 * time.Hour

func fetchOutcome(ctx context.Context, account connector.Account, requestID string) (ads.Outcome, error) {
	path := "/v1/requestStatus:retrieve?requestId=" + url.QueryEscape(requestID)
	answer, err := call(ctx, account, http.MethodGet, path, nil)
	if err != nil {
		return ads.Outcome{}, err
	}
	return outcomeOf(answer.Get("requestStatusPerDestination.0")), nil
}

// outcomeOf reads the status of a request that had one event, so any error that it counts is that event's.
func outcomeOf(status gjson.Result) ads.Outcome {
	switch state := status.Get("requestStatus").Str; state {
	case "SUCCESS":
		return ads.Outcome{Status: ads.Recorded}
	case "FAILED", "FAILURE", "PARTIAL_SUCCESS": // The reference says FAILED, and the guide FAILURE.
		reason := plainCode(status.Get("errorInfo.errorCounts.0.reason").Str)
		if reason == "" {
			return ads.Outcome{Status: ads.Rejected, Detail: state}
		}
		return outcomeOfError(strings.TrimPrefix(reason, "PROCESSING_ERROR_REASON_"))
	default:
		return ads.Outcome{Status: ads.Processing}
	}
}

func outcomeOfError(reason string) ads.Outcome {
	switch reason {
	case "DUPLICATE_TRANSACTION_ID":
		// The id is the delivery's, so an earlier upload got through, though its answer was lost.
		return ads.Outcome{Status: ads.Recorded}
	case "CLICK_NOT_FOUND", "INVALID_CLICK": // The second is a click that was not on one of Google Ads' campaigns.
		return ads.Outcome{Status: ads.NoAdClick}
	case "EVENT_TOO_OLD":
		return ads.Outcome{Status: ads.TooOld}
	case "TOO_RECENT_CLICK":
		return ads.Outcome{Status: ads.ClickTooRecent, UploadAgainAfter: clickDelay}
	case "INTERNAL_ERROR":
		return ads.Outcome{Status: ads.Interrupted, Detail: reason, UploadAgainAfter: time.Hour}
	default:
		return ads.Outcome{Status: ads.Rejected, Detail: reason}
	}
}
