package ads

import "cortex/internal/connectors/outbound"

// The codes of an ad platform's failures, besides those of package outbound.
const (
	// Unauthorized is a failure of the account, and not of any conversion.
	Unauthorized   = "unauthorized"
	PlatformError  = "platform_error"
	RateLimited    = "rate_limited"
	NothingToMatch = "nothing_to_match"

	// UnknownAccount is a failure of the account too: its pixel does not exist, or the token has no right to it.
	UnknownAccount = "unknown_pixel"
	// Blocked says that the platform has suspended the account's calls for a while.
	Blocked = "temporarily_blocked"
	// PartlyAccepted says that the platform took some of a batch, and did not say which.
	PartlyAccepted = "partly_accepted"
)

// Unconfirmed is the failure of an answer that holds neither the platform's receipt nor its error.
// A 2xx may have come from a proxy, and the event ids make it safe to send the batch again.
func Unconfirmed(answer *outbound.Answer) *outbound.Error {
	if failure := answer.Failure(); failure != nil {
		return failure
	}
	return &outbound.Error{Code: PlatformError, Temporary: true}
}
