package ads

import "cortex/internal/connectors/outbound"

// The codes of an ad platform's failures, besides those of package outbound.
const (
	// Unauthorized is a failure of the account, and not of any conversion.
	Unauthorized   = "unauthorized"
	PlatformError  = "platform_error"
	RateLimited    = "rate_limited"
	NothingToMatch = "nothing_to_match"
)

// Unconfirmed is the failure of an answer that holds neither the platform's receipt nor its error.
// A 2xx may have come from a proxy, and the event ids make it safe to send the batch again.
func Unconfirmed(answer *outbound.Answer) *outbound.Error {
	if failure := answer.Failure(); failure != nil {
		return failure
	}
	return &outbound.Error{Code: PlatformError, Temporary: true}
}
